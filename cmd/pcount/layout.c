/* The report as text, in perf's layout. */
#include <math.h>

#include "base/escape.h"
#include "pcount.h"
#include "quantities.h"

/* From the start of the count. */
#define COMMENT_COLUMN 56
#define REMARK_COLUMN 91

static void pad_to(struct buf *out, size_t start, long column)
{
	buf_repeat(out, ' ', column - (long)(out->length - start));
}

static void put_metric(struct buf *out, struct metric metric)
{
	metric = metric_scaled(metric);
	if (metric.unit[0] == '%')
		buf_printf(out, " # %7.2f%s", metric.value, metric.unit);
	else if (strstr(metric.unit, " per "))
		buf_printf(out, " # %7.2f  %s", metric.value, metric.unit);
	else
		buf_printf(out, " # %8.3f %s", metric.value, metric.unit);
}

static void put_count(struct buf *out, const struct figure *figure)
{
	if (figure->status == COUNTED)
		buf_printf(out, "%18.*f ", figure_decimals(figure), figure->count);
	else
		buf_printf(out, "%18s ", figure_absence(figure));

	size_t start = out->length;

	escape_text(out, figure->unit ? figure->unit : "");
	pad_to(out, start, 4);
	buf_puts(out, figure->quantity && figure->quantity->parent ? "   " : " ");
	escape_text(out, figure->name);
}

static void put_prefix(struct buf *out, const struct pcount *self, const struct results *results,
		       const struct sheet *sheet)
{
	if (self->interval_ns)
		buf_printf(out, "%16.9f ", results->since_start_ns / 1e9);

	size_t start = out->length;

	if (sheet->label) {
		escape_text(out, sheet->label);
		pad_to(out, start, self->breakdown == BY_THREAD ? 24 : 11);
		buf_putc(out, ' ');
	}
	if (sheet->cpus)
		buf_printf(out, "%4d ", sheet->cpus);
}

static void put_remarks(struct buf *out, size_t start, const struct figure *figure)
{
	bool shared = figure->running_pct < 99.995;

	if (shared || figure->substitute || !isnan(figure->stddev_pct))
		pad_to(out, start, REMARK_COLUMN - 8);
	if (!isnan(figure->stddev_pct))
		buf_printf(out, "  ( +- %5.2f%% )", figure->stddev_pct);
	if (shared)
		buf_printf(out, "  (%.2f%%)", figure->running_pct);
	if (figure->substitute)
		buf_puts(out, "  (from getrusage)");
}

static void put_figure(struct pcount *self, const struct results *results,
		       const struct sheet *sheet, const struct figure *figure)
{
	struct buf *out = &self->output.buf;

	for (size_t line = 0; line < ARRAY_LEN(figure->metrics); line++) {
		if (line && !figure->metrics[line].unit)
			break;
		put_prefix(out, self, results, sheet);

		size_t start = out->length;

		if (!line)
			put_count(out, figure);
		if (!line && sheet->cgroup) {
			pad_to(out, start, COMMENT_COLUMN - 12);
			buf_putc(out, ' ');
			escape_text(out, sheet->cgroup);
		}
		if (figure->metrics[line].unit) {
			pad_to(out, start, COMMENT_COLUMN);
			put_metric(out, figure->metrics[line]);
		}
		if (!line)
			put_remarks(out, start, figure);
		buf_putc(out, '\n');
	}
}

/* Among intervals it is a comment, like their heading. */
static void put_advice(struct pcount *self, const struct sheet *sheet)
{
	struct buf *out = &self->output.buf;

	LIST_EACH(figure, &sheet->figures) {
		if (!figure->advice)
			continue;
		buf_puts(out, self->interval_ns ? "# " : "\n ");
		escape_text(out, figure->name);
		buf_printf(out, ", %.1f%%: %s\n", figure->count, figure->advice);
	}
}

/* cycles, instructions: this machine has no hardware counters (no PMU) */
static void put_note(struct buf *out, const struct sheet *sheet, const struct refusal *why)
{
	size_t named = 0;

	buf_putc(out, ' ');
	LIST_EACH(figure, &sheet->figures) {
		if (figure->why && strcmp(figure->why->reason, why->reason) == 0 && ++named <= 4) {
			buf_puts(out, named > 1 ? ", " : "");
			escape_text(out, figure->name);
		}
	}
	if (named > 4)
		buf_printf(out, " and %zu more", named - 4);
	buf_printf(out, ": %s", why->reason);
	if (why->remedy[0])
		buf_printf(out, ";\n   %s", why->remedy);
	buf_putc(out, '\n');
}

void layout_notes(struct buf *out, const struct results *results)
{
	struct results given = { 0 };

	LIST_EACH(sheet, &results->sheets) {
		LIST_EACH(figure, &sheet->figures) {
			size_t before = given.reasons.count;

			if (figure->why && results_reason(&given, figure->why) &&
			    given.reasons.count > before)
				put_note(out, sheet, figure->why);
		}
	}
	results_free(&given);
}

static void put_title(struct buf *out, const struct results *results)
{
	buf_puts(out, "\n Performance counter stats for ");
	escape_text(out, results->subject);
	if (results->runs)
		buf_printf(out, " (%zu runs, mean +- standard deviation)", results->runs);
	buf_puts(out, ":\n\n");
}

static void put_times(struct buf *out, const struct results *results)
{
	buf_printf(out, "\n%18.9f ", results->elapsed_ns / 1e9);
	if (results->runs > 1)
		buf_printf(out, "+- %.9f ", results->elapsed_stddev_ns / 1e9);
	buf_puts(out, "seconds time elapsed\n\n");
	if (!isnan(results->user_ns))
		buf_printf(out, "%18.9f seconds user\n%18.9f seconds sys\n\n",
			   results->user_ns / 1e9, results->system_ns / 1e9);
}

void layout_results(struct pcount *self, const struct results *results)
{
	struct buf *out = &self->output.buf;

	if (self->interval_ns && !self->noted)
		layout_notes(out, results);
	if (self->interval_ns && !self->noted && !self->cli.style.no_header)
		buf_printf(out, "#%15s %s%18s unit events\n", "time",
			   self->breakdown ? "where       " : "", "counts");
	else if (!self->interval_ns && !self->cli.style.no_header)
		put_title(out, results);
	self->noted = true;
	LIST_EACH(sheet, &results->sheets) {
		LIST_EACH(figure, &sheet->figures)
			put_figure(self, results, sheet, figure);
		put_advice(self, sheet);
		output_relieve(&self->output);
	}
	if (!self->interval_ns) {
		put_times(out, results);
		layout_notes(out, results);
	}
}

static void put_compared(struct buf *out, const struct figure *figure)
{
	static const struct event in_milliseconds = { .scale = 1e-6 };
	struct figure shown = *figure;
	const struct change *change = &figure->change;
	size_t start = out->length;

	if (figure->unit && strcmp(figure->unit, "ns") == 0) {
		shown.event = &in_milliseconds;
		shown.count /= 1e6;
		shown.unit = "msec";
	}
	put_count(out, &shown);
	pad_to(out, start, 46);
	if (isnan(figure->stddev_pct))
		buf_repeat(out, ' ', 12);
	else
		buf_printf(out, " +- %6.1f%% ", figure->stddev_pct);
	if (change->verdict && isfinite(change->pct))
		buf_printf(out, " %+7.1f%% [%+.1f%%, %+.1f%%]", change->pct, change->low_pct,
			   change->high_pct);
	if (change->verdict) {
		pad_to(out, start, 88);
		buf_printf(out, " %s", change->verdict);
	}
	while (out->data[out->length - 1] == ' ')
		out->length--;
	buf_putc(out, '\n');
}

void layout_comparison(struct pcount *self, const struct results *results)
{
	struct buf *out = &self->output.buf;
	double confidence_pct = NAN;

	LIST_EACH(sheet, &results->sheets) {
		buf_puts(out, "\n '");
		escape_text(out, sheet->target);
		buf_puts(out, sheet == results->sheets.items
				      ? "':\n"
				      : "', and its change from the first:\n");
		LIST_EACH(figure, &sheet->figures) {
			if (figure->status == COUNTED || sheet == results->sheets.items)
				put_compared(out, figure);
			confidence_pct = figure->change.verdict ? figure->change.confidence_pct
								: confidence_pct;
		}
		put_advice(self, sheet);
	}
	buf_printf(
		out,
		"\n Median +- standard deviation of %zu runs each; intervals are of %.1f%% confidence.\n",
		results->runs, confidence_pct);
	layout_notes(out, results);
}
