#include "collect/sampler.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"

struct sampler {
	const struct sampler_pace *pace;
	LIST(struct collector *) collectors;
	LIST(struct pollfd) watched;
	struct snapshot snapshots[2]; /* take turns as the last sample and the one before it */
	const struct snapshot *recalled;
	size_t taken;
	int64_t deadline_ns;
	bool last; /* the sample that is due, or was just taken, ends the run */
};

struct sampler *sampler_new(const struct sampler_pace *pace)
{
	struct sampler *sampler = mem_alloc(1, sizeof(*sampler));

	sampler->pace = pace;
	snapshot_init(&sampler->snapshots[0]);
	snapshot_init(&sampler->snapshots[1]);
	return sampler;
}

void sampler_free(struct sampler *sampler)
{
	if (!sampler)
		return;
	while (sampler->collectors.count) {
		struct collector *collector =
			sampler->collectors.items[--sampler->collectors.count];

		if (collector->stop)
			collector->stop(collector->self);
	}
	snapshot_free(&sampler->snapshots[0]);
	snapshot_free(&sampler->snapshots[1]);
	free(sampler->collectors.items);
	free(sampler->watched.items);
	free(sampler);
}

bool sampler_add(struct sampler *sampler, struct collector *collector, struct error *error)
{
	if (collector->start && !collector->start(collector->self, error))
		return false;
	*LIST_ADD(&sampler->collectors) = collector;
	return true;
}

void sampler_recall(struct sampler *sampler, const struct snapshot *earlier)
{
	sampler->recalled = earlier;
}

void sampler_restart(struct sampler *sampler)
{
	sampler->taken = 0;
}

/* True if it slept until the deadline, and false if a signal or a collector woke it before. */
static bool sleep_once(struct sampler *sampler)
{
	int64_t wake_ns = sampler->deadline_ns;

	sampler->watched.count = 0;
	LIST_EACH(each, &sampler->collectors) {
		const struct collector *collector = *each;

		if (collector->tend_ns)
			wake_ns = MIN(wake_ns, clock_monotonic_ns() + collector->tend_ns);
		for (size_t i = 0; i < collector->watched_count; i++)
			*LIST_ADD(&sampler->watched) = collector->watched[i];
	}
	return signals_sleep(wake_ns, sampler->watched.items, sampler->watched.count) &&
	       wake_ns == sampler->deadline_ns;
}

/* With a command, it is the command that a request to stop is meant for. */
static enum tend_outcome heed_stop(const struct sampler_pace *pace)
{
	struct stop_request stop = signals_take_stop();

	if (pace->workload && pace->workload->pid) {
		workload_forward(pace->workload, stop);
		return workload_has_ended(pace->workload) ? TEND_LAST : TEND_GO_ON;
	}
	if (!stop.signal)
		return TEND_GO_ON;
	return pace->sample_at_stop ? TEND_LAST : TEND_END;
}

static enum tend_outcome tend(struct sampler *sampler, struct error *error)
{
	enum tend_outcome outcome = heed_stop(sampler->pace);

	for (size_t i = 0; i < sampler->collectors.count && outcome < TEND_END; i++) {
		const struct collector *collector = sampler->collectors.items[i];

		if (collector->tend) {
			enum tend_outcome own = collector->tend(collector->self, error);

			outcome = MAX(outcome, own);
		}
	}
	return outcome;
}

static void set_deadline(struct sampler *sampler)
{
	const struct sampler_pace *pace = sampler->pace;
	int64_t interval_ns = pace->interval_ns;

	if (!sampler->taken) {
		sampler->deadline_ns = clock_monotonic_ns();
		if (pace->first_interval_ns)
			interval_ns = pace->first_interval_ns;
	}
	sampler->deadline_ns = interval_ns
				       ? signals_next_deadline(sampler->deadline_ns, interval_ns)
				       : SIGNALS_NO_DEADLINE;
}

enum sampler_wake sampler_wait(struct sampler *sampler, struct error *error)
{
	if (sampler->last)
		return SAMPLER_ENDED;
	for (bool due = false; !due && !sampler->last && sampler->taken;) {
		due = sampler->pace->unpaced || sleep_once(sampler);

		enum tend_outcome outcome = tend(sampler, error);

		if (outcome >= TEND_END)
			return outcome == TEND_END ? SAMPLER_ENDED : SAMPLER_FAILED;
		sampler->last = outcome == TEND_LAST;
	}
	set_deadline(sampler);
	return SAMPLER_DUE;
}

/* A collector that knows better, as of a captured tree, writes over this. */
static void begin_snapshot(struct snapshot *snapshot)
{
	snapshot_clear(snapshot);
	snapshot->at.wall_ns = clock_now_ns(CLOCK_REALTIME);
	snapshot->at.steady_ns = snapshot->at.uptime_ns = clock_now_ns(CLOCK_BOOTTIME);
}

struct step sampler_take(struct sampler *sampler, struct error *error)
{
	struct sample_in_hand sample = {
		.before = sampler->taken ? &sampler->snapshots[sampler->taken % 2] : NULL,
		.now = &sampler->snapshots[(sampler->taken + 1) % 2],
		.last = sampler->last,
	};
	struct step step = { .kind = STEP_FIRST, .before = sample.before, .now = sample.now };

	sample.known = sample.before ? sample.before : sampler->recalled;
	sampler->taken++;
	begin_snapshot(sample.now);
	LIST_EACH(each, &sampler->collectors)
		if ((*each)->fill && !(*each)->fill((*each)->self, &sample, error))
			return (struct step){ .kind = STEP_FAILED };
	if (step.before)
		step.kind =
			snapshot_restarted(step.before, step.now) ? STEP_RESTART : STEP_INTERVAL;
	return step;
}

struct step sampler_next(struct sampler *sampler, struct error *error)
{
	enum sampler_wake wake = sampler_wait(sampler, error);

	if (wake == SAMPLER_DUE)
		return sampler_take(sampler, error);
	return (struct step){ .kind = wake == SAMPLER_ENDED ? STEP_END : STEP_FAILED };
}
