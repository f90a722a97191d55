/* Pictures that stand alone: SVG, bare or in a page of HTML, in light and dark, with nothing to
 * fetch. Each function appends to `out`, and escapes any text. */
#pragma once

#include "base/buf.h"
#include "base/error.h"

/* The classes f0, s0, f1, ... fill and stroke with so many colours, which stay apart for readers
 * with the common kinds of colour blindness. There are also grid, shade, dim, bold, big, middle and
 * end; and hot, for areas that only answer the pointer. */
#define SVG_COLORS 8

struct svg_page {
	bool html;
	const char *title;
	int width, height;
};

/* Sets `html` by the name of the file that the page is for. "-" is HTML. */
bool svg_page_for(struct svg_page *page, const char *path, struct error *error);
void svg_put_page(struct buf *out, const struct svg_page *page, const struct buf *body);

struct svg_box {
	double x, y, width, height;
};

/* `tip` shows when the pointer rests there; it may be NULL, and may have several lines. */
void svg_put_box(struct buf *out, struct svg_box box, const char *classes, const char *tip);
/* Text that would take more than `max_cells` is cut short; 0 is no limit. */
void svg_put_text(struct buf *out, double x, double y, const char *classes, const char *text,
		  size_t max_cells);
void svg_put_line(struct buf *out, double x1, double y1, double x2, double y2, const char *classes);
