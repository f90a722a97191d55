/* What happened between two snapshots, or over many such intervals merged. Counters, ticks and
 * histograms hold their change, gauges their mean over time, maxima the greatest, and keys and
 * labels their latest value.
 *
 * Figures are doubles, and a gap is NaN, so that it carries through arithmetic. */
#pragma once

#include <math.h>

#include "snapshot/fold.h"
#include "snapshot/snapshot.h"

/* A merge keeps between this many ended rows of a capped section and twice as many. */
#define DELTA_ENDED_ROWS ((size_t)4096)

struct delta {
	struct host host;
	int64_t start_wall_ns;
	struct moment end;
	int64_t covered_ns;	 /* without holes and restarts */
	int64_t last_covered_ns; /* by the interval before, whose false rises this one may retract
				  */
	size_t intervals;	 /* how many were merged; 0 if it is empty */
	bool since_boot;
	size_t folded[SECTION_COUNT]; /* the rows that went into each (others) row */
	struct section sections[SECTION_COUNT];
};

void delta_init(struct delta *delta);
void delta_free(struct delta *delta);
void delta_clear(struct delta *delta);

/* `before` is NULL for the time since boot; otherwise it is earlier in the same boot. The rows are
 * those of `now`; each type's `new_rows` says what becomes of one that `before` lacks. A change
 * that cannot be true is a gap. If `delta` holds the interval just before, that helps to tell. */
void delta_between(struct delta *delta, const struct snapshot *before, const struct snapshot *now);

/* relations.c: the last step of that, which works out what takes more than one row or field. */
void delta_relate(struct delta *delta, const struct snapshot *before, const struct snapshot *now);

/* Adds a later delta's sections, those in the NEED mask, to `total`. What the later one
 * has shown to be false is taken out again. */
void delta_merge(struct delta *total, const struct delta *later, uint64_t sections);
/* Whether there is any such. */
bool delta_retracts(const struct delta *delta);

/* Two readings of one section. */
struct section_pair {
	const struct section *before; /* NULL to count from zero */
	const struct section *now;
	int64_t before_ticks; /* since boot */
	double seconds;
	int64_t ticks_per_s;
	bool follows; /* the change that is to be overwritten is that of the interval before */
};

/* The same two steps for one section, of any type. The merge takes the time that each side covers,
 * and returns how many rows it folded into (others). */
void delta_section_between(struct section *change, const struct section_pair *pair);
size_t delta_section_merge(struct section *total, int64_t total_ns, const struct section *later,
			   int64_t later_ns);

/* Folds a row into a row of `sums`, a section of the same type, and adds its gauges too, each for
 * the part of the time that the row was there. */
void delta_add_row(struct section *sums, size_t sum, const struct delta *delta,
		   const struct section *section, size_t row);

/* These take a section of a delta. A row that does not exist gives a gap. */
static inline double delta_value(const struct section *section, size_t row, int field)
{
	if (section_get(section, row, field) == GAP)
		return NAN;

	union value value = section->slots[field][row];

	return section->type->fields[field].kind == FIELD_GAUGE ? value.real : (double)value.number;
}

/* Of a gauge that is `followed`: the most that it was at the end of an interval, and by how much it
 * grew in all. One that shrank has a negative growth. */
double delta_peak(const struct section *section, size_t row, int field);
double delta_growth(const struct delta *delta, const struct section *section, size_t row,
		    int field);
/* Per second, over the time for which it was known. See `idle_when_absent`. */
double delta_rate(const struct delta *delta, const struct section *section, size_t row, int field);
/* The part of the delta's time in which the row was there. */
int64_t delta_present_ns(const struct delta *delta, const struct section *section, size_t row);
/* A counter's change, with its mean rate standing in for the time in which it was unknown. */
double delta_estimate(const struct delta *delta, const struct section *section, size_t row,
		      int field);
/* Whether the field changed, or became known, in any interval. */
bool delta_moved(const struct section *section, size_t row, int field);
/* The same for any of its gauges and labels that are numbers. */
bool delta_any_moved(const struct section *section, size_t row);
/* Whether its counters are gaps because it never had an earlier row to be paired with. */
bool delta_unpaired(const struct section *section, size_t row);

/* Whether it was no longer there in the last of the merged intervals. */
bool delta_has_ended(const struct section *section, size_t row);

/* For sections of one row. */
static inline double delta_system_value(const struct delta *delta, enum section_id id, int field)
{
	return delta_value(&delta->sections[id], 0, field);
}

static inline double delta_system_rate(const struct delta *delta, enum section_id id, int field)
{
	return delta_rate(delta, &delta->sections[id], 0, field);
}
