#include "base/clock.h"
#include "thresholds.h"
#include "usestat.h"

enum {
	OPT_CHECK = OPTION_IDS_TOOL,
	OPT_WORKLOAD,
	OPT_THRESHOLD,
	OPT_LIST_THRESHOLDS,
};

static const struct option_spec options[] = {
	{ OPT_CHECK, "check", NULL, "be a monitoring plugin: exit 0, 1 busy, 2 worse, 3 unknown" },
	{ OPT_WORKLOAD, "workload", NULL, "describe the load instead" },
	{ OPT_THRESHOLD, "threshold", "NAME=VALUE", "move one" },
	{ OPT_LIST_THRESHOLDS, "list-thresholds", NULL, "list them" },
	{ 0 },
};

#define CHECKS "resource,name,utilization_pct,saturation,saturation_unit,errors,verdict"

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct usestat *self = context;

	self->check |= id == OPT_CHECK;
	self->workload |= id == OPT_WORKLOAD;
	self->list_thresholds |= id == OPT_LIST_THRESHOLDS;
	if (self->workload)
		self->monitor.cli.columns = workload_columns;
	return id != OPT_THRESHOLD || thresholds_set(self->thresholds, value, error);
}

static bool prepare_workload(struct usestat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (self->check)
		return fail_usage(error,
				  "cannot use --check with --workload, which has no verdict");
	monitor->needs.sections |= NEED(SECTION_TOPOLOGY);
	monitor->needs.details |= DETAIL_TASK_USER_NAME | DETAIL_TASK_SWITCHES;
	if (!monitor_add_report(monitor,
				monitor->text ? "figure,value,unit,subject"
					      : "time,interval_s,figure,subject,value,unit",
				write_workload, error))
		return false;
	if (monitor->live && !monitor->since_boot) {
		calls_open(self);
		if (!self->call_counters.count)
			notice("system calls are not counted: that takes root, and tracefs at /sys/kernel/tracing");
	}
	return true;
}

/* Words that change would make a new series of each sample. */
static const char *default_columns(const struct monitor *monitor)
{
	if (monitor->cli.style.format == TABLE_OPENMETRICS)
		return "resource,name,utilization_pct,saturation,saturation_unit,errors,pressure_pct,status";
	return monitor->text ? CHECKS
			     : "time,interval_s," CHECKS ",pressure_pct,finding,culprits,next";
}

static bool prepare(void *context, struct error *error)
{
	struct usestat *self = context;
	struct monitor *monitor = &self->monitor;

	if (self->list_thresholds) {
		struct table_style style = cli_style(&monitor->cli, &monitor->output);

		return thresholds_list(self->thresholds, &monitor->output, &style, error);
	}
	monitor->essential = NEED(SECTION_SYSTEM);
	monitor->needs.sections = NEED(SECTION_CPU) | NEED(SECTION_LOAD) | NEED(SECTION_CAPACITY) |
				  NEED(SECTION_HARDWARE) | NEED(SECTION_PROCESS);
	monitor->active_only = true;
	if (self->workload)
		return prepare_workload(self, error);
	if (self->check && monitor->interval_ns && !monitor->count && !monitor->recorded)
		monitor->count = 1;
	if (self->check && monitor->every_ns)
		return fail_usage(error, "cannot use --check with --every: it gives one verdict");
	monitor->summary |= self->check;
	monitor->no_banner = self->check;
	monitor->needs.sections |=
		NEED(SECTION_MEMORY) | NEED(SECTION_PAGING) | NEED(SECTION_PRESSURE) |
		NEED(SECTION_IRQ) | NEED(SECTION_DISK) | NEED(SECTION_LINK) | NEED(SECTION_TCP) |
		NEED(SECTION_FILESYSTEM) | NEED(SECTION_LIMITS) | NEED(SECTION_CGROUP);
	monitor->needs.details |= (DETAIL_CGROUP_ALL & ~DETAIL_CGROUP_IO) | DETAIL_TASK_IO |
				  DETAIL_TASK_DESCRIPTORS |
				  DETAIL_AS_LAST_RUN(DETAIL_TASK_MEMORY | DETAIL_TASK_CGROUP);

	struct report *report =
		monitor_add_report(monitor, default_columns(monitor), write_checks, error);

	if (report)
		report->bare = report->labels_average = true;
	return report;
}

static enum monitor_verdict inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	(void)snapshot;
	(void)error;
	calls_read(context);
	return MONITOR_GO_ON;
}

static const struct monitor_tool usestat = {
	.tool = { .name = "usestat",
		  .usage = MONITOR_USAGE,
		  .summary = "Check every resource for one second, and say where to look next.",
		  .examples = "  usestat                             why is this machine slow?\n"
			      "  usestat --from 03:00 --to 03:10 --summary\n"
			      "  usestat --check --threshold cpu_busy_pct=95 10\n",
		  .options = options,
		  .columns = check_columns },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = inspect,
};

int main(int argc, char **argv)
{
	struct usestat self = { .monitor.unasked_interval_ns = NS_PER_S,
				.calls_per_s = NAN,
				.mean_calls_per_s = NAN };

	(void)argc;
	thresholds_reset(self.thresholds);

	int status = monitor_main(&self.monitor, &usestat, &self, argv);

	calls_close(&self);
	if (!self.check || self.monitor.cli.request != CLI_RUN || self.list_thresholds)
		return status;
	return (int)(status || !self.surveyed ? PLUGIN_UNKNOWN : plugin_status_of(self.worst));
}
