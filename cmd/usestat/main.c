#include "base/clock.h"
#include "usestat.h"
#include "words/incidents.h"

enum {
	OPT_CHECK = OPTION_IDS_TOOL,
	OPT_WORKLOAD,
	OPT_INCIDENTS,
	OPT_TOP,
	OPT_THRESHOLD,
	OPT_LIST_THRESHOLDS,
};

static const struct option_spec options[] = {
	HEADING("Reports"),
	OPTION(OPT_INCIDENTS, "incidents", NULL,
	       "list what went wrong in history, each thing once; by default in the last day"),
	OPTION(OPT_TOP, "top", NULL,
	       "browse the present, or with --from history, on a full screen"),
	OPTION(OPT_CHECK, "check", NULL,
	       "act as a Nagios plugin: exit 0 if ok, 1 if busy, 2 if saturated, 3 if unknown"),
	OPTION(OPT_WORKLOAD, "workload", NULL,
	       "describe what the machine is doing, without verdicts"),
	HEADING("Verdicts"),
	OPTION(OPT_THRESHOLD, "threshold", "NAME=VALUE",
	       "change a verdict's threshold, as in cpu_busy_pct=95"),
	OPTION(OPT_LIST_THRESHOLDS, "list-thresholds", NULL,
	       "list the thresholds, with their values and meanings"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct usestat *self = context;

	self->check |= id == OPT_CHECK;
	self->workload |= id == OPT_WORKLOAD;
	self->incidents |= id == OPT_INCIDENTS;
	self->top |= id == OPT_TOP;
	self->list_thresholds |= id == OPT_LIST_THRESHOLDS;
	return id != OPT_THRESHOLD || thresholds_parse(&self->thresholds, value, error);
}

static bool prepare_workload(struct usestat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (self->check)
		return fail_usage(error,
				  "cannot use --check with --workload, which has no verdict");
	if (!monitor_show(monitor, &workload_report, NULL, self, error))
		return false;
	if (monitor->live && !monitor->since_boot) {
		calls_open(self);
		if (!self->call_counters.count)
			notice("system calls are not counted: that takes root, and tracefs at /sys/kernel/tracing");
	}
	return true;
}

static bool list_thresholds(struct usestat *self, struct error *error)
{
	static const struct column columns[] = {
		COLUMN("name", "NAME", 25, COLUMN_TEXT, "", "",
		       COLUMN_STRING(struct threshold, name), .flags = COLUMN_LEFT),
		COLUMN("value", "VALUE", 7, COLUMN_LEVEL, "", "",
		       COLUMN_NUMBER(struct threshold, value), .flags = COLUMN_EXACT),
		COLUMN("meaning", "FROM THERE ON", 0, COLUMN_TEXT, "", "",
		       COLUMN_STRING(struct threshold, meaning), .flags = COLUMN_LEFT),
		{ 0 },
	};
	struct table_style style = cli_style(&self->monitor.cli, &self->monitor.output);
	struct table table;

	table_init(&table, &self->monitor.output, &style);

	bool ok = table_choose(&table, columns, "name,value,meaning", error);

	if (ok)
		table_heading(&table);
	for (int id = THRESHOLD_NONE + 1; ok && id < THRESHOLD_COUNT; id++)
		table_row(&table, &self->thresholds.of[id]);
	table_free(&table);
	return ok;
}

static bool prepare_checks(struct usestat *self, struct error *error)
{
	/* Words that change would make a new series of each sample. */
	static const char metrics[] =
		"resource,name,utilization_pct,saturation,saturation_unit,errors,pressure_pct,status";
	struct monitor *monitor = &self->monitor;

	if (self->check && monitor->interval_ns && !monitor->count && !monitor->recorded)
		monitor->count = 1;
	if (self->check && monitor->every_ns)
		return fail_usage(error, "cannot use --check with --every: it gives one verdict");
	monitor->summary |= self->check;
	monitor->no_banner = self->check;
	needs_add(&monitor->needs, checklist_needs);
	if (!monitor->since_boot && (!monitor->count || monitor->count >= TRENDS_LEAST_INTERVALS))
		monitor->needs.details |= TRENDS_DETAILS;
	self->evidence = monitor->live ? evidence_new() : NULL;
	monitor_offer_cgroup_names(monitor);

	struct monitor_table *shown = monitor_show(
		monitor, &check_report,
		monitor->cli.style.format == TABLE_OPENMETRICS ? metrics : NULL, self, error);

	if (shown)
		shown->bare = shown->labels_average = true;
	return shown;
}

static bool adjust(void *context, struct error *error)
{
	struct usestat *self = context;

	if (self->incidents + self->top + (self->check || self->workload) > 1)
		return fail_usage(error,
				  "choose one of --incidents, --top, --check and --workload");
	return !self->incidents || self->list_thresholds || incidents_adjust(self, error);
}

static bool prepare(void *context, struct error *error)
{
	struct usestat *self = context;

	if (self->list_thresholds)
		return list_thresholds(self, error);
	if (self->top)
		return top_run(self, error);
	if (self->incidents)
		return incidents_list(self, error);
	self->monitor.active_only = true;
	return self->workload ? prepare_workload(self, error) : prepare_checks(self, error);
}

static const struct column *columns_of(const void *context)
{
	const struct usestat *self = context;

	if (self->incidents)
		return incident_report.columns;
	return (self->workload ? &workload_report : &check_report)->columns;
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
		  .examples =
			  "  usestat                             why is this machine slow?\n"
			  "  usestat --incidents                 what went wrong in the last day?\n"
			  "  usestat --top --from 03:00          walk from there to the guilty function\n"
			  "  usestat --from 03:00 --to 03:10 --summary\n"
			  "  usestat --from -6h --summary        is anything leaking?\n"
			  "  usestat --check --threshold cpu_busy_pct=95 10\n",
		  .options = options,
		  .columns_of = columns_of },
	.take_option = take_option,
	.adjust = adjust,
	.prepare = prepare,
	.inspect = inspect,
	.follow = checks_follow,
	.explain = plugin_explain,
};

int main(int argc, char **argv)
{
	struct usestat self = { .monitor.unasked_interval_ns = NS_PER_S,
				.thresholds = default_thresholds,
				.calls_per_s = NAN,
				.mean_calls_per_s = NAN };

	(void)argc;

	int status = monitor_main(&self.monitor, &usestat, &self, argv);

	calls_close(&self);
	evidence_free(self.evidence);
	trends_free(&self.trends);
	if (!self.check || self.monitor.cli.request != CLI_RUN || self.list_thresholds)
		return status;
	return (int)(status || !self.checked ? PLUGIN_UNKNOWN : plugin_status_of(self.worst));
}
