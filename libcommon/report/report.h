/* A report is one table that can be made of any delta: its columns, which of them are shown unless
 * the user chooses, and how its rows are found. It keeps no state and does not know where the delta
 * came from, so any tool can show any mix of reports. */
#pragma once

#include "snapshot/delta.h"
#include "table/sort.h"
#include "table/table.h"

struct report;

struct report_input {
	const struct report *report;
	const struct delta *delta;
	bool average;		       /* the delta is that of a whole run */
	const struct row_order *order; /* never NULL; the reports of named things follow it */
	void *options;		       /* of the type that the report's declaration names */
};

/* Calls table_row for each row. */
typedef void report_rows(struct table *table, const struct report_input *input);

struct report {
	const char *name;
	const struct column *columns;
	const char *text_defaults, *machine_defaults; /* names of columns, with commas between */
	report_rows *rows;
	enum section_id section; /* without which it has nothing to show */
	struct needs needs;	 /* what else its rows need, whichever columns are shown */
	/* Where a tool has another report with that column: the name that this one's has as a
	 * metric. */
	const char *shared_column, *own_metric;
	bool one_row;	  /* for each delta */
	bool own_heading; /* its columns depend on the delta, so `rows` writes the heading */
};

/* Writes an array of rows, each of that size, in the input's order and up to its limit. */
void report_put_in_order(struct table *table, const struct report_input *input, void *rows,
			 size_t count, size_t size);

/* One row, for the columns of figure/system.h. */
report_rows report_system_row;

/* The options of a report that has a row for each disk, link or cgroup. */
struct item;
struct item_filter {
	bool (*passes)(void *context, const struct item *item);
	void *context;
	int order_field; /* a label that orders the rows, in place of their names; or 0 */
};

/* `filter` may be NULL. */
bool item_filter_passes(const struct item_filter *filter, const struct item *item);

/* A `struct item` for each row of the report's section that passes the filter, if there is one. */
report_rows report_item_rows;
