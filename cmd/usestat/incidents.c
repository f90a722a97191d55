/* --incidents: what went wrong in a range of history, each thing once. */
#include "words/incidents.h"
#include "base/clock.h"
#include "base/escape.h"
#include "base/strings.h"
#include "incident/search.h"
#include "usestat.h"

#define LAST_DAY "-24h"

bool incidents_adjust(struct usestat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (monitor->roots.count || monitor->every_ns)
		return fail_usage(
			error,
			"cannot use %s with --incidents, which judges each interval of an archive",
			monitor->every_ns ? "--every" : "--sysroot");
	if (monitor->cli.style.format == TABLE_OPENMETRICS)
		return fail_usage(
			error,
			"cannot write incidents as metrics: they are events; use --csv or --json");
	self->of_last_day = !range_given(&monitor->range);
	if (self->of_last_day)
		monitor->range.from = LAST_DAY;
	return true;
}

static void put_story(struct buf *out, const struct incident_row *row)
{
	buf_puts(out, "    ");
	escape_text(out, row->words.finding ? row->words.finding : "");
	if (row->words.culprits) {
		buf_putc(out, ' ');
		escape_text(out, row->words.culprits);
	}
	if (row->words.next) {
		buf_puts(out, "\n    Next: ");
		escape_controls(out, row->words.next);
	}
	buf_putc(out, '\n');
}

static void put_total(struct buf *out, const struct incident_search *search)
{
	struct time_span span = search->span;
	size_t count = 0;

	LIST_EACH(incident, &search->episodes.incidents) {
		count += incident->kind != INCIDENT_NOTE;
		time_span_include(&span, incident->start_ns);
		time_span_include(&span, incident->end_ns);
	}
	buf_puts(out, search->episodes.incidents.count ? "\n" : "");
	if (count)
		buf_printf(out, "%zu incident%s", count, string_plural((double)count, "s"));
	else
		buf_puts(out, "No incidents");
	buf_printf(out, " from %s to %s", clock_moment_words(span.first_ns).text,
		   clock_moment_words(span.last_ns).text);
	clock_put_local(out, span.last_ns, " %Z.\n");
}

static void put_incidents(struct usestat *self, struct table *table,
			  const struct incident_search *search)
{
	const incident_list *incidents = &search->episodes.incidents;
	bool for_people = self->monitor.text && !table->style.no_header;

	LIST_EACH(incident, incidents)
		table_widen(table, "name", incident->check.name);
	if (incidents->count || !self->monitor.text)
		table_heading(table);
	LIST_EACH(incident, incidents) {
		struct incident_row row =
			incident_row_of(incident, &self->thresholds, &self->monitor.range);

		table_row(table, &row);
		if (for_people && !table_column(table, "finding"))
			put_story(&table->output->buf, &row);
		words_free(&row.words);
	}
	if (for_people)
		put_total(&table->output->buf, search);
}

bool incidents_list(struct usestat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct table_style style = cli_style(&monitor->cli, &monitor->output);
	struct incident_search search;
	struct table table;
	bool ok;

	table_init(&table, &monitor->output, &style);
	incident_search_begin(&search, &monitor->range, &self->thresholds);
	search.expects_present = self->of_last_day;
	ok = table_choose(&table, incident_report.columns,
			  monitor->text ? incident_report.text_defaults
					: incident_report.machine_defaults,
			  error);
	while (ok && !search.done)
		ok = incident_search_step(&search, error) &&
		     (!signals_take_stop().signal ||
		      fail(error, "stopped before the range had been searched"));
	if (ok)
		put_incidents(self, &table, &search);
	incident_search_free(&search);
	table_free(&table);
	return ok;
}
