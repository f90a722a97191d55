#include "histogram.h"

#include <math.h>

#include "kernel/shared.h"

void histogram_add(histogram *bins, unsigned bucket, uint64_t count)
{
	size_t low = 0, high = bins->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (bins->items[middle].bucket < bucket)
			low = middle + 1;
		else
			high = middle;
	}
	if (low == bins->count || bins->items[low].bucket != bucket) {
		for (struct bin *last = LIST_ADD(bins); last > bins->items + low; last--)
			last[0] = last[-1];
		bins->items[low] = (struct bin){ bucket };
	}
	bins->items[low].count += count;
}

double histogram_floor_ns(unsigned bucket)
{
	if (bucket < 8)
		return ldexp(bucket, BUCKET_UNIT_BITS);
	return ldexp(8 + bucket % 8, BUCKET_UNIT_BITS + (int)bucket / 8 - 1);
}

double histogram_quantile_ns(const histogram *bins, double share)
{
	double all = 0, seen = 0;

	LIST_EACH(bin, bins)
		all += (double)bin->count;
	LIST_EACH(bin, bins) {
		seen += (double)bin->count;
		if (seen < all * share)
			continue;
		/* The last has no top, so the maximum has to stand in. */
		if (bin->bucket == BUCKET_COUNT - 1)
			return INFINITY;
		return (histogram_floor_ns(bin->bucket) + histogram_floor_ns(bin->bucket + 1)) / 2;
	}
	return NAN;
}
