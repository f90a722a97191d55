/* Between table.c and the formats. Private to this folder. */
#pragma once

#include "table/table.h"

/* Appends the bare value of a numeric or time column, or nothing and false for a gap. */
bool format_value(struct table *table, const struct column *column, const void *row,
		  struct buf *out);

void format_text_heading(struct table *table);
void format_text_row(struct table *table, const void *row);
void format_csv_heading(struct table *table);
void format_csv_row(struct table *table, const void *row);
void format_json_row(struct table *table, const void *row);
