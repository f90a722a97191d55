/* The table of checks, and below it the findings. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/escape.h"
#include "usestat.h"
#include "words/words.h"

/* Text shows so many checks of one resource that are ok: the most used. */
#define MAX_QUIET_ROWS 6
#define MAX_FINDINGS 12
/* A look at the profile decodes up to an hour of it, which is too much for each short interval. */
#define PROFILED_NS (240 * NS_PER_S)

/* A check, with its words. */
struct row {
	struct check check; /* a copy that owns nothing */
	const char *resource;
	struct words words;
};

typedef LIST(struct row) row_list;

static struct cell get_verdict(const void *row, int as_number)
{
	enum verdict verdict = ((const struct row *)row)->check.verdict;

	return as_number ? cell_number(plugin_status_of(verdict))
			 : cell_text(verdict_name(verdict));
}

#define WORDS(name, member, help)                                                                  \
	COLUMN(name, name, 0, COLUMN_TEXT, "", help, COLUMN_STRING(struct row, member),            \
	       .flags = COLUMN_LEFT)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("resource", "RESOURCE", 11, COLUMN_TEXT, "",
	       "cpu, memory, disk, network, filesystem, tasks, descriptors or cgroup",
	       COLUMN_STRING(struct row, resource), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("name", "NAME", 16, COLUMN_TEXT, "", "all, or which one",
	       COLUMN_STRING(struct row, check.name), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("utilization_pct", "%UTIL", 6, COLUMN_REAL, "%", "how much of it is in use",
	       COLUMN_NUMBER(struct row, check.utilization_pct)),
	COLUMN("saturation", "SATURATION", 10, COLUMN_REAL, "",
	       "how much work it could not take at once",
	       COLUMN_NUMBER(struct row, check.saturation)),
	COLUMN("saturation_unit", "UNIT", 17, COLUMN_TEXT, "", "what the saturation figure counts",
	       COLUMN_STRING(struct row, check.saturation_unit), .flags = COLUMN_LEFT),
	COLUMN("errors", "ERRORS", 6, COLUMN_INTEGER, "", "errors in the interval",
	       COLUMN_NUMBER(struct row, check.errors)),
	COLUMN("verdict", "VERDICT", 9, COLUMN_TEXT, "", "ok, busy, saturated, errors or unknown",
	       .get = get_verdict, .flags = COLUMN_LEFT),
	COLUMN("status", "STATUS", 6, COLUMN_INTEGER, "",
	       "the verdict as --check would exit for it", .get = get_verdict, .arg = true),
	COLUMN("pressure_pct", "%STALL", 6, COLUMN_REAL, "%",
	       "time in which some task waited for it",
	       COLUMN_NUMBER(struct row, check.pressure_pct)),
	COLUMN("cause", "CAUSE", 0, COLUMN_TEXT, "",
	       "the threshold behind the verdict, with the figure that reached it",
	       COLUMN_STRING(struct row, words.cause), .flags = COLUMN_LEFT),
	WORDS("cgroup_name", check.short_name, "of a cgroup: its container's or its unit's name"),
	WORDS("finding", words.finding, "the evidence, in words"),
	WORDS("culprits", words.culprits, "the processes behind it"),
	WORDS("next", words.next, "the command to run next"),
	{ 0 },
};

/* The options that make another tool look at the same time. */
static char *range_options_for(const struct monitor *monitor, const struct delta *delta)
{
	struct buf span = { 0 };

	if (monitor->history)
		words_put_range(&span, &monitor->range, delta->start_wall_ns, delta->end.wall_ns);
	LIST_EACH(root, &monitor->roots) {
		buf_puts(&span, " --sysroot ");
		escape_shell(&span, *root);
	}
	return buf_string(&span);
}

static row_list rows_of(const struct checklist *checklist, const struct thresholds *thresholds,
			const struct same_time *when)
{
	row_list rows = { 0 };

	LIST_EACH(check, &checklist->checks)
		*LIST_ADD(&rows) = (struct row){ .check = *check,
						 .resource = resource_name(check->resource),
						 .words = words_of_check(check, thresholds, when) };
	return rows;
}

static void rows_free(row_list *rows)
{
	LIST_EACH(row, rows)
		words_free(&row->words);
	free(rows->items);
}

typedef LIST(const struct check *) ranking;

static ranking ranked(const struct row *rows, size_t count)
{
	ranking list = { 0 };

	for (size_t i = 0; i < count; i++)
		*LIST_ADD(&list) = &rows[i].check;
	check_rank(list.items, list.count);
	return list;
}

static const struct row *row_of(const struct check *check)
{
	return (const void *)((const char *)check - offsetof(struct row, check));
}

/* Returns how many it left out. */
static size_t put_resource(struct table *table, const struct row *rows, size_t count)
{
	ranking list = ranked(rows, count);
	size_t quiet = 0;

	LIST_EACH(check, &list)
		if ((*check)->verdict || (*check)->is_layer || ++quiet <= MAX_QUIET_ROWS)
			table_row(table, row_of(*check));
	free(list.items);
	return quiet > MAX_QUIET_ROWS ? quiet - MAX_QUIET_ROWS : 0;
}

static void put_table(struct table *table, const row_list *rows)
{
	size_t hidden = 0;

	LIST_EACH(row, rows)
		table_widen(table, "name", row->check.name);
	table_heading(table);
	for (size_t first = 0, end = 0; first < rows->count; first = end) {
		while (end < rows->count &&
		       rows->items[end].resource == rows->items[first].resource)
			end++;
		hidden += put_resource(table, rows->items + first, end - first);
	}
	if (hidden)
		buf_printf(&table->output->buf, "(%zu more are ok; --csv lists all)\n", hidden);
}

typedef void text_writer(struct buf *out, const char *text);

static void put_part(struct buf *out, const char *before, text_writer *put, const char *text)
{
	if (text) {
		buf_puts(out, before);
		put(out, text);
	}
}

static void put_unseen(struct buf *out, const char *before, text_writer *put_words,
		       const row_list *rows)
{
	size_t count = 0;

	LIST_EACH(row, rows) {
		if (row->check.verdict != VERDICT_UNKNOWN || row->words.finding ||
		    ++count > MAX_FINDINGS)
			continue;
		buf_printf(out, "%s%s %s", count == 1 ? before : "", count == 1 ? "Not seen:" : ",",
			   row->resource);
		if (strcmp(row->check.name, CHECK_ALL) != 0) {
			buf_putc(out, ' ');
			put_words(out, row->check.name);
		}
	}
	buf_puts(out, count ? ".\n" : "\n");
}

static void put_conclusions(struct buf *out, const row_list *rows, bool for_plugin)
{
	text_writer *put_words = for_plugin ? plugin_put_words : escape_text;
	text_writer *put_command = for_plugin ? plugin_put_command : escape_controls;
	ranking list = ranked(rows->items, rows->count);
	size_t count = 0;

	LIST_EACH(check, &list) {
		const struct row *row = row_of(*check);

		if (!row->words.finding || ++count > MAX_FINDINGS)
			continue;
		put_part(out, count > 1 ? "\n" : "", put_words, row->words.finding);
		put_part(out, " ", put_words, row->words.culprits);
		put_part(out, " Next: ", put_command, row->words.next);
	}
	if (count > MAX_FINDINGS)
		buf_printf(out, "\n%zu lesser findings are left out; --csv has all.",
			   count - MAX_FINDINGS);
	if (!count)
		buf_puts(out, "Nothing is busy, saturated or failing.");
	put_unseen(out, count ? "\n" : " ", put_words, rows);
	free(list.items);
}

static bool is_any_saturated(const row_list *rows)
{
	LIST_EACH(row, rows)
		if (row->check.verdict >= VERDICT_SATURATED)
			return true;
	return false;
}

static void put_page(struct table *table, const struct report_input *input, const row_list *rows)
{
	struct buf *out = &table->output->buf;

	buf_printf(out, "\n%s %s up to %s\n", input->average ? "All" : "The",
		   clock_length_words(input->delta->covered_ns).text,
		   clock_moment_words(input->delta->end.wall_ns).text);
	put_table(table, rows);
	buf_putc(out, '\n');
	put_conclusions(out, rows, false);
	if (((const struct usestat *)input->options)->monitor.live && !is_any_saturated(rows))
		buf_puts(
			out,
			"If a program is slow all the same, see what it waits for: waitstat -p PID\n");
}

static void put_for_plugin(struct buf *out, const struct checklist *checklist, const row_list *rows)
{
	struct buf lines = { 0 };

	put_conclusions(&lines, rows, true);
	plugin_put_result(out, checklist->verdict, buf_string(&lines), &checklist->checks);
	buf_free(&lines);
}

/* A live run that reports only at its end still has to look for culprits while their trouble lasts.
 */
void checks_follow(void *context, const struct delta *interval)
{
	struct usestat *self = context;
	const struct monitor *monitor = &self->monitor;

	if (self->workload)
		return;
	if (monitor->text || monitor->summary)
		trends_follow(&self->trends, interval);
	if (self->evidence && monitor->summary && monitor->count != 1) {
		struct checklist unreported =
			checklist_make(&(struct check_input){ .delta = interval,
							      .thresholds = &self->thresholds,
							      .evidence = self->evidence });

		checklist_free(&unreported);
	}
}

static void put_checks(struct table *table, const struct report_input *input)
{
	struct usestat *self = input->options;
	const struct monitor *monitor = &self->monitor;

	if (input->average && !monitor->summary && input->delta->intervals == 1)
		return;

	char *range_options = range_options_for(monitor, input->delta);
	char *options = mem_format("%s%s", range_options, monitor->recorded ? " --summary" : " 1");
	bool is_long = input->average || input->delta->covered_ns >= PROFILED_NS;
	struct same_time when = { .live = monitor->live,
				  .options = options,
				  .files = monitor->history && is_long ? &monitor->range.files
								       : NULL,
				  .range_options = range_options,
				  .from_ns = input->delta->start_wall_ns,
				  .to_ns = input->delta->end.wall_ns };
	struct checklist checklist = checklist_make(
		&(struct check_input){ .delta = input->delta,
				       .thresholds = &self->thresholds,
				       .evidence = self->evidence,
				       .trends = input->average ? &self->trends : NULL });
	row_list rows = rows_of(&checklist, &self->thresholds, &when);

	self->checked = true;
	if (checklist.verdict > self->worst)
		self->worst = checklist.verdict;
	if (monitor->text && self->check)
		put_for_plugin(&table->output->buf, &checklist, &rows);
	else if (monitor->text && !table->style.no_header)
		put_page(table, input, &rows);
	else
		LIST_EACH(row, &rows)
			table_row(table, row);
	rows_free(&rows);
	checklist_free(&checklist);
	free(options);
	free(range_options);
}

#define DEFAULTS "resource,name,utilization_pct,saturation,saturation_unit,errors,verdict"

const struct report check_report = {
	.name = "checks",
	.columns = columns,
	.text_defaults = DEFAULTS ",cause",
	.machine_defaults =
		"time,interval_s," DEFAULTS ",pressure_pct,finding,culprits,next,cause,cgroup_name",
	.rows = put_checks,
	.section = SECTION_SYSTEM,
};
