/* Rows handed over as values, for a caller that draws or compares them itself. */
#include "table/format.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/escape.h"
#include "base/scan.h"

/* Escaping leaves no tab within a part. */
static void put_key(const struct table *table, const void *row, struct buf *key)
{
	for (const struct column *column = table->catalogue; column->name; column++) {
		if (!(column->flags & COLUMN_IDENTITY))
			continue;

		struct cell cell = column->get(row, column->arg);

		if (cell.text)
			escape_text(key, cell.text);
		else if (isfinite(cell.number))
			buf_fixed(key, cell.number, 0);
		buf_putc(key, '\t');
	}
}

static struct cell cell_of(const struct table *table, const struct column *column, const void *row)
{
	if (column->type == COLUMN_TIME)
		return cell_number(table->end_ns == GAP ? NAN : (double)table->end_ns / NS_PER_MS);
	return column->get ? column->get(row, column->arg)
			   : cell_number(format_get_number(table, column, row));
}

/* Texts are copied, since a getter's may last only until the next call. They follow the key. */
void format_cells_row(struct table *table, const void *row)
{
	struct buf *texts = &table->scratch;

	texts->length = table->cells.count = 0;
	if (!table->keyless)
		put_key(table, row, texts);
	buf_putc(texts, '\0');
	LIST_EACH(column, &table->columns) {
		struct cell cell = *LIST_ADD(&table->cells) = cell_of(table, column, row);

		if (cell.text)
			buf_add(texts, cell.text, strlen(cell.text) + 1);
	}

	const char *text = texts->data;

	LIST_EACH(cell, &table->cells)
		if (cell->text)
			cell->text = text += strlen(text) + 1;
	table->take_cells(table->context,
			  &(struct table_cells){ .key = texts->data, .cells = table->cells.items });
}
