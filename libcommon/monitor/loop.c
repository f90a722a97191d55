/* snapshot -> delta -> merge -> reports */
#include "base/clock.h"
#include "monitor/internal.h"
#include "monitor/marks.h"
#include "snapshot/total.h"

/* An interval that is longer than this many buckets is a row by itself. */
#define LONE_BUCKETS 1.5

/* All that changes while a monitor runs. */
struct run {
	struct monitor *monitor;
	struct marks marks;
	struct delta delta;
	struct delta_total bucket, total;
	struct delta_total samples; /* as `total`, with all intervals of one length */
	uint64_t timed;		    /* the NEED bits of the sections that `total` needs */
	int64_t bucket_end_ns;
	bool averages;
	int64_t intervals;
};

static void report(struct run *run, const struct delta *delta, bool average)
{
	struct monitor *monitor = run->monitor;

	if (monitor->layout) {
		monitor->layout->write(monitor->self, delta, average);
		return;
	}
	if (monitor->history && monitor->text && !average)
		marks_watch_clocks(&run->marks, delta->end.wall_ns);
	marks_write(&run->marks, average ? INT64_MAX : delta->end.wall_ns);
	tables_write(monitor, delta, average);
}

static bool begin(struct run *run, const struct snapshot *first, struct error *error)
{
	struct monitor *monitor = run->monitor;

	if (monitor->workload.pid && !workload_release(&monitor->workload, error))
		return false;
	tables_banner(monitor, first);
	if (!monitor->since_boot &&
	    (!monitor->boot_first || !monitor->text || monitor->recorded || monitor->summary))
		return true;
	delta_between(&run->delta, NULL, first);
	report(run, &run->delta, false);
	run->intervals++;
	if (monitor->since_boot && monitor->text && monitor->terminal_rows && !monitor->timeless &&
	    output_flush(&monitor->output))
		notice("these are averages since boot; for the present, add an interval such as 1");
	return true;
}

static void add_to_average(struct run *run)
{
	int64_t covered_ns = run->delta.covered_ns;

	delta_total_add(&run->total, &run->delta, run->timed);
	if (!run->monitor->by_sample)
		return;
	run->delta.covered_ns = NS_PER_S;
	delta_total_add(&run->samples, &run->delta, run->monitor->by_sample);
	run->delta.covered_ns = covered_ns;
}

static void report_average(struct run *run)
{
	struct delta *total = delta_total_get(&run->total);

	if (total && run->monitor->by_sample)
		delta_copy_gauges(total, delta_total_get(&run->samples), run->monitor->by_sample);
	if (total)
		report(run, total, true);
	delta_total_clear(&run->total);
	delta_total_clear(&run->samples);
}

static void report_bucket(struct run *run)
{
	struct delta *bucket = delta_total_get(&run->bucket);

	if (!bucket)
		return;
	bucket->start_wall_ns = run->bucket_end_ns - run->monitor->every_ns;
	bucket->end.wall_ns = run->bucket_end_ns;
	report(run, bucket, false);
	delta_total_clear(&run->bucket);
}

/* An interval is never split: it goes to the bucket that holds its middle. */
static void add_to_bucket(struct run *run)
{
	const struct delta *delta = &run->delta;
	int64_t every_ns = run->monitor->every_ns;
	int64_t end_ns = clock_period_end(delta->end.wall_ns - delta->covered_ns / 2, every_ns);
	bool lone = (double)delta->covered_ns > LONE_BUCKETS * (double)every_ns;

	if (lone || end_ns != run->bucket_end_ns)
		report_bucket(run);
	run->bucket_end_ns = end_ns;
	if (lone)
		report(run, delta, false);
	else
		delta_total_add(&run->bucket, delta, run->monitor->needs.sections);
}

static void take_interval(struct run *run, const struct step *step)
{
	struct monitor *monitor = run->monitor;

	if (step->now->at.steady_ns <= step->before->at.steady_ns) {
		notice("two samples have the same uptime, so there is no interval between them");
		return;
	}
	if (monitor->history && !run->intervals)
		tables_banner(monitor, step->before);
	delta_between(&run->delta, step->before, step->now);
	if (monitor->tool->follow)
		monitor->tool->follow(monitor->self, &run->delta);
	if (run->averages)
		add_to_average(run);
	if (monitor->every_ns)
		add_to_bucket(run);
	else if (!monitor->summary || monitor->layout)
		report(run, &run->delta, false);
	run->intervals++;
}

static void mark(struct run *run, const struct step *step)
{
	struct monitor *monitor = run->monitor;

	if (!monitor->layout) {
		marks_add(&run->marks, step);
		return;
	}
	if (step->kind == STEP_RESTART || step->kind == STEP_BOOT) {
		report_bucket(run);
		report_average(run);
	}
	if (step->kind != STEP_FIRST && step->kind != STEP_INTERVAL)
		monitor->layout->mark(monitor->self, step);
}

static enum monitor_verdict take_step(struct run *run, const struct step *step, struct error *error)
{
	struct monitor *monitor = run->monitor;
	enum monitor_verdict verdict = MONITOR_GO_ON;

	if (step->kind == STEP_END || step->kind == STEP_FAILED)
		return step->kind == STEP_END ? MONITOR_GONE : MONITOR_FAILED;
	if (step->kind != STEP_NOTE && step->kind != STEP_BOOT && monitor->tool->inspect)
		verdict = monitor->tool->inspect(monitor->self, step->now, error);
	if (verdict == MONITOR_GONE || verdict == MONITOR_FAILED)
		return verdict;
	mark(run, step);
	if (step->kind == STEP_FIRST && !begin(run, step->now, error))
		return MONITOR_FAILED;
	if (step->kind == STEP_INTERVAL)
		take_interval(run, step);
	return verdict;
}

/* What comes from a recording is written in bulk. */
static bool wants_more(struct run *run)
{
	struct monitor *monitor = run->monitor;

	return !monitor->since_boot &&
	       (monitor->recorded ? !monitor->output.failure : output_flush(&monitor->output)) &&
	       (!monitor->count || run->intervals < monitor->count);
}

static bool follow(struct run *run, struct error *error)
{
	struct monitor *monitor = run->monitor;
	enum monitor_verdict verdict;

	do {
		struct step step = origin_next(monitor->origin, error);

		verdict = take_step(run, &step, error);
	} while (verdict == MONITOR_GO_ON && wants_more(run));
	report_bucket(run);
	report_average(run);
	if (!monitor->history || run->intervals)
		marks_write(&run->marks, INT64_MAX);
	if (monitor->recorded && !run->intervals && verdict != MONITOR_FAILED)
		return fail(error, "nothing to report: no two samples make an interval");
	return verdict != MONITOR_FAILED;
}

static bool start_command(struct monitor *monitor, struct error *error)
{
	monitor->workload =
		(struct workload){ .argv = monitor->cli.command, .signals = &monitor->signals };
	if (!workload_start(&monitor->workload, error))
		return false;
	idset_add(&monitor->pids, monitor->workload.pid);
	return true;
}

bool monitor_run(struct monitor *monitor, struct error *error)
{
	if (!monitor->tables.count)
		return true;
	if ((monitor->cli.command && !start_command(monitor, error)) ||
	    (monitor->tool->start && !monitor->tool->start(monitor->self, error)))
		return false;
	needs_add(&monitor->needs, monitor_column_needs(monitor));
	monitor->needs.sections |= NEED(SECTION_SYSTEM) | monitor->essential;

	struct run *run = mem_alloc(1, sizeof(*run));

	run->monitor = monitor;
	run->averages = monitor->summary || (monitor->text && !monitor->no_average &&
					     (monitor->interval_ns || monitor->recorded));
	run->timed = monitor->needs.sections;
	SECTION_EACH(id, monitor->by_sample)
		if (!section_type_counts(&section_types[id]))
			run->timed &= ~NEED(id);
	marks_init(&run->marks, monitor);
	delta_init(&run->delta);
	origin_open(monitor->origin);

	bool ok = follow(run, error) && origin_was_whole(monitor->origin, error);

	marks_free(&run->marks);
	delta_total_clear(&run->bucket);
	delta_free(&run->delta);
	free(run);
	return ok;
}
