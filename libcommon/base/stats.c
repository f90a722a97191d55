#include "base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/mem.h"

/* Above this many values the distribution of U is taken to be normal. */
#define EXACT_UP_TO 25

void moments_add(struct moments *moments, double value)
{
	if (isnan(value))
		return;

	double step = value - moments->mean;

	moments->mean += step / (double)++moments->count;
	moments->squares += step * (value - moments->mean);
}

double moments_mean(const struct moments *moments)
{
	return moments->count ? moments->mean : NAN;
}

double moments_deviation(const struct moments *moments)
{
	return moments->count > 1 ? sqrt(moments->squares / (double)(moments->count - 1)) : NAN;
}

double moments_deviation_pct(const struct moments *moments)
{
	double deviation = moments_deviation(moments);

	return deviation == 0 ? 0 : deviation / moments->mean * 100;
}

static int ascending(const void *a, const void *b)
{
	return COMPARE(*(const double *)a, *(const double *)b);
}

static double sort_for_median(double *values, size_t count)
{
	qsort(values, count, sizeof(*values), ascending);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double stats_median(const double *values, size_t count)
{
	double *copy = memcpy(mem_alloc(count, sizeof(*copy)), values, count * sizeof(*copy));
	double median = sort_for_median(copy, count);

	free(copy);
	return median;
}

/* The chance of each U for two samples of n, from the coefficients of the Gaussian binomial. */
static double *exact_chances(size_t n)
{
	size_t pairs = n * n;
	double *ways = mem_alloc(pairs + 1, sizeof(*ways)), all = 0;

	ways[0] = 1;
	for (size_t i = 1; i <= n; i++) {
		for (size_t u = pairs; u >= n + i; u--)
			ways[u] -= ways[u - n - i];
		for (size_t u = i; u <= pairs; u++)
			ways[u] += ways[u - i];
	}
	for (size_t u = 0; u <= pairs; u++)
		all += ways[u];
	for (size_t u = 0; u <= pairs; u++)
		ways[u] /= all;
	return ways;
}

/* The bell curve, with e^x as (1 + x/2^20)^(2^20), which spares every run the loading of libm. */
static double *normal_chances(size_t n)
{
	size_t pairs = n * n;
	double *chances = mem_alloc(pairs + 1, sizeof(*chances)), all = 0;
	double variance = (double)pairs * (double)(2 * n + 1) / 12;

	for (size_t u = 0; u <= pairs; u++) {
		double off = (double)u - (double)pairs / 2,
		       power = 1 + off * off / (2 * variance) / (1 << 20);

		for (int i = 0; i < 20; i++)
			power *= power;
		all += chances[u] = 1 / power;
	}
	for (size_t u = 0; u <= pairs; u++)
		chances[u] /= all;
	return chances;
}

struct shift stats_shift(const double *a, const double *b, size_t count, double confidence)
{
	size_t pairs = count * count, cut = 0;
	double *differences = mem_alloc(pairs, sizeof(*differences));
	double *chances = count <= EXACT_UP_TO ? exact_chances(count) : normal_chances(count);
	double tail = chances[0];

	for (size_t i = 0; i < pairs; i++)
		differences[i] = b[i / count] - a[i % count];
	while (cut + 1 < pairs / 2 && tail + chances[cut + 1] <= (1 - confidence) / 2)
		tail += chances[++cut];

	double estimate = sort_for_median(differences, pairs);
	struct shift shift = { .estimate = estimate,
			       .low = differences[cut],
			       .high = differences[pairs - 1 - cut],
			       .confidence = 1 - 2 * tail };

	free(differences);
	free(chances);
	return shift;
}
