/* The table of checks, and below it the findings. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/escape.h"
#include "usestat.h"

/* Text shows so many checks of one resource that are ok: the most used. */
#define MAX_QUIET_ROWS 6
#define MAX_FINDINGS 12

static const char *const verdict_names[] = { "ok", "unknown", "busy", "saturated", "errors" };

enum plugin_status plugin_status_of(enum verdict verdict)
{
	static const enum plugin_status statuses[] = { PLUGIN_OK, PLUGIN_UNKNOWN, PLUGIN_WARNING,
						       PLUGIN_CRITICAL, PLUGIN_CRITICAL };

	return statuses[verdict];
}

static struct cell get_verdict(const void *row, int as_number)
{
	enum verdict verdict = ((const struct check *)row)->verdict;

	return as_number ? cell_number(plugin_status_of(verdict))
			 : cell_text(verdict_names[verdict]);
}

static struct cell get_words(const void *row, int offset)
{
	const struct buf *words = (const void *)((const char *)row + offset);

	return cell_text(words->length ? words->data : NULL);
}

#define WORDS(name, member, help)                                                                  \
	{                                                                                          \
		name, name, 0, COLUMN_TEXT, "", help, get_words, offsetof(struct check, member),   \
			.flags = COLUMN_LEFT                                                       \
	}

const struct column check_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	{ "resource", "RESOURCE", 11, COLUMN_TEXT, "",
	  "cpu, memory, disk, network, filesystem, tasks, descriptors or cgroup",
	  COLUMN_STRING(struct check, resource), .flags = COLUMN_LEFT | COLUMN_IDENTITY },
	{ "name", "NAME", 16, COLUMN_TEXT, "", "all, or which one",
	  COLUMN_STRING(struct check, name), .flags = COLUMN_LEFT | COLUMN_IDENTITY },
	{ "utilization_pct", "%UTIL", 6, COLUMN_REAL, "%", "how much of it is in use",
	  COLUMN_NUMBER(struct check, utilization_pct) },
	{ "saturation", "SATURATION", 10, COLUMN_REAL, "",
	  "how much work it could not take at once", COLUMN_NUMBER(struct check, saturation) },
	{ "saturation_unit", "UNIT", 17, COLUMN_TEXT, "", "what that counts",
	  COLUMN_STRING(struct check, saturation_unit), .flags = COLUMN_LEFT },
	{ "errors", "ERRORS", 6, COLUMN_INTEGER, "", "in the interval",
	  COLUMN_NUMBER(struct check, errors) },
	{ "verdict", "VERDICT", 9, COLUMN_TEXT, "", "ok, busy, saturated, errors or unknown",
	  get_verdict, .flags = COLUMN_LEFT },
	{ "status", "STATUS", 6, COLUMN_INTEGER, "", "the verdict as --check would exit for it",
	  get_verdict, true },
	{ "pressure_pct", "%STALL", 6, COLUMN_REAL, "%", "time in which some task waited for it",
	  COLUMN_NUMBER(struct check, pressure_pct) },
	WORDS("finding", finding, "the evidence, in words"),
	WORDS("culprits", culprits, "the processes behind it"),
	WORDS("next", next, "the command to run next"),
	{ 0 },
};

static char *span_of(const struct monitor *monitor, const struct delta *delta)
{
	struct buf span = { 0 };

	if (monitor->range.path) {
		buf_puts(&span, " --archive ");
		escape_shell(&span, monitor->range.path);
	}
	if (monitor->history) {
		buf_puts(&span, " --from ");
		clock_put_utc(&span, delta->start_wall_ns);
		buf_puts(&span, " --to ");
		clock_put_utc(&span, delta->end.wall_ns);
	}
	LIST_EACH(root, &monitor->roots) {
		buf_puts(&span, " --sysroot ");
		escape_shell(&span, *root);
	}
	buf_puts(&span, monitor->recorded ? " --summary" : " 1");
	return buf_string(&span);
}

static int worst_first(const void *a, const void *b)
{
	const struct check *left = *(const struct check *const *)a,
			   *right = *(const struct check *const *)b;
	int order = COMPARE(right->verdict, left->verdict);

	if (!order)
		order = COMPARE(right->ours, left->ours);
	if (!order)
		order = COMPARE(greater_known(right->utilization_pct, -1),
				greater_known(left->utilization_pct, -1));
	return order ? order : COMPARE(left, right);
}

typedef LIST(struct check *) check_list;

static check_list ranked(struct check *checks, size_t count)
{
	check_list list = { 0 };

	for (size_t i = 0; i < count; i++)
		*LIST_ADD(&list) = &checks[i];
	if (count)
		qsort(list.items, count, sizeof(struct check *), worst_first);
	return list;
}

static void fit_names(struct table *table, const struct survey *survey)
{
	struct column *column = table_column(table, "name");

	LIST_EACH(check, &survey->checks)
		if (column && (int)strlen(check->name) > column->width && strlen(check->name) <= 40)
			column->width = (int)strlen(check->name);
}

/* Returns how many it left out. */
static size_t put_resource(struct table *table, struct check *checks, size_t count)
{
	check_list list = ranked(checks, count);
	size_t quiet = 0;

	LIST_EACH(check, &list)
		if ((*check)->verdict || ++quiet <= MAX_QUIET_ROWS)
			table_row(table, *check);
	free(list.items);
	return quiet > MAX_QUIET_ROWS ? quiet - MAX_QUIET_ROWS : 0;
}

static void put_table(struct table *table, const struct survey *survey)
{
	struct check *checks = survey->checks.items;
	size_t hidden = 0;

	fit_names(table, survey);
	table_heading(table);
	for (size_t first = 0, end = 0; first < survey->checks.count; first = end) {
		while (end < survey->checks.count &&
		       strcmp(checks[end].resource, checks[first].resource) == 0)
			end++;
		hidden += put_resource(table, checks + first, end - first);
	}
	if (hidden)
		buf_printf(&table->output->buf, "(%zu more are ok; --csv lists all)\n", hidden);
}

/* For a monitoring system, a bar starts the performance data. */
static void put_words(struct buf *out, const char *before, struct buf *words, bool for_plugin)
{
	if (!words->length)
		return;
	buf_puts(out, before);

	size_t start = out->length;

	escape_text(out, words->data);
	for (size_t i = start; for_plugin && i < out->length; i++)
		if (out->data[i] == '|')
			out->data[i] = '/';
}

static void put_unseen(struct buf *out, const char *before, const struct survey *survey)
{
	size_t count = 0;

	LIST_EACH(check, &survey->checks) {
		if (check->verdict != VERDICT_UNKNOWN || check->finding.length ||
		    ++count > MAX_FINDINGS)
			continue;
		buf_printf(out, "%s%s %s", count == 1 ? before : "", count == 1 ? "Not seen:" : ",",
			   check->resource);
		if (strcmp(check->name, "all") != 0) {
			buf_putc(out, ' ');
			escape_text(out, check->name);
		}
	}
	buf_puts(out, count ? ".\n" : "\n");
}

static void put_findings(struct buf *out, const struct survey *survey, bool for_plugin)
{
	check_list list = ranked(survey->checks.items, survey->checks.count);
	size_t count = 0;

	LIST_EACH(each, &list) {
		struct check *check = *each;

		if (!check->finding.length || ++count > MAX_FINDINGS)
			continue;
		put_words(out, count > 1 ? "\n" : "", &check->finding, for_plugin);
		put_words(out, " ", &check->culprits, for_plugin);
		put_words(out, " Next: ", &check->next, for_plugin);
	}
	if (count > MAX_FINDINGS)
		buf_printf(out, "\n%zu lesser findings are left out; --csv has all.",
			   count - MAX_FINDINGS);
	if (!count)
		buf_puts(out, "Nothing is busy, saturated or failing.");
	put_unseen(out, count ? "\n" : " ", survey);
	free(list.items);
}

static void write_text(const struct usestat *self, struct report *report,
		       const struct survey *survey)
{
	static const char *const statuses[] = { "OK", "WARNING", "CRITICAL", "UNKNOWN" };
	const struct delta *delta = survey->delta;
	struct buf *out = &report->table.output->buf;

	if (self->check) {
		buf_printf(out, "USE %s - ", statuses[plugin_status_of(self->worst)]);
	} else if (report->table.style.no_header) {
		LIST_EACH(check, &survey->checks)
			table_row(&report->table, check);
		return;
	} else {
		buf_printf(out, "\n%s %s up to %s\n", report->average ? "All" : "The",
			   clock_length_words(delta->covered_ns).text,
			   clock_moment_words(delta->end.wall_ns).text);
		put_table(&report->table, survey);
		buf_putc(out, '\n');
	}
	put_findings(out, survey, self->check);
}

void write_checks(void *context, struct report *report, const struct delta *delta)
{
	struct usestat *self = context;
	const struct monitor *monitor = &self->monitor;

	if (report->average && !monitor->summary && delta->intervals == 1)
		return;

	char *span = span_of(monitor, delta);
	struct survey survey = { delta, self->thresholds, monitor->live, span };

	survey_take(&survey);
	self->surveyed = true;
	LIST_EACH(check, &survey.checks) {
		buf_string(&check->finding);
		buf_string(&check->culprits);
		buf_string(&check->next);
		if (check->verdict > self->worst &&
		    !(check->verdict == VERDICT_UNKNOWN && check->excusable))
			self->worst = check->verdict;
	}
	if (monitor->text)
		write_text(self, report, &survey);
	else
		LIST_EACH(check, &survey.checks)
			table_row(&report->table, check);
	survey_free(&survey);
	free(span);
}
