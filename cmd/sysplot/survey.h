/* Some columns of one of the monitors' reports, as cells; so the page has the monitors' figures. */
#pragma once

#include "report/report.h"

struct survey {
	const struct report *report;
	const char *columns; /* names, with commas between */
	const void *options; /* the report's, which must not write to them */
};

typedef void cells_taker(void *context, const struct table_cells *row);

/* Makes the table for it, which the caller frees. A survey without a report is none. */
void survey_open(const struct survey *survey, struct table *table);
/* Hands over each row of a delta. */
void survey_take(const struct survey *survey, struct table *table, const struct delta *delta,
		 cells_taker *take, void *context);
