/* Rows written as aligned text, CSV, JSON Lines or OpenMetrics; or handed over as cells. */
#pragma once

#include "base/output.h"
#include "table/column.h"

enum table_format {
	TABLE_TEXT,
	TABLE_CSV,
	TABLE_JSON,
	TABLE_OPENMETRICS,
	TABLE_CELLS, /* nothing is written: each row goes to the table's `take_cells` */
};

/* One row of a table of cells. It lasts for the call that is given it. */
struct table_cells {
	/* Says what the row is about, whichever columns are shown. So it finds the same row in the
	 * table of another interval. */
	const char *key;
	const struct cell *cells; /* one for each of the table's columns */
};

struct table_style {
	enum table_format format;
	bool no_header;
	bool color;
	const char *columns; /* the user's `a,b` or `+c`; NULL for the defaults */
	const char *tool;    /* in the names of metrics */
	bool timestamps;     /* on their samples */
	bool one_of_several; /* so a `+c` that the catalogue lacks may be meant for another */
};

/* Whether titles, blank lines and remarks may stand among the rows. */
static inline bool table_is_spacious(const struct table_style *style)
{
	return style->format == TABLE_TEXT && !style->no_header;
}

struct table {
	struct output *output;
	struct table_style style;
	const struct column *catalogue;
	LIST(struct column) columns; /* copies: the owner may adjust widths and headings */
	size_t rows, lines_since_heading;
	bool has_heading;

	/* Text may have it too, and then calls it after writing each row. */
	void (*take_cells)(void *context, const struct table_cells *row);
	void *context;
	bool keyless; /* that has no use for the rows' keys, which are then empty */

	int64_t start_ns, end_ns, interval_ns;
	const char *label;
	struct buf stamp; /* end_ns as it is written, made when first needed */
	struct buf scratch;
	LIST(struct cell) cells;
	struct metrics *metrics; /* the rows, which that format has to hold until the end */
};

/* A table without columns. It borrows `output`, which is NULL for TABLE_CELLS. */
void table_init(struct table *table, struct output *output, const struct table_style *style);
void table_free(struct table *table);

/* Takes the comma-separated `defaults` from the catalogue, or what the user chose instead. */
bool table_choose(struct table *table, const struct column *catalogue, const char *defaults,
		  struct error *error);
/* The table's copy of a column, or NULL if it is not shown. */
struct column *table_column(struct table *table, const char *name);
/* Makes a column, if it is shown, wide enough for the text, unless that is NULL or very long. */
void table_widen(struct table *table, const char *name, const char *text);
/* Makes each column of texts wide enough for those of the rows, but no wider than `widest`. */
void table_fit(struct table *table, const void *rows, size_t count, size_t row_bytes, int widest);
/* For a key that moves the order along: the catalogue's column that is shown to the left (-1) or
 * the right (1) of that one, or itself at the edge. If it is not shown, or NULL, it gives the
 * first. */
const struct column *table_neighbour(struct table *table, const struct column *column,
				     int direction);
struct needs table_needs(const struct table *table);

/* Sets what the time and interval columns show. In text, a label such as "Average:" stands in for
 * the time, and the heading carries the start. An end of GAP is a gap. */
void table_set_interval(struct table *table, int64_t start_ns, int64_t end_ns, int64_t interval_ns,
			const char *label);

/* Text gets a heading at every call, CSV at the first, JSON never. */
void table_heading(struct table *table);
void table_row(struct table *table, const void *row);
/* After the last row of a run that went well. */
bool table_finish(struct table *table, struct error *error);

/* What --list-columns prints: the catalogue itself, as a table. */
void table_list_columns(struct output *output, const struct table_style *style,
			const struct column *catalogue);
