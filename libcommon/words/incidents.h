/* Incidents as the rows of a table. */
#pragma once

#include "base/clock.h"
#include "report/report.h"
#include "words/words.h"

/* Numbers are NaN and strings NULL where they do not apply. It borrows from its incident. */
struct incident_row {
	const struct incident *incident;
	const char *kind, *resource, *name, *verdict, *peak_unit, *culprit;
	double start_ms, end_ms, peak_ms, length_s, bad_s, peak, pid, goes_on;
	struct clock_words length;
	struct words words; /* for the caller to free */
};

/* `range` is the one in which it was found, or NULL for a row without words. */
struct incident_row incident_row_of(const struct incident *incident,
				    const struct thresholds *thresholds, const struct range *range);

/* The options of the report, whose rows have no words: those take a look at the profiles. */
struct incident_view {
	const incident_list *list;
	const struct thresholds *thresholds;
};

extern const struct report incident_report;
