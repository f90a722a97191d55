#include "draw/svg.h"

#include <stdlib.h>
#include <strings.h>

#include "base/escape.h"
#include "base/strings.h"

/* Okabe and Ito's palette, with a grey for its black. */
static const char *const colors[SVG_COLORS] = { "#0072b2", "#d55e00", "#009e73", "#cc79a7",
						"#e69f00", "#56b4e9", "#8c8c8c", "#c2b400" };

static const char style[] =
	"text{font:12px system-ui,sans-serif;fill:#1f2328}.dim{fill:#656d76}.paper{fill:#fff}"
	".bold,.big{font-weight:600}.big{font-size:18px}.middle{text-anchor:middle}"
	".end{text-anchor:end}.grid{stroke:#8884}.shade{fill:#8883}.ink{stroke:#1f2328}"
	".line{fill:none;stroke-width:1.2;stroke-linejoin:round}.dashed{stroke-dasharray:4 3}"
	".hot{fill:#888;fill-opacity:0}.hot:hover{fill-opacity:.25}"
	"@media(prefers-color-scheme:dark){text{fill:#e6edf3}.dim{fill:#9198a1}"
	".paper{fill:#0d1117}.ink{stroke:#e6edf3}}";

static const char page_style[] =
	":root{color-scheme:light dark}body{margin:0;background:#fff}"
	"svg{display:block;margin:auto;width:100%;max-width:1500px;height:auto}"
	"@media(prefers-color-scheme:dark){body{background:#0d1117}}";

bool svg_page_for(struct svg_page *page, const char *path, struct error *error)
{
	const char *dot = strrchr(basename(path), '.');

	page->html = !dot || strcasecmp(dot, ".html") == 0 || strcasecmp(dot, ".htm") == 0;
	return page->html || (dot && strcasecmp(dot, ".svg") == 0) ||
	       fail_usage(error, "bad output '%s': its name has to end in .html or .svg", path);
}

static void put_title(struct buf *out, const char *text)
{
	string_list lines = string_list_split(text, "\n");

	buf_puts(out, "<title>");
	LIST_EACH(line, &lines) {
		buf_puts(out, line == lines.items ? "" : "\n");
		escape_markup(out, *line);
	}
	buf_puts(out, "</title>");
	string_list_free(&lines);
}

void svg_put_page(struct buf *out, const struct svg_page *page, const struct buf *body)
{
	if (page->html) {
		buf_puts(out, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>"
			      "<meta name=\"viewport\" content=\"width=device-width\"/>");
		put_title(out, page->title);
		buf_printf(out, "<style>%s</style></head><body>\n", page_style);
	}
	buf_printf(out,
		   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
		   "viewBox=\"0 0 %d %d\">\n<style>%s",
		   page->width, page->height, page->width, page->height, style);
	for (int i = 0; i < SVG_COLORS; i++)
		buf_printf(out, ".f%d{fill:%s}.s%d{stroke:%s}", i, colors[i], i, colors[i]);
	buf_puts(out, "</style>\n");
	svg_put_box(
		out,
		(struct svg_box){ .x = 0, .y = 0, .width = page->width, .height = page->height },
		"paper", NULL);
	buf_add(out, body->data, body->length);
	buf_puts(out, page->html ? "</svg>\n</body></html>\n" : "</svg>\n");
}

void svg_put_box(struct buf *out, struct svg_box box, const char *classes, const char *tip)
{
	buf_printf(out, "<rect class=\"%s\" x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\">", classes,
		   box.x, box.y, box.width, box.height);
	if (tip)
		put_title(out, tip);
	buf_puts(out, "</rect>\n");
}

void svg_put_text(struct buf *out, double x, double y, const char *classes, const char *text,
		  size_t max_cells)
{
	size_t length = max_cells ? escape_cut_length(text, max_cells) : strlen(text);
	char *shortened = mem_substring(text, length);

	buf_printf(out, "<text class=\"%s\" x=\"%g\" y=\"%g\">", classes, x, y);
	escape_markup(out, shortened);
	if (text[length]) {
		buf_puts(out, "\xe2\x80\xa6");
		put_title(out, text);
	}
	buf_puts(out, "</text>\n");
	free(shortened);
}

void svg_put_line(struct buf *out, double x1, double y1, double x2, double y2, const char *classes)
{
	buf_printf(out, "<path class=\"%s\" d=\"M%g %gL%g %g\"/>\n", classes, x1, y1, x2, y2);
}
