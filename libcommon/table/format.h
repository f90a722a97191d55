/* Between table.c and the formats. Private to this folder. */
#pragma once

#include "table/table.h"

double format_get_number(const struct table *table, const struct column *column, const void *row);
void format_number(const struct table *table, const struct column *column, double value,
		   struct buf *out);
/* Appends the bare value of a numeric or time column, or nothing and false for a gap. */
bool format_value(struct table *table, const struct column *column, const void *row,
		  struct buf *out);

void format_text_heading(struct table *table);
void format_text_row(struct table *table, const void *row);
void format_csv_heading(struct table *table);
void format_csv_row(struct table *table, const void *row);
void format_json_row(struct table *table, const void *row);
void format_cells_row(struct table *table, const void *row);
void format_metrics_row(struct table *table, const void *row);
bool format_metrics_finish(struct table *table, struct error *error);
void format_metrics_free(struct metrics *metrics);
