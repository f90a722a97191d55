/* A profile that is one profile minus another, and so has negative weights. Samples of one stack
 * and thread cancel out, and what remains below zero goes to an event of its own, NAME_decrease.
 * Private to this folder. */
#pragma once

#include "profile/import.h"

/* All zero is empty. */
struct difference {
	struct intern keys;
	LIST(struct sample) sums;
};

/* The sample's count and period are in two's complement. */
void difference_add(struct difference *difference, const struct sample *sample);
/* Offers the sums, and frees them. */
void difference_finish(struct difference *difference, struct profile_import *import);
