/* The interrupts of a delta, by CPU and by source. Private to this folder. */
#pragma once

#include "snapshot/delta.h"

struct irq_source {
	const struct text *name;
	int64_t line;
	size_t place; /* in the order of the kernel's file */
	char *heading;
};

struct matrix {
	const struct delta *delta;
	const struct section *section;
	LIST(struct irq_source) sources; /* by name */
	size_t *order;			 /* for each place, its source */
	double *rates;			 /* of one CPU, by place */
};

struct matrix matrix_of(const struct delta *delta, enum section_id section);
void matrix_free(struct matrix *matrix);
/* Fills in the rates of that CPU; false if it has none. */
bool matrix_load(struct matrix *matrix, int64_t cpu);
const char *matrix_name_at(const struct matrix *matrix, size_t place);
