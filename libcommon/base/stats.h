/* Statistics of repeated measurements. */
#pragma once

#include <stddef.h>

/* A running mean and deviation. All zero has no values. */
struct moments {
	size_t count;
	double mean, squares;
};

/* NaN is left out. */
void moments_add(struct moments *moments, double value);
/* These are NaN where there are too few values. The deviation is the sample's. */
double moments_mean(const struct moments *moments);
double moments_deviation(const struct moments *moments);
double moments_deviation_pct(const struct moments *moments);

double stats_median(const double *values, size_t count);

struct shift {
	double estimate, low, high;
	double confidence; /* of the interval: what was asked for, unless there are too few values
			    */
};

/* How far `b` lies above `a`, each of `count` values: the Hodges-Lehmann estimate with the
 * Mann-Whitney interval. It assumes no distribution, and a few outliers do not move it. */
struct shift stats_shift(const double *a, const double *b, size_t count, double confidence);
