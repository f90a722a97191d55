/* The one loop that takes samples: it keeps the beat, tends the collectors in between, has them
 * fill a snapshot, and knows when the run is over. */
#pragma once

#include "cli/workload.h"
#include "collect/collector.h"
#include "snapshot/step.h"

struct sampler_pace {
	int64_t interval_ns;	   /* 0: after the first sample, wait for the end of the run */
	int64_t first_interval_ns; /* 0 if it is as long as the rest */
	bool unpaced;		   /* never sleep: the samples have a clock of their own */
	bool sample_at_stop;	   /* a request to stop gets a last, short interval */
	/* NULL, or a command. While it has a pid, requests to stop are passed on to it, and its end
	 * ends the run with a last sample. */
	const struct workload *workload;
};

struct sampler;

/* It borrows `pace`, which may be filled in until the first sample. */
struct sampler *sampler_new(const struct sampler_pace *pace);
/* Stops the collectors, the last one first. `sampler` may be NULL. */
void sampler_free(struct sampler *sampler);

/* Starts a collector and borrows it. Collectors fill a sample in the order of their adding. If one
 * fails to start, the sampler is as it was, and another can be tried. */
bool sampler_add(struct sampler *sampler, struct collector *collector, struct error *error);

enum sampler_wake {
	SAMPLER_DUE, /* call sampler_take */
	SAMPLER_ENDED,
	SAMPLER_FAILED,
};

/* Sleeps until the next sample is due. The first is due at once. */
enum sampler_wake sampler_wait(struct sampler *sampler, struct error *error);
/* Takes a sample now. Its step is STEP_FIRST, STEP_INTERVAL, STEP_RESTART or STEP_FAILED. */
struct step sampler_take(struct sampler *sampler, struct error *error);
/* Both, for a caller with nothing to do in between. STEP_END once the run is over. */
struct step sampler_next(struct sampler *sampler, struct error *error);

/* Borrows an earlier run's sample, so that the first need not look again at what has not changed.
 */
void sampler_recall(struct sampler *sampler, const struct snapshot *earlier);
/* Makes the next sample a first one, due at once. A collector's `tend` may call it. */
void sampler_restart(struct sampler *sampler);
