/* What happens to any source's snapshots: each is paired with the last, and the deltas merged. */
#pragma once

#include "snapshot/delta.h"

struct fuzz_samples {
	struct snapshot before;
	struct delta delta, total;
	bool has_before;
};

static inline void fuzz_samples_init(struct fuzz_samples *samples)
{
	snapshot_init(&samples->before);
	delta_init(&samples->delta);
	delta_init(&samples->total);
	samples->has_before = false;
}

static inline void fuzz_samples_add(struct fuzz_samples *samples, const struct snapshot *now)
{
	bool pairs = samples->has_before && !snapshot_restarted(&samples->before, now) &&
		     now->at.steady_ns > samples->before.at.steady_ns;

	delta_between(&samples->delta, pairs ? &samples->before : NULL, now);
	if (pairs)
		delta_merge(&samples->total, &samples->delta, snapshot_collected(now));
	samples->before.host = now->host;
	samples->before.at = now->at;
	for (int id = 0; id < SECTION_COUNT; id++)
		section_copy(&samples->before.sections[id], &now->sections[id]);
	samples->has_before = true;
}

static inline void fuzz_samples_free(struct fuzz_samples *samples)
{
	snapshot_free(&samples->before);
	delta_free(&samples->delta);
	delta_free(&samples->total);
}
