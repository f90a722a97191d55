/* Snapshots of the live system at a steady beat, or of one captured tree after another. */
#include "base/clock.h"
#include "monitor/internal.h"
#include "proc/proc.h"

struct source {
	struct monitor *monitor;
	struct proc *proc;
	size_t taken;
	int64_t deadline_ns;
	bool ended;
};

struct source *source_open(struct monitor *monitor)
{
	struct source *source = mem_alloc(1, sizeof(*source));
	struct proc_request request = {
		.needs = monitor->needs,
		.essential = monitor->essential,
		.pids = idset_count(&monitor->pids) ? &monitor->pids : NULL,
		.active_only = monitor->active_only && !monitor->since_boot,
		.recorded = monitor->recorded,
	};

	source->monitor = monitor;
	source->proc = proc_new(&request);
	return source;
}

void source_close(struct source *source)
{
	proc_free(source->proc);
	free(source);
}

/* False if the run is to stop without another sample. A command gets a last one when it ends, and
 * it is the command that a request to stop is meant for. */
static bool await_sample(struct source *source)
{
	const struct workload *workload = &source->monitor->workload;

	for (;;) {
		bool due = signals_sleep(source->deadline_ns, NULL, 0);
		struct stop_request stop = signals_take_stop();

		if (stop.signal && !workload->pid)
			return false;
		workload_forward(workload, stop);
		source->ended = workload->pid && workload_has_ended(workload);
		if (due || source->ended)
			return true;
	}
}

static void set_deadline(struct source *source)
{
	int64_t interval_ns = source->monitor->interval_ns;

	if (!interval_ns)
		source->deadline_ns = SIGNALS_NO_DEADLINE;
	else
		source->deadline_ns = signals_next_deadline(source->deadline_ns, interval_ns);
}

enum source_result source_next(struct source *source, const struct snapshot *before,
			       struct snapshot *snapshot, struct error *error)
{
	const struct monitor *monitor = source->monitor;
	const char *root = monitor->live ? NULL : monitor->roots.items[0];

	if (monitor->recorded) {
		if (source->taken == monitor->roots.count || signals_take_stop().signal)
			return SOURCE_END;
		root = monitor->roots.items[source->taken++];
	} else {
		if (source->ended || (before && !await_sample(source)))
			return SOURCE_END;
		if (!before)
			source->deadline_ns = clock_now_ns(CLOCK_MONOTONIC);
		set_deadline(source);
	}
	return proc_sample(source->proc, root, before, snapshot, error) ? SOURCE_SAMPLE
									: SOURCE_FAILED;
}
