/* Incidents as the rows of a table. */
#pragma once

#include "base/clock.h"
#include "table/table.h"
#include "words/words.h"

/* Numbers are NaN and strings NULL where they do not apply. It borrows from its incident. */
struct incident_row {
	const struct incident *incident;
	const char *kind, *resource, *name, *verdict, *peak_unit, *culprit;
	double start_ms, end_ms, peak_ms, length_s, bad_s, peak, pid, goes_on;
	struct clock_words length;
	struct words words; /* for the caller to free */
};

/* `range` is the one in which it was found. */
struct incident_row incident_row_of(const struct incident *incident,
				    const struct thresholds *thresholds, const struct range *range);

extern const struct column incident_columns[];

#define INCIDENT_TEXT_COLUMNS "start,end,length,resource,name,verdict,peak,peak_unit,culprit"
#define INCIDENT_MACHINE_COLUMNS                                                                   \
	"start,end,resource,name,verdict,culprit,pid,kind,length_s,bad_s,goes_on,peak_time,peak,"  \
	"peak_unit,finding,culprits,next,cause,cgroup_name"
