/* What stands around the rows: banner and headings, laid out as sysstat does. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "monitor/internal.h"

struct report *monitor_add_report(struct monitor *monitor, const char *columns,
				  report_writer *write, struct error *error)
{
	struct table_style style = cli_style(&monitor->cli, &monitor->output);

	if (monitor->reports.count && !monitor->text) {
		fail_usage(error,
			   "cannot write several tables but as text: a stream has one schema");
		fail_remedy(error, "ask for one report at a time");
		return NULL;
	}
	if (monitor->reports.count && style.columns && style.columns[0] != '+') {
		fail_usage(error, "cannot choose the columns of several tables at once");
		fail_remedy(error, "ask for one report at a time, or add to each: --columns +NAME");
		return NULL;
	}

	struct report *report = mem_alloc(1, sizeof(*report));

	*LIST_ADD(&monitor->reports) = report;
	report->monitor = monitor;
	report->write = write;
	table_init(&report->table, &monitor->output, &style);
	if (!table_choose(&report->table, monitor->cli.columns, columns, error))
		return NULL;

	struct column *time = table_column(&report->table, "time");
	if (time && monitor->dated) {
		time->flags |= COLUMN_DATED;
		time->width = 19;
	}
	return report;
}

void report_write_system(void *self, struct report *report, const struct delta *delta)
{
	(void)self;
	table_row(&report->table, &delta);
}

void reports_free(struct monitor *monitor)
{
	LIST_EACH(report, &monitor->reports) {
		table_free(&(*report)->table);
		free(*report);
	}
	free(monitor->reports.items);
}

static bool is_spacious(const struct monitor *monitor)
{
	return monitor->text && !monitor->no_banner && !monitor->cli.style.no_header;
}

static void put_word(struct buf *out, const char *word, const char *after)
{
	escape_text(out, word[0] ? word : "-");
	buf_puts(out, after);
}

void reports_banner(struct monitor *monitor, const struct snapshot *first)
{
	int64_t cpus = section_get(&first->sections[SECTION_SYSTEM], 0, SYSTEM_CPUS);
	const struct host *host = &first->host;
	struct buf *out = &monitor->output.buf;

	if (!monitor->text)
		table_heading(&monitor->reports.items[0]->table);
	if (!is_spacious(monitor))
		return;
	buf_puts(out, "Linux ");
	put_word(out, host->release, " (");
	put_word(out, host->name, ") \t");
	clock_put_local(out, first->at.wall_ns, "%m/%d/%y \t_");
	put_word(out, host->machine, "_\t");
	if (cpus == GAP)
		buf_puts(out, "(- CPU)\n");
	else
		buf_printf(out, "(%" PRId64 " CPU)\n", cpus);
}

void report_heading(struct report *report)
{
	struct monitor *monitor = report->monitor;
	const struct table *table = &report->table;
	bool scrolled_away = monitor->terminal_rows > 4 &&
			     (int)table->lines_since_heading >= monitor->terminal_rows - 3;

	if (report->one_row && monitor->reports.count == 1 && table->has_heading && !scrolled_away)
		return;
	if (is_spacious(monitor))
		buf_putc(&monitor->output.buf, '\n');
	table_heading(&report->table);
}

void reports_write(struct monitor *monitor, const struct delta *delta, bool average)
{
	LIST_EACH(each, &monitor->reports) {
		struct report *report = *each;
		bool labelled = average && !monitor->no_average;

		/* Without the column that labels it, an average would pass for one more interval.
		 */
		if (labelled && !monitor->summary && !report->labels_average &&
		    !table_column(&report->table, "time"))
			continue;
		report->average = average;
		table_set_interval(&report->table, delta->start_wall_ns, delta->end.wall_ns,
				   delta->covered_ns, labelled ? "Average:" : NULL);
		if (monitor->text && !report->bare)
			report_heading(report);
		report->write(monitor->self, report, delta);
	}
}

bool reports_finish(struct monitor *monitor, struct error *error)
{
	return !monitor->reports.count || table_finish(&monitor->reports.items[0]->table, error);
}
