/* Arithmetic on figures that may be unknown, which is NaN. Of two, the one that is known stands for
 * both. */
#pragma once

#include <math.h>

static inline double known_or_zero(double figure)
{
	return isnan(figure) ? 0 : figure;
}

static inline double sum_known(double a, double b)
{
	return isnan(a) ? b : isnan(b) ? a : a + b;
}

static inline double greater_known(double a, double b)
{
	return isnan(a) || b > a ? b : a;
}

static inline double least_known(double a, double b)
{
	return isnan(a) || b < a ? b : a;
}

/* For a share of the time: a counter and the clock are not read at one instant. */
static inline double at_most_100(double pct)
{
	return pct > 100 ? 100 : pct;
}
