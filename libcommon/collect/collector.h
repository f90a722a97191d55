/* A collector is one way of getting figures into snapshots: /proc, netlink, a BPF probe. A command
 * registers those that it wants with its sampler, so that a binary links only its own. */
#pragma once

#include <poll.h>

#include "base/error.h"
#include "snapshot/snapshot.h"

/* In rising order of urgency: of several collectors' answers, the sampler follows the highest. */
enum tend_outcome {
	TEND_GO_ON,
	TEND_LAST,   /* take one more sample now, then end the run */
	TEND_END,    /* end the run without another sample */
	TEND_FAILED, /* likewise, with an error */
};

struct sample_in_hand {
	const struct snapshot *before; /* NULL at the first sample */
	const struct snapshot *known; /* the same; or at the first, that of sampler_recall if any */
	struct snapshot *now;	      /* has what earlier collectors have filled in */
	bool last;		      /* the sampler knows that no other will follow */
};

/* Every function is optional, and is given `self`. */
struct collector {
	void *self;

	/* Opens what it reads. After a failure `stop` is not called. */
	bool (*start)(void *self, struct error *error);
	/* The work between samples, such as draining a queue before it overflows. It is called
	 * whenever the sampler wakes, so also before each sample but the first. */
	enum tend_outcome (*tend)(void *self, struct error *error);
	/* Adds its sections or fields to the sample. */
	bool (*fill)(void *self, const struct sample_in_hand *sample, struct error *error);
	void (*stop)(void *self);

	/* The sampler wakes this often, unless it is 0, and when one of `watched` is ready. The
	 * collector may change both at any time. */
	int64_t tend_ns;
	struct pollfd *watched;
	size_t watched_count;
};
