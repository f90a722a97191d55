/* The merge of a long run of deltas. A merge takes time for every row that it holds, so where rows
 * come and go, as links and cgroups do on a container host, merging each interval into one total
 * would take time by the square. This sets ended rows aside in earlier parts, and joins parts of
 * like size. All zero is empty. */
#pragma once

#include "snapshot/delta.h"

struct delta_total {
	LIST(struct delta) parts; /* in the order of time */
};

/* As delta_merge. */
void delta_total_add(struct delta_total *total, const struct delta *later, uint64_t sections);
/* The merge of all, which is good until the next call; NULL if nothing was added. */
struct delta *delta_total_get(struct delta_total *total);
/* Frees its memory, and leaves it empty. */
void delta_total_clear(struct delta_total *total);

/* Takes the gauges of those sections from a merge of the same deltas that weighed them otherwise.
 * Where `total` lacks such a section, it takes all of it. */
void delta_copy_gauges(struct delta *total, const struct delta *from, uint64_t sections);
