/* Amounts of memory. */
#pragma once

#include "snapshot/delta.h"

/* Figures that are worked out, numbered on from the fields of enum memory_field. */
enum {
	MEMORY_USED = SECTION_MAX_FIELDS, /* what is not available */
	MEMORY_CACHE,			  /* files and reclaimable slabs */
	MEMORY_SWAP_USED,
};

double memory_kib(const struct delta *delta, int figure);

/* In whole units, the fraction dropped. */
double memory_in_units(double kib, double units_per_kib);
