/* Aligned text. A value too wide for its column pushes its neighbours along, always with a space
 * between, and the line returns to the grid as soon as later padding allows. */
#include "table/format.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define PLAIN "\033[0m"
#define WIDEST_FITTED 40

struct line {
	long written; /* cells used so far */
	long grid;    /* where the next column should start */
};

/* Writes table->scratch in its column. */
static void place(struct table *table, struct line *line, const struct column *column,
		  const char *color)
{
	struct buf *out = &table->output->buf;
	size_t length = table->scratch.length;
	const char *text = buf_string(&table->scratch);
	long width = (long)escape_width(text, length);
	long margin = 0;

	if (line->grid)
		margin = column->flags & COLUMN_LEFT ? 2 : 1;
	line->grid += margin;

	long start = column->flags & COLUMN_LEFT ? line->grid : line->grid + column->width - width;

	start = MAX(start, line->written + margin);
	line->grid += MAX(column->width, 1);
	if (!length)
		return;
	buf_repeat(out, ' ', start - line->written);
	line->written = start + width;
	if (color && table->style.color)
		buf_printf(out, "%s%s" PLAIN, color, text);
	else
		buf_add(out, text, length);
}

void table_widen(struct table *table, const char *name, const char *text)
{
	struct column *column = table_column(table, name);
	int width = text ? (int)strnlen(text, WIDEST_FITTED + 1) : 0;

	if (column && width > column->width && width <= WIDEST_FITTED)
		column->width = width;
}

void table_fit(struct table *table, const void *rows, size_t count, size_t row_bytes, int widest)
{
	LIST_EACH(column, &table->columns) {
		for (size_t i = 0; column->type == COLUMN_TEXT && i < count; i++) {
			const char *text =
				column->get((const char *)rows + i * row_bytes, column->arg).text;

			if (text)
				column->width =
					MAX(column->width, (int)strnlen(text, (size_t)widest));
		}
	}
}

static bool same_group(const struct column *a, const struct column *b)
{
	return a->group && b->group && strcmp(a->group, b->group) == 0;
}

/* procs -----------memory---------- ---swap-- */
static void put_groups(struct table *table)
{
	const struct column *column = table->columns.items, *end = column + table->columns.count;
	struct line line = { 0 };

	for (; column < end; column++) {
		struct column span = *column;

		for (; column + 1 < end && same_group(column, column + 1); column++)
			span.width += 1 + column[1].width;
		table->scratch.length = 0;
		if (span.group) {
			long dashes = span.width - (long)strlen(span.group);

			buf_repeat(&table->scratch, '-', dashes - dashes / 2);
			buf_puts(&table->scratch, span.group);
			buf_repeat(&table->scratch, '-', dashes / 2);
		}
		place(table, &line, &span, BOLD);
	}
	if (line.written)
		buf_putc(&table->output->buf, '\n');
}

void format_text_heading(struct table *table)
{
	struct line line = { 0 };

	put_groups(table);
	LIST_EACH(column, &table->columns) {
		table->scratch.length = 0;
		if (column->heading)
			escape_text(&table->scratch, column->heading);
		else if (table->label)
			buf_puts(&table->scratch, table->label);
		else
			clock_put_local(&table->scratch, table->start_ns,
					column->flags & COLUMN_DATED ? "%F %T" : "%T");
		place(table, &line, column, BOLD);
	}
	buf_putc(&table->output->buf, '\n');
}

static bool put_value(struct table *table, const struct column *column, const void *row)
{
	if (column->type != COLUMN_TEXT)
		return format_value(table, column, row, &table->scratch);

	const char *text = column->get(row, column->arg).text;

	if (text)
		escape_text(&table->scratch, text);
	return text && text[0];
}

/* Zeros and gaps recede, so that what happened stands out. */
static const char *color_of(struct table *table, const struct column *column)
{
	if (!table->style.color || column->type == COLUMN_TEXT || column->flags & COLUMN_IDENTITY)
		return NULL;
	return strspn(buf_string(&table->scratch), "-0.") == table->scratch.length ? DIM : NULL;
}

void format_text_row(struct table *table, const void *row)
{
	struct line line = { 0 };

	LIST_EACH(column, &table->columns) {
		table->scratch.length = 0;
		if (!put_value(table, column, row))
			buf_putc(&table->scratch, '-');
		place(table, &line, column, color_of(table, column));
	}
	buf_putc(&table->output->buf, '\n');
}
