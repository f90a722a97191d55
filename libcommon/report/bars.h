/* The distribution of some waits' lengths, drawn by octaves or listed by buckets. */
#pragma once

#include "snapshot/histogram.h"
#include "table/table.h"

struct bucket_row {
	const char *subject, *kind;
	double from_ms, to_ms, waits;
};

#define COLUMNS_OF_BUCKETS                                                                         \
	COLUMN("from_ms", "from", 9, COLUMN_REAL, "ms", "the shortest wait in the bucket",         \
	       COLUMN_NUMBER(struct bucket_row, from_ms), .decimals = 6,                           \
	       .flags = COLUMN_IDENTITY),                                                          \
		COLUMN("to_ms", "to", 9, COLUMN_REAL, "ms", "where the next bucket starts",        \
		       COLUMN_NUMBER(struct bucket_row, to_ms), .decimals = 6,                     \
		       .flags = COLUMN_IDENTITY),                                                  \
		COLUMN("waits", "waits", 9, COLUMN_INTEGER, "",                                    \
		       "how many waits of that length ended",                                      \
		       COLUMN_NUMBER(struct bucket_row, waits))

/* A struct bucket_row for each bucket in use. */
void bars_write_rows(struct table *table, const char *subject, const char *kind,
		     const struct histogram *waits);
/* `waits` is not empty. `counted` is the heading of their numbers. */
void bars_draw(struct buf *out, const char *counted, const struct histogram *waits);
