/* One row of a delta's section, such as a disk or a task, and the columns that any of them can
 * have. */
#pragma once

#include "figure/known.h"
#include "snapshot/delta.h"
#include "table/column.h"

/* What such a table's row is. */
struct item {
	const struct delta *delta;
	const struct section *section;
	size_t row;
};

#define ITEM_EACH(name, of_delta, section_id)                                                      \
	for (struct item name = { .delta = (of_delta),                                             \
				  .section = &(of_delta)->sections[section_id] };                  \
	     (name).row < (name).section->rows; (name).row++)

static inline double item_value(const struct item *item, int field)
{
	return delta_value(item->section, item->row, field);
}

/* Of a key or a label; GAP if it is unknown. */
static inline int64_t item_integer(const struct item *item, int field)
{
	return section_get(item->section, item->row, field);
}

static inline double item_rate(const struct item *item, int field)
{
	return delta_rate(item->delta, item->section, item->row, field);
}

/* For a counter that is a gap in the intervals in which it had nothing to count. */
static inline double item_spread_rate(const struct item *item, int field)
{
	return item_value(item, field) / ((double)item->delta->covered_ns / 1e9);
}

/* The share of the delta's time in which it was there: its weight in a sum of rates. */
static inline double item_presence(const struct item *item)
{
	return (double)delta_present_ns(item->delta, item->section, item->row) /
	       (double)item->delta->covered_ns;
}

static inline double item_growth(const struct item *item, int field)
{
	return delta_growth(item->delta, item->section, item->row, field);
}

static inline struct item item_at(const struct delta *delta, enum section_id id, size_t row)
{
	return (struct item){ .delta = delta, .section = &delta->sections[id], .row = row };
}

static inline const char *item_string(const struct item *item, int field)
{
	return section_string(item->section, item->row, field);
}

/* Whether any of its counters rose. */
bool item_is_active(const struct item *item);

/* The argument is a field. */
column_getter item_get_string, item_get_value, item_get_rate, item_get_kib_rate, item_get_time_pct,
	item_get_peak, item_get_growth, item_get_cgroup_name;

/* The share of the time that a counter of microseconds grew, up to 100. */
double item_time_pct(const struct item *item, int field);
