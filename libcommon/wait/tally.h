/* Adding up an interval's waits in bounded memory, as the rows of SECTION_WAIT. */
#pragma once

#include "snapshot/aggregation.h"
#include "wait/source.h"

struct tally {
	struct aggregation sums;
	struct section entry;
	size_t limit, blurs_at; /* with that many rows, the lightest lose their objects and ids */
	bool has_lengths, has_blurred, has_told;
};

void tally_init(struct tally *tally, const struct wait_request *request);
void tally_free(struct tally *tally);
void tally_add(struct tally *tally, const struct wait_entry *entry);
/* Moves all to the sample, and starts anew. */
void tally_hand_over(struct tally *tally, struct snapshot *snapshot);
