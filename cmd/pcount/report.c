/* Where the report goes, and its form as a table. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "pcount.h"
#include "quantities.h"

struct row {
	const char *scope, *target, *event, *status, *reason, *unit, *cgroup, *advice;
	double count, running_pct, stddev_pct;
	struct metric metric, metric2;
	struct change change;
};

#define TEXT(name, width, member, help) COLUMN_WORDS(name, name, width, help, struct row, member)
#define NUMBER(name, width, member, unit, help, ...)                                               \
	COLUMN(name, name, width, COLUMN_REAL, unit, help, COLUMN_NUMBER(struct row, member),      \
	       __VA_ARGS__)

const struct column pcount_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	TEXT("scope", 7, scope, "command, process, thread, system, cpu, core, socket or cgroup"),
	TEXT("target", 16, target, "the command, task, CPU or cgroup that was counted"),
	TEXT("event", 24, event,
	     "the event or figure; :u is added where only user mode could be counted"),
	TEXT("status", 13, status, "counted, not_counted or not_supported"),
	TEXT("reason", 16, reason, "why it was not counted, or not as asked"),
	COLUMN("count", "count", 16, COLUMN_LEVEL, "",
	       "scaled up if it shared a counter; the mean with -r, the median with --compare",
	       COLUMN_NUMBER(struct row, count), .flags = COLUMN_EXACT, .decimals = 6),
	TEXT("unit", 6, unit, "the unit of the count, if it has one"),
	NUMBER("running_pct", 11, running_pct, "%",
	       "the part of the time for which it had a counter"),
	NUMBER("stddev_pct", 10, stddev_pct, "%",
	       "the standard deviation of the runs, over their mean"),
	NUMBER("metric", 14, metric.value, "", "a figure derived from the count", .decimals = 3),
	TEXT("metric_unit", 16, metric.unit, "the unit or meaning of metric"),
	NUMBER("metric2", 14, metric2.value, "", "a second derived figure", .decimals = 3),
	TEXT("metric2_unit", 16, metric2.unit, "the unit or meaning of metric2"),
	NUMBER("change_pct", 10, change.pct, "%",
	       "with --compare, the change from the first command"),
	NUMBER("change_low_pct", 14, change.low_pct, "%",
	       "the low end of the change's confidence interval"),
	NUMBER("change_high_pct", 15, change.high_pct, "%",
	       "the high end of the change's confidence interval"),
	NUMBER("confidence_pct", 14, change.confidence_pct, "%",
	       "how often such an interval holds the truth"),
	TEXT("verdict", 19, change.verdict, "lower, higher, no clear difference or too few runs"),
	TEXT("cgroup", 16, cgroup, "the cgroup, with -G"),
	TEXT("advice", 16, advice, "with --topdown, what the largest share means and what to try"),
	{ 0 },
};

#define DEFAULT_COLUMNS                                                                            \
	"time,interval_s,scope,target,event,status,reason,count,unit,running_pct,stddev_pct,"      \
	"metric,metric_unit,metric2,metric2_unit,change_pct,change_low_pct,change_high_pct,"       \
	"confidence_pct,verdict,cgroup,advice"

bool report_open(struct pcount *self, struct error *error)
{
	self->output = output_standard(STDERR_FILENO);
	self->tabular = self->cli.style.format != TABLE_TEXT || self->cli.style.columns;
	table_init(&self->table, &self->output, &self->cli.style);
	/* In this order, so that a mistyped column does not empty the file. */
	if (!table_choose(&self->table, pcount_columns, DEFAULT_COLUMNS, error) ||
	    (self->output_path &&
	     !output_open(&self->output, self->output_path,
			  self->append ? OUTPUT_APPEND : OUTPUT_STREAM, error)))
		return false;
	self->table.style = cli_style(&self->cli, &self->output);
	if (self->append && lseek(self->output.fd, 0, SEEK_END) > 0)
		self->table.has_heading = true;
	return true;
}

bool report_forbids_notices(const struct pcount *self)
{
	return (self->cli.style.format != TABLE_TEXT || self->separator) &&
	       self->output.fd == STDERR_FILENO;
}

static struct metric or_gap(struct metric metric)
{
	return metric.unit ? metric : (struct metric){ .value = NAN };
}

static char *reason_of(const struct figure *figure)
{
	const struct refusal *why = figure->why;
	const char *label = figure->user_only ? "user mode only: " : "";

	if (!why)
		return NULL;
	return mem_format("%s%s%s%s", figure->substitute ? "from getrusage: " : label, why->reason,
			  why->remedy[0] ? "; " : "", why->remedy);
}

static void write_row(struct table *table, const struct sheet *sheet, const struct figure *figure)
{
	static const char *const statuses[] = { "counted", "not_counted", "not_supported" };
	static const struct change no_change = {
		.verdict = NULL, .pct = NAN, .low_pct = NAN, .high_pct = NAN, .confidence_pct = NAN
	};
	char *reason = reason_of(figure);

	table_row(table,
		  &(struct row){ .scope = sheet->scope,
				 .target = sheet->target,
				 .event = figure->name,
				 .status = statuses[figure->status],
				 .reason = reason,
				 .unit = figure->unit,
				 .cgroup = sheet->cgroup,
				 .advice = figure->advice,
				 .count = figure->count,
				 .running_pct = figure->running_pct,
				 .stddev_pct = figure->stddev_pct,
				 .metric = or_gap(figure->metrics[0]),
				 .metric2 = or_gap(figure->metrics[1]),
				 .change = figure->change.verdict ? figure->change : no_change });
	free(reason);
}

static void write_table(struct table *table, const struct results *results)
{
	int64_t elapsed_ns = (int64_t)results->elapsed_ns;

	table_set_interval(table, results->end_wall_ns - elapsed_ns, results->end_wall_ns,
			   elapsed_ns, NULL);
	if (!table->has_heading)
		table_heading(table);
	LIST_EACH(sheet, &results->sheets)
		LIST_EACH(figure, &sheet->figures)
			write_row(table, sheet, figure);
}

/* Where the report has no room for them, and they would not spoil it. */
static void write_notes_apart(struct pcount *self, const struct results *results)
{
	struct buf notes = { 0 };

	if (!self->noted && !report_forbids_notices(self)) {
		layout_notes(&notes, results);
		file_write(STDERR_FILENO, notes.data, notes.length);
	}
	self->noted = true;
	buf_free(&notes);
}

void report_results(struct pcount *self, struct results *results)
{
	if (!self->compare)
		results_derive(results);
	quantities_advise(results);
	if (self->tabular)
		write_table(&self->table, results);
	else if (self->separator)
		separated_results(self, results);
	else if (self->compare)
		layout_comparison(self, results);
	else
		layout_results(self, results);
	output_flush(&self->output);
	if (self->tabular || self->separator)
		write_notes_apart(self, results);
}
