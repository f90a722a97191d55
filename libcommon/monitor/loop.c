/* snapshot -> delta -> merge -> reports */
#include "monitor/internal.h"

struct run {
	struct monitor *monitor;
	struct source *source;
	struct snapshot snapshots[2], *before, *now;
	struct delta delta, total;
	bool averages;
	int64_t reported;
};

/* Makes the latest snapshot the earlier one, and takes another. */
static enum monitor_verdict advance(struct run *run, bool first, struct error *error)
{
	const struct monitor_tool *tool = run->monitor->tool;

	SWAP(run->before, run->now);
	switch (source_next(run->source, first ? NULL : run->before, run->now, error)) {
	case SOURCE_END:
		return MONITOR_GONE;
	case SOURCE_FAILED:
		return MONITOR_FAILED;
	case SOURCE_SAMPLE:
		break;
	}
	return tool->inspect ? tool->inspect(run->monitor->self, run->now, error) : MONITOR_GO_ON;
}

static void report_since_boot(struct run *run)
{
	struct monitor *monitor = run->monitor;

	delta_between(&run->delta, NULL, run->now);
	reports_write(monitor, &run->delta, false);
	run->reported++;
	if (monitor->since_boot && monitor->text && monitor->terminal_rows && !monitor->timeless &&
	    output_flush(&monitor->output))
		notice("these are averages since boot; for the present, add an interval such as 1");
}

static void report_interval(struct run *run)
{
	struct monitor *monitor = run->monitor;

	if (snapshot_restarted(run->before, run->now)) {
		reports_restart(monitor, run->now);
		return;
	}
	if (run->now->at.steady_ns <= run->before->at.steady_ns) {
		notice("two samples have the same uptime, so there is no interval between them");
		return;
	}
	delta_between(&run->delta, run->before, run->now);
	if (run->averages)
		delta_merge(&run->total, &run->delta, monitor->needs | NEED(SECTION_SYSTEM));
	if (!monitor->summary)
		reports_write(monitor, &run->delta, false);
	run->reported++;
}

static bool wants_more(struct run *run)
{
	struct monitor *monitor = run->monitor;

	return output_flush(&monitor->output) &&
	       (!monitor->count || run->reported < monitor->count);
}

static bool follow(struct run *run, struct error *error)
{
	struct monitor *monitor = run->monitor;
	enum monitor_verdict verdict = advance(run, true, error);

	if (verdict == MONITOR_FAILED || verdict == MONITOR_GONE)
		return verdict == MONITOR_GONE;
	if (monitor->workload.pid && !workload_release(&monitor->workload, error))
		return false;
	reports_banner(monitor, run->now);
	if (monitor->since_boot ||
	    (monitor->boot_first && monitor->text && !monitor->recorded && !monitor->summary))
		report_since_boot(run);
	while (!monitor->since_boot && verdict == MONITOR_GO_ON && wants_more(run)) {
		verdict = advance(run, false, error);
		if (verdict == MONITOR_GO_ON || verdict == MONITOR_LAST)
			report_interval(run);
	}
	if (run->total.intervals)
		reports_write(monitor, &run->total, true);
	if (monitor->recorded && !run->reported && verdict != MONITOR_FAILED)
		return fail(error, "nothing to report: no two samples make an interval");
	return verdict != MONITOR_FAILED;
}

static bool start_command(struct monitor *monitor, struct error *error)
{
	monitor->workload = (struct workload){ monitor->cli.command, &monitor->signals };
	if (!workload_start(&monitor->workload, error))
		return false;
	idset_add(&monitor->pids, monitor->workload.pid);
	return true;
}

bool monitor_run(struct monitor *monitor, struct error *error)
{
	if (monitor->cli.command && !start_command(monitor, error))
		return false;
	LIST_EACH(report, &monitor->reports)
		monitor->needs |= table_needs(&(*report)->table);
	monitor->needs |= monitor->essential;

	struct run *run = mem_alloc(1, sizeof(*run));

	run->monitor = monitor;
	run->source = source_open(monitor);
	run->averages = monitor->summary || (monitor->text && !monitor->no_average &&
					     (monitor->interval_ns || monitor->recorded));
	snapshot_init(run->before = &run->snapshots[0]);
	snapshot_init(run->now = &run->snapshots[1]);
	delta_init(&run->delta);
	delta_init(&run->total);

	bool ok = follow(run, error);

	delta_free(&run->total);
	delta_free(&run->delta);
	snapshot_free(run->now);
	snapshot_free(run->before);
	source_close(run->source);
	free(run);
	return ok;
}
