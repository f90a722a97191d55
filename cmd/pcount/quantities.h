/* The figures that formulas give, and what each means. */
#pragma once

#include "results.h"

struct quantity {
	const char *name;
	const char *unit;   /* "%" for a fraction that is shown times 100; may be NULL */
	const char *parent; /* the share of the first level that it is a part of, or NULL */
	const char *advice; /* NULL unless it is a share of the pipeline */
};

/* In the order of the report. It ends with one that has no name. */
extern const struct quantity quantities[];

/* Gives advice to the largest share of each sheet and kind of core, or to the larger part of it. */
void quantities_advise(struct results *results);
