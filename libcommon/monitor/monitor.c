/* A monitor's command line, and its life from there to the exit status. */
#include <unistd.h>

#include "base/clock.h"
#include "base/parse.h"
#include "monitor/internal.h"

#define MIN_INTERVAL_NS (10 * NS_PER_MS)

enum {
	OPT_SUMMARY = OPTION_IDS_FAMILY,
	OPT_SYSROOT,
};

static const struct option_spec monitor_options[] = {
	{ OPT_SUMMARY, "summary", NULL, "print only the averages of the whole run" },
	{ OPT_SYSROOT, "sysroot", "DIR", "read DIR/proc and DIR/sys; several are a series" },
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct monitor *monitor = context;

	switch (id) {
	case OPT_SUMMARY:
		monitor->summary = true;
		break;
	case OPT_SYSROOT:
		if (!value[0])
			return fail_usage(error, "bad --sysroot '': it names no folder");
		*LIST_ADD(&monitor->roots) = value;
		break;
	}
	return true;
}

static bool take_operands(struct monitor *monitor, struct error *error)
{
	const char **words = monitor->cli.operands.items;
	size_t count = monitor->cli.operands.count;

	if (count > 2)
		return fail_usage(error, "bad argument '%s': only INTERVAL and COUNT are expected",
				  words[2]);
	if (count > 0 &&
	    !parse_duration(words[0], "interval", NS_PER_S, &monitor->interval_ns, error))
		return false;
	if (count > 0 && monitor->interval_ns < MIN_INTERVAL_NS && strpbrk(words[0], "123456789"))
		return fail_usage(error, "bad interval '%s': the shortest is 10ms", words[0]);
	if (count > 1 && !parse_integer(words[1], "count", 1, INT64_MAX, &monitor->count, error))
		return false;
	if (count > 0 && !monitor->interval_ns && monitor->count > 1)
		return fail_usage(error, "bad count '%s': interval 0 is one report, since boot",
				  words[1]);
	return true;
}

static bool settle_options(struct monitor *monitor, struct error *error)
{
	const struct cli *cli = &monitor->cli;

	if (!take_operands(monitor, error))
		return false;
	monitor->text = cli->style.format == TABLE_TEXT;
	monitor->terminal_rows = output_terminal_rows(&monitor->output);
	monitor->live = !monitor->roots.count;
	monitor->recorded = monitor->roots.count > 1;
	monitor->since_boot = !monitor->interval_ns &&
			      (cli->operands.count || !(monitor->recorded || cli->command));
	if (cli->command && !monitor->live)
		return fail_usage(error, "cannot run %s: only the live system can show a command",
				  cli->command[0]);
	if (cli->command && monitor->since_boot)
		return fail_usage(error, "cannot run %s: interval 0 means since boot",
				  cli->command[0]);
	return true;
}

int monitor_main(struct monitor *monitor, const struct monitor_tool *tool, void *self, char **argv)
{
	struct error error, closing;

	monitor->tool = tool;
	monitor->self = self;
	monitor->output = output_standard(STDOUT_FILENO);
	signals_catch(&monitor->signals);
	cli_init(&monitor->cli, &tool->tool, tool->take_option, self);
	cli_add_family(&monitor->cli, monitor_options, take_option, monitor);

	bool ok = cli_parse(&monitor->cli, argv, &error);

	if (ok && monitor->cli.request != CLI_RUN)
		ok = cli_answer(&monitor->cli, &error);
	else if (ok)
		ok = settle_options(monitor, &error) && tool->prepare(self, &error) &&
		     monitor_run(monitor, &error) &&
		     (!tool->conclude || tool->conclude(self, &error));
	ok &= output_close(&monitor->output, ok ? &error : &closing);

	int status = cli_finish(&monitor->cli, ok ? NULL : &error);
	/* A command that could not be run was reaped then, and its status says why. */
	bool never_ran = !monitor->workload.pid && monitor->workload.status;

	workload_reap(&monitor->workload);
	reports_free(monitor);
	idset_free(&monitor->pids);
	free(monitor->roots.items);
	return ok || never_ran ? monitor->workload.status : status;
}
