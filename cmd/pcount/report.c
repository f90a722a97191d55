/* Where the report goes, and its form as a table. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "pcount.h"

struct row {
	const char *scope, *target, *event, *status, *reason, *unit;
	double count, running_pct, stddev_pct;
	struct metric metric, metric2;
};

#define TEXT(name, width, member, help)                                                            \
	{                                                                                          \
		name, name, width, COLUMN_TEXT, "", help, COLUMN_STRING(struct row, member),       \
			.flags = COLUMN_LEFT                                                       \
	}
#define NUMBER(name, width, member, unit, help, ...)                                               \
	{                                                                                          \
		name, name, width, COLUMN_REAL, unit, help, COLUMN_NUMBER(struct row, member),     \
			__VA_ARGS__                                                                \
	}

const struct column pcount_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	TEXT("scope", 7, scope, "what sort of thing was counted"),
	TEXT("target", 16, target, "which one"),
	TEXT("event", 24, event, "the event; :u is added where only user mode could be counted"),
	TEXT("status", 13, status, "counted, not_counted or not_supported"),
	TEXT("reason", 16, reason, "why it was not counted, or not as asked"),
	{ "count", "count", 16, COLUMN_LEVEL, "", "the count, scaled up if it shared a counter",
	  COLUMN_NUMBER(struct row, count), .flags = COLUMN_EXACT, .decimals = 6 },
	TEXT("unit", 6, unit, "the unit of the count, if it has one"),
	NUMBER("running_pct", 11, running_pct, "%",
	       "the part of the time for which it had a counter"),
	NUMBER("stddev_pct", 10, stddev_pct, "%", "the deviation between runs, over their mean"),
	NUMBER("metric", 14, metric.value, "", "a figure derived from the count", .decimals = 3),
	TEXT("metric_unit", 16, metric.unit, "what that figure is"),
	NUMBER("metric2", 14, metric2.value, "", "a second one", .decimals = 3),
	TEXT("metric2_unit", 16, metric2.unit, "what that one is"),
	{ 0 },
};

#define DEFAULT_COLUMNS                                                                            \
	"time,interval_s,scope,target,event,status,reason,count,unit,running_pct,stddev_pct,"      \
	"metric,metric_unit,metric2,metric2_unit"

bool report_open(struct pcount *self, struct error *error)
{
	self->output = output_standard(STDERR_FILENO);
	self->tabular = self->cli.style.format != TABLE_TEXT || self->cli.style.columns;
	table_init(&self->table, &self->output, &self->cli.style);
	/* In this order, so that a mistyped column does not empty the file. */
	if (!table_choose(&self->table, pcount_columns, DEFAULT_COLUMNS, error) ||
	    (self->output_path &&
	     !output_open(&self->output, self->output_path, self->append, error)))
		return false;
	self->table.style = cli_style(&self->cli, &self->output);
	if (self->append && lseek(self->output.fd, 0, SEEK_END) > 0)
		self->table.has_heading = true;
	return true;
}

bool report_forbids_notices(const struct pcount *self)
{
	return self->cli.style.format != TABLE_TEXT && self->output.fd == STDERR_FILENO;
}

static struct metric or_gap(struct metric metric)
{
	return metric.unit ? metric : (struct metric){ NAN };
}

static void write_row(struct table *table, const struct sheet *sheet, const struct figure *figure)
{
	static const char *const statuses[] = { "counted", "not_counted", "not_supported" };
	const struct refusal *why = &figure->why;
	char *reason = mem_format("%s%s%s%s",
				  figure->substitute  ? "from getrusage: "
				  : figure->user_only ? "user mode only: "
						      : "",
				  why->reason, why->remedy[0] ? "; " : "", why->remedy);

	table_row(table,
		  &(struct row){ sheet->scope, sheet->target, figure->name,
				 statuses[figure->status], reason[0] ? reason : NULL, figure->unit,
				 figure->count, figure->running_pct, figure->stddev_pct,
				 or_gap(figure->metrics[0]), or_gap(figure->metrics[1]) });
	free(reason);
}

void report_results(struct pcount *self, const struct results *results)
{
	struct table *table = &self->table;
	int64_t elapsed_ns = (int64_t)results->elapsed_ns;

	if (!self->tabular) {
		layout_results(&self->output.buf, results, self->cli.style.no_header);
		return;
	}
	table_set_interval(table, results->end_wall_ns - elapsed_ns, results->end_wall_ns,
			   elapsed_ns, NULL);
	table_heading(table);
	LIST_EACH(sheet, &results->sheets)
		LIST_EACH(figure, &sheet->figures)
			write_row(table, sheet, figure);
}
