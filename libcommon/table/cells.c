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

/* Its text is a copy, since a getter's may last only until the next call. */
static struct cell cell_of(const struct table *table, const struct column *column, const void *row)
{
	if (column->type == COLUMN_TIME)
		return cell_number(table->end_ns == GAP ? NAN : (double)table->end_ns / NS_PER_MS);
	if (column->type != COLUMN_TEXT)
		return cell_number(format_get_number(table, column, row));

	const char *text = column->get(row, column->arg).text;

	return cell_text(text ? mem_string(text) : NULL);
}

void format_cells_row(struct table *table, const void *row)
{
	struct cell *cells = mem_alloc(table->columns.count, sizeof(*cells));

	table->scratch.length = 0;
	put_key(table, row, &table->scratch);
	for (size_t i = 0; i < table->columns.count; i++)
		cells[i] = cell_of(table, &table->columns.items[i], row);
	table->take_cells(table->context, &(struct table_cells){ .key = buf_string(&table->scratch),
								 .cells = cells });
	for (size_t i = 0; i < table->columns.count; i++)
		free((char *)cells[i].text);
	free(cells);
}
