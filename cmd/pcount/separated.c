/* -x: perf's fields in perf's order, for the scripts that read them:
 * [time] [where [CPUs]] count unit event [cgroup] [error of the mean] run-time share metric unit */
#include <math.h>

#include "base/escape.h"
#include "pcount.h"

/* A name that held the separator would shift the fields, so there it becomes an underscore. */
static void put_name(struct buf *out, const char *name, const char *separator)
{
	size_t start = out->length;

	escape_text(out, name ? name : "");
	for (char *p = buf_string(out) + start; (p = strstr(p, separator)); p += strlen(separator))
		memset(p, '_', strlen(separator));
	buf_puts(out, separator);
}

/* No note may follow on standard error, so what a count lacks stands in place of its metric. */
static const char *caveat_of(const struct figure *figure)
{
	if (figure->substitute)
		return "from getrusage";
	return figure->status == COUNTED && figure->event && figure->event->heirless
		       ? "without later threads and children"
		       : NULL;
}

static void put_figure(struct buf *out, const char *separator, const struct results *results,
		       const struct sheet *sheet, const struct figure *figure)
{
	bool counted = figure->status == COUNTED;
	struct metric metric =
		figure->metrics[0].unit ? metric_scaled(figure->metrics[0]) : figure->metrics[0];

	if (sheet->label)
		put_name(out, sheet->label, separator);
	if (sheet->cpus)
		buf_printf(out, "%d%s", sheet->cpus, separator);
	if (counted)
		buf_fixed(out, figure->count, figure_decimals(figure));
	else
		buf_puts(out, figure_absence(figure));
	buf_puts(out, separator);
	put_name(out, figure->unit, separator);
	escape_text(out, figure->name); /* as typed, which is how scripts find it */
	buf_puts(out, separator);
	if (sheet->cgroup)
		put_name(out, sheet->cgroup, separator);
	if (results->runs > 1)
		buf_printf(out, "%.2f%%%s",
			   isnan(figure->stddev_pct)
				   ? 0
				   : figure->stddev_pct / sqrt((double)results->runs),
			   separator);
	buf_printf(out, "%.0f%s%.2f%s", isnan(figure->running_ns) ? 0 : figure->running_ns,
		   separator, counted ? figure->running_pct : 100, separator);
	if (caveat_of(figure))
		metric.unit = caveat_of(figure);
	else if (metric.unit)
		buf_fixed(out, metric.value,
			  metric.unit[0] == '%' || strstr(metric.unit, " per ") ? 2 : 3);
	buf_printf(out, "%s%s\n", separator,
		   metric.unit ? metric.unit + strspn(metric.unit, "% ") : "");
}

void separated_results(struct pcount *self, const struct results *results)
{
	struct buf *out = &self->output.buf;

	LIST_EACH(sheet, &results->sheets) {
		LIST_EACH(figure, &sheet->figures) {
			if (self->interval_ns)
				buf_printf(out, "%16.9f%s", results->since_start_ns / 1e9,
					   self->separator);
			put_figure(out, self->separator, results, sheet, figure);
		}
		output_relieve(&self->output);
	}
}
