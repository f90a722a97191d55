/* CSV and JSON Lines. */
#include "table/format.h"

#include "base/escape.h"

void format_csv_heading(struct table *table)
{
	struct buf *out = &table->output->buf;

	LIST_EACH(column, &table->columns) {
		if (column != table->columns.items)
			buf_putc(out, ',');
		buf_puts(out, column->name);
	}
	buf_putc(out, '\n');
}

void format_csv_row(struct table *table, const void *row)
{
	struct buf *out = &table->output->buf;
	size_t start = out->length;

	LIST_EACH(column, &table->columns) {
		if (column != table->columns.items)
			buf_putc(out, ',');
		if (column->type == COLUMN_TEXT) {
			const char *text = column->get(row, column->arg).text;

			escape_csv(out, text ? text : "");
		} else {
			format_value(table, column, row, out);
		}
	}
	/* Readers skip an empty line, where a lone gap is a row. */
	buf_puts(out, out->length == start ? "\"\"\n" : "\n");
}

static void put_json_value(struct table *table, const struct column *column, const void *row)
{
	struct buf *out = &table->output->buf;

	if (column->type == COLUMN_TEXT) {
		const char *text = column->get(row, column->arg).text;

		if (text)
			escape_json(out, text);
		else
			buf_puts(out, "null");
	} else if (column->type == COLUMN_TIME ||
		   (column->type == COLUMN_MOMENT &&
		    isfinite(column->get(row, column->arg).number))) {
		buf_putc(out, '"');
		format_value(table, column, row, out);
		buf_putc(out, '"');
	} else if (!format_value(table, column, row, out)) {
		buf_puts(out, "null");
	}
}

void format_json_row(struct table *table, const void *row)
{
	struct buf *out = &table->output->buf;

	LIST_EACH(column, &table->columns) {
		buf_puts(out, column == table->columns.items ? "{\"" : ",\"");
		buf_puts(out, column->name);
		buf_puts(out, "\":");
		put_json_value(table, column, row);
	}
	buf_puts(out, "}\n");
}
