/* Snapshots of the live system at a steady beat, of one captured tree after another, or from an
 * archive. */
#include <sys/param.h>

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

static struct proc_request request_of(const struct monitor *monitor)
{
	return (struct proc_request){
		.needs = monitor->needs,
		.essential = monitor->essential,
		.pids = idset_count(&monitor->pids) ? &monitor->pids : NULL,
		.active_only = monitor->active_only && !monitor->since_boot,
		.recorded = monitor->recorded,
	};
}

static void start_sampling(struct source *source)
{
	struct proc_request request = request_of(source->monitor);

	proc_free(source->proc);
	source->proc = proc_new(&request);
	source->taken = 0;
	source->monitor->start_over = false;
}

/* An archive that has threads gives the figures that a process has only as their sums. */
static uint64_t sections_to_replay(struct needs needs)
{
	return needs.sections | (needs.details & DETAIL_TASK_SUMS ? NEED(SECTION_THREAD) : 0);
}

struct source *source_open(struct monitor *monitor)
{
	struct source *source = mem_alloc(1, sizeof(*source));

	source->monitor = monitor;
	if (monitor->history)
		source->replay = replay_open(&monitor->range, sections_to_replay(monitor->needs),
					     monitor->essential, request_of(monitor).pids);
	else
		start_sampling(source);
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
	struct monitor *monitor = source->monitor;
	const struct workload *workload = &monitor->workload;

	for (;;) {
		int64_t wake_ns = source->deadline_ns;

		if (monitor->tend_ns)
			wake_ns = MIN(wake_ns, clock_now_ns(CLOCK_MONOTONIC) + monitor->tend_ns);

		bool due = signals_sleep(wake_ns, monitor->tended, monitor->tended_count) &&
			   wake_ns == source->deadline_ns;
		struct stop_request stop = signals_take_stop();

		if ((stop.signal && !workload->pid) ||
		    (monitor->tool->tend && !monitor->tool->tend(monitor->self)))
			return false;
		if (monitor->start_over)
			start_sampling(source);
		workload_forward(workload, stop);
		source->ended = workload->pid && workload_has_ended(workload);
		if (due || source->ended || !source->taken)
			return true;
	}
}

static void set_deadline(struct source *source)
{
	const struct monitor *monitor = source->monitor;
	int64_t interval_ns = !source->taken && monitor->first_interval_ns
				      ? monitor->first_interval_ns
				      : monitor->interval_ns;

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
	if (monitor->live && monitor->tool->amend)
		monitor->tool->amend(monitor->self, before, now);
	if (!before)
		return (struct step){ STEP_FIRST, NULL, now };
	return (struct step){ snapshot_restarted(before, now) ? STEP_RESTART : STEP_INTERVAL,
			      before, now };
}
