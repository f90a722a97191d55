/* Choosing a back end, and pacing the reports. */
#include <sys/param.h>

#include "base/clock.h"
#include "proc/proc.h"
#include "schedlat.h"

#define COLLECT_NS (100 * NS_PER_MS)

static void *start_backend(struct schedlat *self, struct error *error)
{
	bool forced = self->backend || self->histogram || self->slower_ns;

	if (!self->backend)
		self->backend = &bpf_backend;

	void *state = self->backend->start(self, error);

	if (!state && !forced) {
		notice("no percentiles or maxima: %s%s%s", error->message,
		       error->remedy[0] ? "; " : "", error->remedy);
		self->backend = &proc_backend;
		state = self->backend->start(self, error);
	}
	return state;
}

static bool any_alive(const struct idset *ids, bool processes)
{
	IDSET_EACH(id, ids)
		if (proc_is_alive(id, processes))
			return true;
	return false;
}

/* With a command, it is the command that a request to stop is meant for. */
static bool is_over(const struct schedlat *self)
{
	struct stop_request stop = signals_take_stop();

	if (self->workload.pid) {
		workload_forward(&self->workload, stop);
		return workload_has_ended(&self->workload);
	}
	return stop.signal || ((self->pids.word_count || self->tids.word_count) &&
			       !any_alive(&self->pids, true) && !any_alive(&self->tids, false));
}

static bool follow(struct schedlat *self, void *state, struct error *error)
{
	int64_t start_ns = clock_now_ns(CLOCK_MONOTONIC),
		start_wall_ns = clock_now_ns(CLOCK_REALTIME);
	int64_t deadline_ns =
		self->interval_ns ? start_ns + self->interval_ns : SIGNALS_NO_DEADLINE;

	if (self->workload.pid && !workload_release(&self->workload, error))
		return false;
	report_begin(self);
	while (!self->ending && output_flush(&self->output)) {
		signals_sleep(MIN(deadline_ns, clock_now_ns(CLOCK_MONOTONIC) + COLLECT_NS), NULL,
			      0);

		bool over = is_over(self);
		int64_t now_ns = clock_now_ns(CLOCK_MONOTONIC),
			wall_ns = clock_now_ns(CLOCK_REALTIME);
		bool due = over || now_ns >= deadline_ns;

		self->ending = over || (due && (int64_t)self->reports + 1 == self->count);
		if (!self->backend->collect(state, due, error))
			return false;
		if (!due)
			continue;
		report_write(self, start_wall_ns, wall_ns, now_ns - start_ns);
		tally_clear(&self->tally);
		start_ns = now_ns;
		start_wall_ns = wall_ns;
		if (self->interval_ns)
			deadline_ns = signals_next_deadline(deadline_ns, self->interval_ns);
	}
	return true;
}

bool schedlat_run(struct schedlat *self, struct error *error)
{
	if (self->cli.command) {
		self->workload = (struct workload){ self->cli.command, &self->signals };
		self->follows_command = !self->everything && !self->cgroup &&
					!self->cpus.word_count && !self->pids.word_count &&
					!self->tids.word_count;
		if (!workload_start(&self->workload, error))
			return false;
	}

	void *state = start_backend(self, error);

	if (!state)
		return false;

	bool ok = follow(self, state, error);

	self->backend->stop(state);
	return ok;
}
