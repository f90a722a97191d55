/* Snapshots of the live system at a steady beat, of one captured tree after another, or from an
 * archive. */
#include "base/clock.h"
#include "history/replay.h"
#include "monitor/internal.h"
#include "proc/proc.h"

struct source {
	struct monitor *monitor;
	struct replay *replay; /* or else the rest */
	struct proc *proc;
	struct snapshot snapshots[2];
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
	if (monitor->history)
		source->replay = replay_open(&monitor->range, request.needs, request.essential,
					     request.pids);
	else
		source->proc = proc_new(&request);
	snapshot_init(&source->snapshots[0]);
	snapshot_init(&source->snapshots[1]);
	return source;
}

bool source_close(struct source *source, struct error *error)
{
	bool whole = !source->replay || replay_was_whole(source->replay, error);

	replay_close(source->replay);
	proc_free(source->proc);
	snapshot_free(&source->snapshots[0]);
	snapshot_free(&source->snapshots[1]);
	free(source);
	return whole;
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

/* False if there is to be no other sample. */
static bool is_time_for_more(struct source *source)
{
	if (source->monitor->recorded)
		return !signals_take_stop().signal &&
		       (source->replay || source->taken < source->monitor->roots.count);
	if (source->ended || (source->taken && !await_sample(source)))
		return false;
	if (!source->taken)
		source->deadline_ns = clock_now_ns(CLOCK_MONOTONIC);
	set_deadline(source);
	return true;
}

struct step source_next(struct source *source, struct error *error)
{
	const struct monitor *monitor = source->monitor;

	if (!is_time_for_more(source))
		return (struct step){ STEP_END };
	if (source->replay)
		return replay_next(source->replay, error);

	const char *root =
		monitor->live ? NULL : monitor->roots.items[monitor->recorded ? source->taken : 0];
	const struct snapshot *before =
		source->taken ? &source->snapshots[source->taken % 2] : NULL;
	struct snapshot *now = &source->snapshots[++source->taken % 2];

	if (!proc_sample(source->proc, root, before, now, error))
		return (struct step){ STEP_FAILED };
	if (!before)
		return (struct step){ STEP_FIRST, NULL, now };
	return (struct step){ snapshot_restarted(before, now) ? STEP_RESTART : STEP_INTERVAL,
			      before, now };
}
