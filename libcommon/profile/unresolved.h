/* How much of a profile is in functions that have no names, and why; and how much has lost its
 * callers. */
#pragma once

#include "profile/profile.h"
#include "profile/sums.h"

#define UNRESOLVED_OBJECTS 3

struct unresolved {
	double pct; /* of the event */
	size_t count;
	struct unresolved_object {
		const char *name; /* good until a string is added to the profile */
		const char *cause;
		double pct;
	} objects[UNRESOLVED_OBJECTS]; /* those with the most, the greatest first */
};

struct unresolved profile_unresolved(const struct profile *profile, const struct sums *sums,
				     uint32_t event);
/* The share of the event that is in stacks under [truncated]. */
double profile_truncated_pct(const struct profile *profile, const struct sums *sums,
			     uint32_t event);
