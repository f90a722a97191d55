/* The flame graph as SVG. It is whole without its script, which adds zooming and searching. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/escape.h"
#include "draw/svg.h"
#include "pflame.h"

/* web/picture.js has these too. */
#define MARGIN 10
#define CELL 6.7
#define ROW 17
#define HAIR_PX 2

#define MAX_KEYS 12
#define NO_SWATCH UINT32_MAX
/* web/format.js has this too. */
#define GONE_FILL 0x9fd8c4

static const char style[] =
	"<style>#boxes text{font:11px ui-monospace,'DejaVu Sans Mono',Menlo,Consolas,monospace;fill:#111;pointer-events:none}"
	"#boxes g{cursor:pointer}#boxes g:hover rect{stroke:#111}#boxes .above{opacity:.55}#boxes .match rect{fill:#f05ce8}"
	"#reset{cursor:pointer;text-decoration:underline}</style>\n";

struct picture {
	const struct pflame *self;
	const struct profile *profile;
	struct graph graph;
	struct palette palette;
	struct buf body, scratch;
	double y;
	uint32_t depth; /* of the highest box that is more than a hair; a zoom may show others */
};

static double pct_of(const struct picture *picture, uint64_t period)
{
	return (double)period / (double)picture->graph.total * 100;
}

static double pixels_of(const struct picture *picture, uint64_t period)
{
	return (double)period / (double)picture->graph.boxes.items[0].total *
	       (double)(picture->self->width - MARGIN - MARGIN);
}

static void put_amount(struct buf *out, const struct picture *picture, uint64_t period)
{
	const struct profile_event *event =
		&picture->profile->events.items[picture->profile->default_event];
	const char *unit = profile_text(picture->profile, event->unit);

	if (strcmp(unit, "nanoseconds") == 0) {
		buf_fixed(out, (double)period / (period < 1000000000 ? 1e6 : 1e9), 3);
		buf_puts(out, period < 1000000000 ? " ms" : " s");
		return;
	}
	buf_printf(out, "%" PRIu64 " ", period);
	escape_markup(out, unit[0] ? unit : profile_text(picture->profile, event->name));
}

static void put_heading(struct picture *picture, const char *title)
{
	const struct pflame *self = picture->self;
	const struct profile_event *event =
		&picture->profile->events.items[picture->profile->default_event];
	struct buf *out = &picture->body;

	svg_put_text(out, MARGIN, 26, "big", title, (size_t)MAX(self->width - 340, 100) / 11);
	buf_printf(out, "<text class=\"dim\" x=\"%d\" y=\"45\">", MARGIN);
	if (event->period != event->samples || event->unit) {
		escape_markup(out, profile_text(picture->profile, event->name));
		buf_printf(out, ": %" PRIu64 " samples, ", event->samples);
	}
	put_amount(out, picture, event->period);
	buf_puts(out, self->reverse ? "; from each function to its callers" : "");
	if (self->base) {
		buf_puts(out, "; beside ");
		escape_markup(out, basename(self->base));
		buf_puts(out, " with ");
		put_amount(out, picture, picture->graph.base_total);
		buf_printf(out, ", of which %.2f%% is in stacks that are gone",
			   picture->graph.gone_pct);
	}
	buf_puts(out, "</text>\n");
	picture->y = 66;
}

/* Takes over the label. */
static void put_key(struct picture *picture, double *x, uint32_t color, char *label)
{
	double width = 34 + 6.7 * (double)MIN(strlen(label), 40);

	if (*x > MARGIN && *x + width > (double)picture->self->width) {
		*x = MARGIN;
		picture->y += 18;
	}
	if (color != NO_SWATCH)
		buf_printf(
			&picture->body,
			"<rect x=\"%g\" y=\"%g\" width=\"12\" height=\"12\" rx=\"2\" fill=\"#%06" PRIx32
			"\"/>",
			*x, picture->y - 10, color);
	svg_put_text(&picture->body, *x + 16, picture->y, "key", label, 40);
	*x += width;
	free(label);
}

/* The groups that have a box, each with the share that ran in it. */
static void put_legend(struct picture *picture)
{
	const struct scene *scene = &picture->self->scene;
	const struct palette *palette = &picture->palette;
	double *shares = mem_alloc(palette->colors.count, sizeof(*shares)), x = MARGIN;
	bool *unlisted = mem_alloc(palette->colors.count, sizeof(*unlisted));

	LIST_EACH(sum, &scene->sums[NOW].list)
		shares[palette->groups.items[profile_top(&scene->profile, sum->stack)->function]] +=
			pct_of(picture, sum->period);
	LIST_EACH(box, &picture->graph.boxes)
		unlisted[palette->groups.items[box->function]] |= box->depth > 0;
	for (size_t key = 0; key < MAX_KEYS; key++) {
		size_t most = SIZE_MAX;

		for (size_t group = 0; group < palette->colors.count; group++)
			most = unlisted[group] && (most == SIZE_MAX || shares[group] > shares[most])
				       ? group
				       : most;
		if (most == SIZE_MAX)
			break;

		const char *label = intern_key(&palette->labels, most);

		put_key(picture, &x, palette->colors.items[most],
			shares[most] > 0 ? mem_format("%s %.1f%%", label, shares[most])
					 : mem_string(label));
		unlisted[most] = false;
	}
	free(unlisted);
	free(shares);
}

static void put_change_legend(struct picture *picture)
{
	double x = MARGIN, most = picture->graph.most_change_pct;
	bool absolute = picture->self->absolute;

	put_key(picture, &x, palette_change(1), mem_string(absolute ? "grew" : "share grew"));
	put_key(picture, &x, palette_change(0), mem_string("the same"));
	put_key(picture, &x, palette_change(-1), mem_string(absolute ? "shrank" : "share shrank"));
	put_key(picture, &x, GONE_FILL, mem_string("gone"));
	put_key(picture, &x, NO_SWATCH,
		mem_format(absolute ? "strongest colour: %.2f%% of the base"
				    : "strongest colour: %.2f points",
			   most));
	put_key(picture, &x, NO_SWATCH,
		mem_string(absolute ? "absolute amounts are compared"
				    : "shares are compared; see --absolute"));
}

/* The bytes of a name that fit in so many cells, once they are escaped. */
static size_t fitting_length(struct buf *scratch, const char *name, size_t room)
{
	size_t length = 0;

	for (size_t step, cells = 0; name[length]; length += step) {
		char letter[5] = "";

		step = escape_letter_length(name + length);
		memcpy(letter, name + length, step);
		scratch->length = 0;
		escape_text(scratch, letter);
		if ((cells += escape_width(buf_string(scratch), scratch->length)) > room)
			break;
	}
	return length;
}

static void put_label(struct picture *picture, const char *name, const char *brief, double x,
		      double y, double width)
{
	size_t room = (size_t)fmax((width - 5) / CELL, 0);

	if (room < 3)
		return;

	name = name[fitting_length(&picture->scratch, name, room)] ? brief : name;

	bool fits = !name[fitting_length(&picture->scratch, name, room)];
	char *text = fits ? mem_string(name)
			  : mem_substring(name, fitting_length(&picture->scratch, name, room - 1));

	buf_printf(&picture->body, "<text x=\"%.1f\" y=\"%d\">", x + 3, (int)y + 12);
	escape_markup(&picture->body, text);
	buf_puts(&picture->body, fits ? "</text>" : "\xe2\x80\xa6</text>");
	free(text);
}

static void put_tip(struct picture *picture, const struct box *box, const char *name)
{
	const struct function *function = &picture->profile->functions.items[box->function];
	uint64_t total = box->depth ? box->total : picture->graph.total;
	struct buf *out = &picture->body;

	buf_puts(out, "<title>");
	escape_markup(out, name);
	buf_putc(out, '\n');
	if (box->is_gone) {
		buf_puts(out, "gone");
	} else {
		buf_fixed(out, pct_of(picture, total), 2);
		buf_puts(out, "%, ");
		put_amount(out, picture, total);
	}
	if (picture->self->base) {
		buf_printf(out, "; was %.2f%%, ", box->base_pct);
		put_amount(out, picture, box->base_total);
	}
	if (function->object && function->object != picture->self->scene.thread_object) {
		buf_puts(out, "; in ");
		escape_markup(out, profile_object_name(picture->profile, box->function));
	}
	buf_puts(out, "</title>");
}

static uint32_t fill_of(const struct picture *picture, const struct box *box)
{
	double most = picture->graph.most_change_pct;

	if (box->is_gone)
		return GONE_FILL;
	if (picture->self->base && most > 0)
		return palette_change(graph_change_pct(picture->self, &picture->graph, box) / most);
	return box->depth && !picture->self->base ? picture->palette.fills.items[box->function]
						  : palette_change(0);
}

static void put_box(struct picture *picture, const struct box *box)
{
	const struct pflame *self = picture->self;
	const char *name =
		box->depth ? profile_function_name(picture->profile, box->function) : "all";
	double x = MARGIN + pixels_of(picture, box->start), width = pixels_of(picture, box->total);
	double y = picture->y +
		   ROW * (self->icicle ? box->depth : (double)picture->depth - box->depth);
	struct buf *out = &picture->body;
	char *brief = code_name_brief(name);

	buf_printf(out, "<g data-box=\"%" PRIu32 " %" PRIu64 " %" PRIu64 "\"%s", box->depth,
		   box->start, box->total, box->depth > picture->depth ? " display=\"none\"" : "");
	if (strcmp(brief, name) != 0) {
		buf_puts(out, " data-brief=\"");
		escape_markup(out, brief);
		buf_putc(out, '"');
	}
	buf_putc(out, '>');
	put_tip(picture, box, name);
	buf_puts(out, "<rect x=\"");
	buf_fixed(out, x, 2);
	buf_puts(out, "\" width=\"");
	buf_fixed(out, width - fmin(width / 8, 0.7), 2);
	buf_printf(out, "\" y=\"%d\" height=\"%d\" fill=\"#%06" PRIx32 "\"/>", (int)y, ROW - 1,
		   fill_of(picture, box));
	put_label(picture, name, brief, x, y, width);
	free(brief);
	buf_puts(out, "</g>\n");
}

void picture_write(struct pflame *self)
{
	struct picture picture = { .self = self,
				   .profile = &self->scene.profile,
				   .graph = graph_make(self),
				   .palette =
					   palette_make(&self->scene, (enum scheme)self->scheme) };
	char *title = scene_title(self);

	if (self->base)
		graph_add_gone(self, &picture.graph);
	buf_puts(&picture.body, "<title>");
	escape_markup(&picture.body, title);
	buf_printf(&picture.body, "</title>%s<g id=\"head\">", style);
	put_heading(&picture, title);
	(self->base ? put_change_legend : put_legend)(&picture);
	buf_printf(&picture.body,
		   "<text id=\"details\" x=\"%d\" y=\"%d\"/></g>\n<g id=\"boxes\">\n", MARGIN,
		   (int)picture.y + 19);
	picture.y += 26;
	LIST_EACH(box, &picture.graph.boxes)
		if (pixels_of(&picture, box->total) >= HAIR_PX)
			picture.depth = MAX(picture.depth, box->depth);
	LIST_EACH(box, &picture.graph.boxes)
		put_box(&picture, box);
	picture.y += ROW * (picture.depth + 1.0);
	buf_printf(&picture.body, "</g>\n<script><![CDATA[\n%s]]></script>\n", picture_script);
	svg_put_page(&self->output.buf,
		     &(struct svg_page){ .html = false,
					 .title = title,
					 .width = (int)self->width,
					 .height = (int)picture.y + 10 },
		     &picture.body);
	free(title);
	free(picture.graph.boxes.items);
	palette_free(&picture.palette);
	buf_free(&picture.body);
	buf_free(&picture.scratch);
}
