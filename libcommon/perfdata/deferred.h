/* A kernel may unwind the user's stack only when the task returns to it. The sample's chain then
 * ends in a cookie, and a later record has that cookie and the rest. All zero is empty. */
#pragma once

#include "perfdata/perfdata.h"

#define RECORD_CALLCHAIN_DEFERRED 22
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define DEFERRED_BUCKET_BITS 10
#define DEFERRED_BUCKETS (1 << DEFERRED_BUCKET_BITS)

struct deferred_sample {
	uint64_t cookie;
	struct record record;
	struct buf bytes; /* of its body */
};

struct deferred {
	LIST(struct deferred_sample) buckets[DEFERRED_BUCKETS];
};

/* `callers` are user addresses, and empty if they never came. False to stop. */
typedef bool deferred_visitor(void *context, const struct record *sample, struct cursor callers);

/* True if the sample waits for callers, and was kept. */
bool deferred_keep(struct deferred *deferred, const struct record *sample, struct cursor chain);
/* Passes on the samples that this record completes. */
bool deferred_complete(struct deferred *deferred, const struct record *record,
		       deferred_visitor *visit, void *context);
/* Passes on the rest, and frees it. */
void deferred_finish(struct deferred *deferred, deferred_visitor *visit, void *context);
