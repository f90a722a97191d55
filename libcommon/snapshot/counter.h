/* What a counter's two readings say of the interval between them. Readings can be false: drivers
 * and hypervisors have bugs, files are caught half written, and devices are reset. Private to this
 * folder. */
#pragma once

#include "snapshot/section.h"

struct counter_readings {
	const struct field *field;
	int64_t before, now; /* 0 and now, for one that counts from zero */
	double seconds;	     /* between them */
	int64_t ticks_per_s;
	bool row_was_reset; /* another counter of its row, one of 64 bits, fell too */

	/* Of the interval before, or GAP: its change, and the level that the counter fell from. */
	int64_t last_change, fell_from;
	bool last_was_gap;
};

struct counter_change {
	int64_t change;	   /* GAP if it is unknown, or cannot be true */
	int64_t fell_from; /* for the next interval; or GAP */
	int64_t retracted; /* the last change, if that has proved false; or GAP */
};

/* Room for readings that are not taken at one instant, and for time that is booked late. */
static inline double counter_most_change(const struct field *field, double seconds,
					 int64_t ticks_per_s)
{
	double per_s = field->most_per_s > 0 ? field->most_per_s : 1e13;

	return per_s * (field->kind == FIELD_TICKS ? (double)ticks_per_s : 1) * (2 * seconds + 10);
}

struct counter_change counter_judge(const struct counter_readings *readings);
