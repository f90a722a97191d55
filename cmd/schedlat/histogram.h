/* The distribution of waits, in the buckets of kernel/shared.h. Most tasks use few, so only those
 * are kept. All zero is empty; free(items) ends it. */
#pragma once

#include <stdint.h>

#include "base/mem.h"

struct bin {
	unsigned bucket;
	uint64_t count;
};

typedef LIST(struct bin) histogram;

void histogram_add(histogram *bins, unsigned bucket, uint64_t count);
/* The least wait that a bucket holds. */
double histogram_floor_ns(unsigned bucket);
/* The middle of the bucket up to which that share of the waits lie; NaN if there are none. */
double histogram_quantile_ns(const histogram *bins, double share);
