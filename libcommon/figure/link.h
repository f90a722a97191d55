/* The figures of a network link. */
#pragma once

#include "figure/item.h"

/* The busier direction's share of its speed, or that of both if it is half duplex.
 * It is NaN where it is so far above 100 that the speed has to be wrong. */
double link_busy_pct(const struct item *link);
