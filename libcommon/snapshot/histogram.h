/* How many values fell in each bucket of bucket.h. Only the buckets in use take memory, and NULL is
 * the empty histogram, which every function accepts.
 *
 * A histogram is shared by counting its holders, as a text is, so it passes through snapshots and
 * deltas without being copied. A function that changes one copies it first if it is shared. Its
 * bins are all there is to it: recording them again, from a file for instance, restores it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct histogram_bin {
	unsigned bucket;
	uint64_t count; /* never 0 */
};

struct histogram {
	unsigned holders;
	unsigned bin_count, capacity;
	struct histogram_bin bins[]; /* in the order of their buckets */
};

#define HISTOGRAM_EACH(bin, histogram)                                                             \
	for (const struct histogram_bin *(bin) = (histogram) ? (histogram)->bins : NULL;           \
	     (bin) && (bin) < (histogram)->bins + (histogram)->bin_count; (bin)++)

struct histogram *histogram_hold(struct histogram *histogram);
void histogram_release(struct histogram *histogram);

/* These add to *histogram, which the caller holds, and may move it. */
void histogram_record(struct histogram **histogram, unsigned bucket, uint64_t count);
void histogram_merge(struct histogram **histogram, struct histogram *more);

/* What `now` has counted since it was `before`; the caller holds the result. If a bucket has
 * fallen, counting began again at an unknown time, and the result is empty. */
struct histogram *histogram_since(const struct histogram *before, const struct histogram *now);

uint64_t histogram_total(const struct histogram *histogram);
/* The middle of the bucket up to which `share` (0 to 1) of the values lie. NaN if there are none,
 * and infinity in the last bucket, which has no top. */
double histogram_quantile(const struct histogram *histogram, double share);
