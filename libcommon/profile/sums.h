/* Samples added up by event, stack and a number of the caller's choice. All zero is empty. */
#pragma once

#include "profile/profile.h"

struct sum {
	uint32_t event, context, stack;
	uint32_t next; /* with the same stack, plus 1 */
	uint64_t samples, period;
};

struct sums {
	LIST(struct sum) list;
	LIST(uint32_t) first;  /* by stack, plus 1 */
	struct intern crowded; /* for stacks with many contexts */
	LIST(uint32_t) crowded_sums;
};

void sums_add(struct sums *sums, const struct sample *sample, uint32_t context);
void sums_free(struct sums *sums);
