/* A line in sar's layout: each cell is a space and nine places, and a longer one pushes the rest.
 */
#include <sys/param.h>

#include "base/escape.h"
#include "base/strings.h"
#include "usar.h"

#define WIDTH 9
#define CPU_WIDTH 7
#define BLANKS "               " /* more than a cell needs: they are copied in one piece */

static void put_right(struct buf *out, const struct buf *text, long cells, int width)
{
	memcpy(buf_reserve(out, sizeof(BLANKS)), BLANKS, sizeof(BLANKS));
	out->length += 1 + MAX(width - cells, 0);
	buf_add(out, text->data, text->length);
}

static void put_text(const struct sheet *sheet, const struct column *column, const char *text,
		     struct buf *out)
{
	struct buf *escaped = &sheet->self->page.scratch;

	escaped->length = 0;
	escape_text(escaped, text && text[0] ? text : "-");
	put_right(out, escaped, (long)escape_width(escaped->data, escaped->length),
		  column->flags & COLUMN_LAST				     ? 0
		  : column->width < CPU_WIDTH && column->type == COLUMN_TEXT ? CPU_WIDTH
									     : WIDTH);
}

/* In bytes; 0 if it is no size. */
static double unit_of(const struct column *column)
{
	return string_starts_with(column->unit, "KiB") ? 1024
	       : strcmp(column->unit, "MiB") == 0      ? 1024 * 1024
						       : 0;
}

/* False if --human leaves it as it is. */
static bool put_human(const struct sheet *sheet, const struct column *column, double value,
		      struct buf *text)
{
	int decimals = MIN(sheet->self->decimals, 1);
	const char *unit = sheet->type->least_unit == 'B' ? "BkMGTPE" : "kMGTPE";

	if (strcmp(column->unit, "%") == 0) {
		unit = "%";
	} else if (sheet->type->least_unit && unit_of(column) > 0) {
		value *= unit_of(column) / (*unit == 'k' ? 1024 : 1);
		for (; value >= 1024 && unit[1]; unit++)
			value /= 1024;
	} else {
		return false;
	}
	buf_fixed(text, value, decimals);
	buf_putc(text, *unit);
	return true;
}

static void put_number(const struct sheet *sheet, const struct column *column, double value,
		       struct buf *out)
{
	struct usar *self = sheet->self;
	struct buf *text = &self->page.scratch;

	text->length = 0;
	if (!isfinite(value))
		buf_putc(text, '-');
	else if (!self->human || !put_human(sheet, column, value, text))
		buf_fixed(text, value,
			  column->type == COLUMN_LEVEL || column->type == COLUMN_INTEGER
				  ? 0
				  : self->decimals);
	put_right(out, text, (long)text->length, WIDTH);
}

void cells_put_stamp(const struct usar *self, const char *stamp, struct buf *out)
{
	buf_puts(out, stamp);
	buf_repeat(out, ' ', (self->monitor.dated ? 19 : 11) - (long)strlen(stamp));
}

/* Without `cells` it is the heading. Columns of any length come after the rest. */
static void put_line(const struct sheet *sheet, const char *stamp, const struct cell *cells,
		     struct buf *out)
{
	const struct table *table = &sheet->shown->table;
	bool any_last = false;

	for (size_t i = 0; i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];

		if (column->flags & COLUMN_LAST) {
			any_last = true;
		} else if (column->type == COLUMN_TIME) {
			buf_puts(out, i ? " " : "");
			cells_put_stamp(sheet->self, stamp, out);
		} else if (!cells || column->type == COLUMN_TEXT) {
			put_text(sheet, column, cells ? cells[i].text : column->heading, out);
		} else {
			put_number(sheet, column, cells[i].number, out);
		}
	}
	for (size_t i = 0; any_last && i < table->columns.count; i++) {
		const struct column *column = &table->columns.items[i];

		if (column->flags & COLUMN_LAST)
			put_text(sheet, column, cells ? cells[i].text : column->heading, out);
	}
}

void cells_put_heading(const struct sheet *sheet, const char *stamp, struct buf *out)
{
	bool color = sheet->shown->table.style.color;

	buf_puts(out, color ? "\033[1m" : "");
	put_line(sheet, stamp, NULL, out);
	buf_puts(out, color ? "\033[0m\n" : "\n");
}

void cells_put_row(const struct sheet *sheet, const char *stamp, const struct cell *cells,
		   struct buf *out)
{
	put_line(sheet, stamp, cells, out);
	buf_putc(out, '\n');
}
