#include "snapshot/histogram.h"

#include <math.h>
#include <stdlib.h>

#include "base/mem.h"
#include "snapshot/bucket.h"

struct histogram *histogram_hold(struct histogram *histogram)
{
	if (histogram)
		histogram->holders++;
	return histogram;
}

void histogram_release(struct histogram *histogram)
{
	if (histogram && --histogram->holders == 0)
		free(histogram);
}

/* Trades a hold on `old` for a histogram that nobody else holds, with room for one more bin. */
static struct histogram *make_writable(struct histogram *old)
{
	if (old && old->holders == 1 && old->bin_count < old->capacity)
		return old;

	unsigned bin_count = old ? old->bin_count : 0, capacity = bin_count + bin_count / 2 + 2;
	struct histogram *copy = mem_alloc(1, sizeof(*copy) + capacity * sizeof(*copy->bins));

	*copy = (struct histogram){ .holders = 1, .bin_count = bin_count, .capacity = capacity };
	if (old)
		memcpy(copy->bins, old->bins, bin_count * sizeof(*copy->bins));
	histogram_release(old);
	return copy;
}

/* Where the bucket's bin is, or belongs. */
static unsigned position_of(const struct histogram *histogram, unsigned bucket)
{
	unsigned low = 0, high = histogram->bin_count;

	while (low < high) {
		unsigned middle = (low + high) / 2;

		if (histogram->bins[middle].bucket < bucket)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void histogram_record(struct histogram **histogram, unsigned bucket, uint64_t count)
{
	if (!count)
		return;

	struct histogram *own = *histogram = make_writable(*histogram);
	unsigned at = position_of(own, bucket);
	struct histogram_bin *bin = &own->bins[at];

	if (at == own->bin_count || bin->bucket != bucket) {
		memmove(bin + 1, bin, (own->bin_count++ - at) * sizeof(*bin));
		*bin = (struct histogram_bin){ .bucket = bucket };
	}
	bin->count += count;
}

void histogram_merge(struct histogram **histogram, struct histogram *more)
{
	/* The hold also keeps `more` in place if it is *histogram itself. */
	histogram_hold(more);
	if (!*histogram) {
		*histogram = more;
		return;
	}
	HISTOGRAM_EACH(bin, more)
		histogram_record(histogram, bin->bucket, bin->count);
	histogram_release(more);
}

static uint64_t count_in(const struct histogram *histogram, unsigned bucket)
{
	if (!histogram)
		return 0;

	unsigned at = position_of(histogram, bucket);

	if (at == histogram->bin_count || histogram->bins[at].bucket != bucket)
		return 0;
	return histogram->bins[at].count;
}

struct histogram *histogram_since(const struct histogram *before, const struct histogram *now)
{
	struct histogram *change = NULL;

	if (before == now)
		return NULL;
	HISTOGRAM_EACH(bin, before)
		if (count_in(now, bin->bucket) < bin->count)
			return NULL;
	HISTOGRAM_EACH(bin, now)
		histogram_record(&change, bin->bucket, bin->count - count_in(before, bin->bucket));
	return change;
}

uint64_t histogram_total(const struct histogram *histogram)
{
	uint64_t total = 0;

	HISTOGRAM_EACH(bin, histogram)
		total += bin->count;
	return total;
}

double histogram_quantile(const struct histogram *histogram, double share)
{
	double wanted = (double)histogram_total(histogram) * share, seen = 0;

	HISTOGRAM_EACH(bin, histogram) {
		seen += (double)bin->count;
		if (seen < wanted)
			continue;
		if (bin->bucket == BUCKET_COUNT - 1)
			return INFINITY;
		return (double)(bucket_floor(bin->bucket) + bucket_floor(bin->bucket + 1)) / 2;
	}
	return NAN;
}
