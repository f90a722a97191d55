/* The report in perf's layout. */
#include "base/escape.h"
#include "pcount.h"

#define COMMENT_COLUMN 57

static void pad_to(struct buf *out, size_t line_start, long column)
{
	buf_repeat(out, ' ', column - (long)(out->length - line_start));
}

static void put_metric(struct buf *out, struct metric metric)
{
	static const char *const prefixes[] = { "", "K", "M", "G" };
	size_t prefix = 0;

	if (metric.unit[0] == '%' || strstr(metric.unit, " per ")) {
		buf_printf(out, " # %7.2f%s%s", metric.value, metric.unit[0] == '%' ? "" : "  ",
			   metric.unit);
		return;
	}
	for (; metric.unit[0] == '/' && metric.value >= 1000 && prefix < 3; prefix++)
		metric.value /= 1000;
	buf_printf(out, " # %8.3f %s%s", metric.value, prefixes[prefix], metric.unit);
}

static void put_figure(struct buf *out, const struct figure *figure)
{
	size_t start = out->length;
	bool fractional = figure->event && figure->event->scale < 1;

	if (figure->status == COUNTED)
		buf_printf(out, "%18.*f", fractional ? 2 : 0, figure->count);
	else
		buf_printf(out, "%18s",
			   figure->status == NOT_COUNTED ? "<not counted>" : "<not supported>");
	buf_printf(out, " %-4s ", figure->unit ? figure->unit : "");
	escape_text(out, figure->name);
	if (figure->metrics[0].unit) {
		pad_to(out, start, COMMENT_COLUMN - 1);
		put_metric(out, figure->metrics[0]);
	}
	if (figure->running_pct < 99.995)
		buf_printf(out, "  (%.2f%%)", figure->running_pct);
	if (figure->substitute)
		buf_puts(out, "  (from getrusage)");
	buf_putc(out, '\n');
	if (figure->metrics[1].unit) {
		buf_repeat(out, ' ', COMMENT_COLUMN - 1);
		put_metric(out, figure->metrics[1]);
		buf_putc(out, '\n');
	}
}

static bool same_reason(const struct figure *a, const struct figure *b)
{
	return strcmp(a->why.reason, b->why.reason) == 0;
}

/* cycles, instructions: this machine has no hardware counters (no PMU) */
static void put_note(struct buf *out, const struct figure *first, const struct figure *end)
{
	size_t named = 0;

	buf_putc(out, ' ');
	for (const struct figure *figure = first; figure < end; figure++) {
		if (same_reason(figure, first) && ++named <= 4) {
			buf_puts(out, named > 1 ? ", " : "");
			escape_text(out, figure->name);
		}
	}
	if (named > 4)
		buf_printf(out, " and %zu more", named - 4);
	buf_puts(out, ": ");
	escape_text(out, first->why.reason);
	if (first->why.remedy[0])
		buf_printf(out, ";\n   %s", first->why.remedy);
	buf_putc(out, '\n');
}

static void put_notes(struct buf *out, const struct sheet *sheet)
{
	LIST_EACH(figure, &sheet->figures) {
		const struct figure *first = sheet->figures.items;

		while (!same_reason(first, figure))
			first++;
		if (first == figure && figure->why.reason[0])
			put_note(out, figure, sheet->figures.items + sheet->figures.count);
	}
}

void layout_results(struct buf *out, const struct results *results, bool no_header)
{
	const struct sheet *sheet = &results->sheets.items[0];

	if (!no_header) {
		buf_puts(out, "\n Performance counter stats for '");
		escape_text(out, sheet->target);
		buf_puts(out, "':\n\n");
	}
	LIST_EACH(figure, &sheet->figures)
		put_figure(out, figure);
	buf_printf(out, "\n%18.9f seconds time elapsed\n\n", results->elapsed_ns / 1e9);
	buf_printf(out, "%18.9f seconds user\n%18.9f seconds sys\n\n", results->user_ns / 1e9,
		   results->system_ns / 1e9);
	put_notes(out, sheet);
}
