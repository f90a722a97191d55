/* A monitor's command line, and its life from there to the exit status. */
#include <unistd.h>

#include "base/clock.h"
#include "base/parse.h"
#include "monitor/internal.h"

enum {
	OPT_SUMMARY = OPTION_IDS_FAMILY,
	OPT_SYSROOT,
	OPT_EVERY,
	OPT_OPENMETRICS,
};

static const struct option_spec monitor_options[] = {
	SHARED("history"),
	OPTION(OPT_EVERY, "every", "LENGTH",
	       "merge replayed history into rows of this length, such as 5m"),
	SHARED("input"),
	OPTION(OPT_SYSROOT, "sysroot", "DIR",
	       "read DIR/proc and DIR/sys; repeat it to read a series of copies"),
	SHARED("rows"),
	OPTION(OPT_SUMMARY, "summary", NULL, "print only the averages of the whole run"),
	SHARED("output"),
	OPTION(OPT_OPENMETRICS, "openmetrics", NULL, "write metrics for Prometheus"),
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
	case OPT_EVERY:
		return parse_duration(value, "--every", NS_PER_S, &monitor->every_ns, error) &&
		       (monitor->every_ns >= 10 * NS_PER_MS ||
			fail_usage(error, "bad --every '%s': the shortest is 10ms", value));
	case OPT_OPENMETRICS:
		return cli_set_format(&monitor->cli, TABLE_OPENMETRICS, error);
	}
	return true;
}

void monitor_add_names(struct monitor *monitor, const char *list)
{
	string_list_add_split(&monitor->names, list, ",");
}

/* Whatever is no length of time is a name. */
static void take_names(struct monitor *monitor)
{
	struct cli *cli = &monitor->cli;
	struct error ignored;
	size_t count = 0;
	int64_t ns;

	LIST_EACH(word, &cli->operands) {
		if (parse_duration(*word, "", NS_PER_S, &ns, &ignored))
			cli->operands.items[count++] = *word;
		else
			*LIST_ADD(&monitor->names) = mem_string(*word);
	}
	cli->operands.count = count;
}

static bool take_operands(struct monitor *monitor, struct error *error)
{
	const struct cli *cli = &monitor->cli;

	if (monitor->takes_names)
		take_names(monitor);
	if (monitor->history && cli->operands.count) {
		fail_usage(error, "bad argument '%s': history takes no interval",
			   cli->operands.items[0]);
		return fail_remedy(
			error,
			"use --every to merge its samples, and quote a time that has a space");
	}
	if (!cli_take_interval(cli, &monitor->interval_ns, &monitor->count, error))
		return false;
	if (cli->operands.count && !monitor->interval_ns && monitor->count > 1)
		return fail_usage(error, "bad count '%s': interval 0 is one report, since boot",
				  cli->operands.items[1]);
	return true;
}

static bool settle_source(struct monitor *monitor, struct error *error)
{
	monitor->history =
		range_given(&monitor->range) || (monitor->every_ns && !monitor->roots.count);
	monitor->live = !monitor->roots.count && !monitor->history;
	monitor->recorded = monitor->roots.count > 1 || monitor->history;
	if (monitor->live && monitor->range.strict)
		return fail_usage(error,
				  "cannot use --strict on the live system: it is for archives");
	if (monitor->history && monitor->roots.count)
		return fail_usage(error, "cannot use --sysroot with history: a run has one source");
	if (monitor->every_ns && (!monitor->recorded || monitor->summary))
		return fail_usage(error, "cannot use --every with %s",
				  monitor->summary ? "--summary, which merges everything"
						   : "one --sysroot");
	return true;
}

/* Without timestamps there is room for one value of each series. */
static void settle_metrics(struct monitor *monitor)
{
	monitor->cli.style.timestamps = monitor->recorded;
	if (monitor->recorded || monitor->since_boot)
		return;
	if (!monitor->count && !monitor->summary && !monitor->cli.command)
		monitor->count = 1;
	monitor->summary |= monitor->count != 1;
}

static bool settle_options(struct monitor *monitor, struct error *error)
{
	const struct cli *cli = &monitor->cli;

	if (!settle_source(monitor, error) || !take_operands(monitor, error))
		return false;
	monitor->text = cli->style.format == TABLE_TEXT;
	monitor->terminal_rows = output_terminal_rows(&monitor->output);
	monitor->since_boot = !monitor->interval_ns &&
			      (cli->operands.count || !(monitor->recorded || cli->command));
	if (cli->command && !monitor->live)
		return fail_usage(error, "cannot run %s: only the live system can show a command",
				  cli->command[0]);
	if (cli->command && monitor->since_boot)
		return fail_usage(error, "cannot run %s: interval 0 means since boot",
				  cli->command[0]);
	if (monitor->unasked_interval_ns && monitor->since_boot && !cli->operands.count) {
		monitor->since_boot = false;
		monitor->unasked = true;
		monitor->interval_ns = monitor->unasked_interval_ns;
		monitor->count = 1;
	}
	if (cli->style.format == TABLE_OPENMETRICS)
		settle_metrics(monitor);
	if (monitor->history && !range_settle(&monitor->range, error))
		return false;
	monitor->dated = monitor->history && monitor->text && range_spans_days(&monitor->range);
	return true;
}

int monitor_main(struct monitor *monitor, const struct monitor_tool *tool, void *self, char **argv)
{
	struct tool described = tool->tool;
	struct error error;

	monitor->tool = tool;
	monitor->self = self;
	monitor->output = output_standard(STDOUT_FILENO);
	monitor->origin = origin_new(monitor);
	signals_catch(&monitor->signals);
	described.columns = tool->report ? tool->report->columns : NULL;
	cli_init(&monitor->cli, &described, tool->take_option, self);
	if (monitor->ranks)
		cli_add_order(&monitor->cli, &monitor->order);
	cli_add_family(&monitor->cli, monitor_options, take_option, monitor);
	range_add_options(&monitor->range, &monitor->cli);

	bool ok = cli_parse(&monitor->cli, argv, &error);

	if (ok && monitor->cli.request != CLI_RUN)
		ok = cli_answer(&monitor->cli, &error);
	else if (ok)
		ok = (!tool->adjust || tool->adjust(self, &error)) &&
		     settle_options(monitor, &error) && tool->prepare(self, &error) &&
		     tables_settle(monitor, &error) && monitor_run(monitor, &error) &&
		     (!tool->conclude || tool->conclude(self, &error)) &&
		     tables_finish(monitor, &error);
	if (!ok && tool->explain)
		tool->explain(self, &error);
	ok = output_close(&monitor->output, ok, &error);
	origin_free(monitor->origin);
	if (tool->leave)
		tool->leave(self);

	int status = cli_finish(&monitor->cli, ok ? NULL : &error);

	tables_free(monitor);
	range_free(&monitor->range);
	idset_free(&monitor->pids);
	free(monitor->roots.items);
	string_list_free(&monitor->names);
	return workload_conclude(&monitor->workload, status);
}
