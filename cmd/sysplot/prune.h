/* Fits the stacks of one slice of time into what a page can spare. Calls with fewer than some
 * number of samples become one, "[smaller calls]", below their caller; so every total that is left
 * is exact. */
#pragma once

#include "calls.h"

#define SMALLER_CALLS "[smaller calls]"

/* Replaces the sites of `page` with those of `slice`, and adds the stacks that they need. Returns
 * what that cost, in units of about two bytes of the page. It is more than `allowance` only if that
 * would not do for the calls that have `sure_share` of the samples. */
int64_t prune_into(struct calls *page, const struct calls *slice, int64_t allowance,
		   double sure_share);
