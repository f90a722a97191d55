#include "table/table.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/scan.h"
#include "table/format.h"

struct cell column_get_number(const void *row, int offset)
{
	return cell_number(*(const double *)(const void *)((const char *)row + offset));
}

struct cell column_get_string(const void *row, int offset)
{
	return cell_text(*(const char *const *)(const void *)((const char *)row + offset));
}

void table_init(struct table *table, struct output *output, const struct table_style *style)
{
	*table = (struct table){ .output = output, .style = *style };
}

void table_free(struct table *table)
{
	free(table->columns.items);
	free(table->cells.items);
	buf_free(&table->stamp);
	buf_free(&table->scratch);
	format_metrics_free(table->metrics);
}

void table_set_interval(struct table *table, int64_t start_ns, int64_t end_ns, int64_t interval_ns,
			const char *label)
{
	table->start_ns = start_ns;
	table->end_ns = end_ns;
	table->interval_ns = interval_ns;
	table->label = label;
	table->stamp.length = 0;
}

static void put_time(struct table *table, const struct column *column, struct buf *out)
{
	struct buf *stamp = &table->stamp;

	if (!stamp->length) {
		if (table->style.format != TABLE_TEXT)
			clock_put_utc(stamp, table->end_ns);
		else if (table->label)
			buf_puts(stamp, table->label);
		else
			clock_put_local(stamp, table->end_ns,
					column->flags & COLUMN_DATED ? "%F %T" : "%T");
	}
	buf_add(out, stamp->data, stamp->length);
}

static int decimals_for(const struct table *table, const struct column *column, double value)
{
	bool text = table->style.format == TABLE_TEXT;

	if (column->type == COLUMN_INTEGER || (text && column->flags & COLUMN_WHOLE))
		return 0;
	if (column->type == COLUMN_LEVEL && ((text && !(column->flags & COLUMN_EXACT)) ||
					     fabs(value) > 1e15 || value == (double)(int64_t)value))
		return 0;
	return column->decimals ? column->decimals : 2;
}

void format_number(const struct table *table, const struct column *column, double value,
		   struct buf *out)
{
	if (column->type != COLUMN_MOMENT) {
		buf_fixed(out, value, decimals_for(table, column, value));
	} else if (table->style.format != TABLE_TEXT) {
		clock_put_utc(out, (int64_t)value * NS_PER_MS);
	} else {
		clock_put_local(out, (int64_t)value * NS_PER_MS,
				column->flags & COLUMN_DATED ? "%F %T" : "%T");
		if (column->flags & COLUMN_EXACT)
			buf_printf(out, ".%03d", (int)((int64_t)value % 1000));
	}
}

double format_get_number(const struct table *table, const struct column *column, const void *row)
{
	if (column->type == COLUMN_INTERVAL)
		return clock_seconds(table->interval_ns);
	return column->get(row, column->arg).number;
}

bool format_value(struct table *table, const struct column *column, const void *row,
		  struct buf *out)
{
	if (column->type == COLUMN_TIME) {
		if (table->end_ns != GAP)
			put_time(table, column, out);
		return table->end_ns != GAP;
	}

	double value = format_get_number(table, column, row);
	if (isfinite(value))
		format_number(table, column, value, out);
	return isfinite(value);
}

void table_heading(struct table *table)
{
	if (!table->style.no_header) {
		if (table->style.format == TABLE_TEXT)
			format_text_heading(table);
		else if (table->style.format == TABLE_CSV && !table->has_heading)
			format_csv_heading(table);
	}
	table->has_heading = true;
	table->lines_since_heading = 0;
}

void table_row(struct table *table, const void *row)
{
	switch (table->style.format) {
	case TABLE_TEXT:
		format_text_row(table, row);
		if (table->take_cells)
			format_cells_row(table, row);
		break;
	case TABLE_CSV:
		format_csv_row(table, row);
		break;
	case TABLE_JSON:
		format_json_row(table, row);
		break;
	case TABLE_OPENMETRICS:
		format_metrics_row(table, row);
		break;
	case TABLE_CELLS:
		format_cells_row(table, row);
		break;
	}
	table->rows++;
	table->lines_since_heading++;
	if (table->output)
		output_relieve(table->output);
}

bool table_finish(struct table *table, struct error *error)
{
	return table->style.format != TABLE_OPENMETRICS || format_metrics_finish(table, error);
}
