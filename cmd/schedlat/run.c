/* Watching live: choosing a back end, and writing a report after every so many samples. */
#include "base/clock.h"
#include "schedlat.h"

struct run {
	struct schedlat *self;
	struct sampler_pace pace;
	int64_t report_deadline_ns;
	struct moment start, now; /* of the interval so far */
};

static enum tend_outcome watch_tasks(void *context, struct error *error)
{
	const struct schedlat *self = ((struct run *)context)->self;

	(void)error;
	return !self->workload.pid && task_filter_has_ended(&self->filter) ? TEND_LAST : TEND_GO_ON;
}

/* The first sample counts as a report's, which is thrown away with all that came before it. */
static bool decide_on_report(void *context, const struct sample_in_hand *sample,
			     struct error *error)
{
	struct run *run = context;
	struct schedlat *self = run->self;
	int64_t now_ns = clock_monotonic_ns();
	bool timely =
		self->interval_ns && now_ns >= run->report_deadline_ns - run->pace.interval_ns / 2;

	(void)error;
	run->now = (struct moment){ .wall_ns = sample->now->at.wall_ns, .steady_ns = now_ns };
	self->report_due = !sample->before || sample->last || timely;
	self->ending = sample->last ||
		       (sample->before && timely && (int64_t)self->reports + 1 == self->count);
	if (timely)
		run->report_deadline_ns = signals_next_deadline(
			sample->before ? run->report_deadline_ns : now_ns, self->interval_ns);
	return true;
}

/* Returns what the back end's `add` does. */
static int64_t add_backend(struct schedlat *self, struct sampler *sampler, struct error *error)
{
	bool forced = self->backend || self->histogram || self->slower_ns;

	if (!self->backend)
		self->backend = &bpf_backend;

	int64_t beat_ns = self->backend->add(self, sampler, error);

	if (beat_ns || forced)
		return beat_ns;
	notice("no percentiles or maxima: %s", error_words(error).text);
	self->backend = &proc_backend;
	return self->backend->add(self, sampler, error);
}

static bool follow(struct run *run, struct sampler *sampler, struct error *error)
{
	struct schedlat *self = run->self;

	while (!self->ending && output_flush(&self->output)) {
		enum step_kind step = sampler_next(sampler, error).kind;

		if (step == STEP_END || step == STEP_FAILED)
			return step == STEP_END;
		if (!self->report_due)
			continue;
		if (step != STEP_FIRST)
			report_write(self, run->start.wall_ns, run->now.wall_ns,
				     run->now.steady_ns - run->start.steady_ns);
		else if (self->workload.pid && !workload_release(&self->workload, error))
			return false;
		else
			report_begin(self);
		groups_clear(&self->groups);
		run->start = run->now;
	}
	return true;
}

static bool start_command(struct schedlat *self, struct error *error)
{
	self->workload = (struct workload){ .argv = self->cli.command, .signals = &self->signals };
	if (!workload_start(&self->workload, error))
		return false;
	if (!self->everything && task_filter_is_empty(&self->filter))
		self->filter.family = self->workload.pid;
	return true;
}

bool schedlat_run(struct schedlat *self, struct error *error)
{
	if (self->cli.command && !start_command(self, error))
		return false;

	struct run run = { .self = self,
			   .pace = { .sample_at_stop = true, .workload = &self->workload } };
	struct collector reporter = { .self = &run, .tend = watch_tasks, .fill = decide_on_report };
	struct sampler *sampler = sampler_new(&run.pace);
	int64_t beat_ns =
		sampler_add(sampler, &reporter, error) ? add_backend(self, sampler, error) : 0;

	/* A whole number of beats make an interval. */
	if (beat_ns && self->interval_ns)
		beat_ns = self->interval_ns / ((self->interval_ns + beat_ns - 1) / beat_ns);
	run.pace.interval_ns = beat_ns;

	bool ok = beat_ns && follow(&run, sampler, error);

	sampler_free(sampler);
	free(self->backend_state);
	return ok;
}
