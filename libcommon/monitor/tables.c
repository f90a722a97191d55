/* A monitor's tables, with the banner and headings around their rows as sysstat lays them out. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/escape.h"
#include "monitor/internal.h"

struct monitor_table *monitor_show(struct monitor *monitor, const struct report *report,
				   const char *columns, void *options, struct error *error)
{
	struct table_style style = cli_style(&monitor->cli, &monitor->output);

	if (monitor->tables.count && !monitor->text) {
		fail_usage(error,
			   "cannot write several tables but as text: a stream has one schema");
		fail_remedy(error, "ask for one report at a time");
		return NULL;
	}
	if (monitor->tables.count && style.columns && style.columns[0] != '+') {
		fail_usage(error, "cannot choose the columns of several tables at once");
		fail_remedy(error, "ask for one report at a time, or add to each: --columns +NAME");
		return NULL;
	}

	struct monitor_table *shown = mem_alloc(1, sizeof(*shown));

	*shown = (struct monitor_table){
		.monitor = monitor, .report = report, .options = options, .one_row = report->one_row
	};
	*LIST_ADD(&monitor->tables) = shown;
	monitor->essential |= NEED(report->section);
	needs_add(&monitor->needs, report->needs);
	style.one_of_several = true;
	table_init(&shown->table, &monitor->output, &style);
	if (!columns)
		columns = monitor->text ? report->text_defaults : report->machine_defaults;
	if (!table_choose(&shown->table, report->columns, columns, error))
		return NULL;

	struct column *time = table_column(&shown->table, "time");
	struct column *shared =
		report->shared_column ? table_column(&shown->table, report->shared_column) : NULL;

	if (shared)
		shared->metric = report->own_metric;
	if (time && monitor->dated) {
		time->flags |= COLUMN_DATED;
		time->width = 19;
	}
	return shown;
}

static bool is_shown(const struct monitor *monitor, const char *column)
{
	LIST_EACH(shown, &monitor->tables)
		if (table_column(&(*shown)->table, column))
			return true;
	return false;
}

/* Each column that the user added has to belong to some table. */
static bool check_added_columns(const struct monitor *monitor, struct error *error)
{
	const char *chosen = monitor->cli.style.columns;

	if (!chosen || chosen[0] != '+' || !monitor->tables.count)
		return true;

	string_list words = string_list_split(chosen, ",");
	bool ok = true;

	LIST_EACH(word, &words) {
		const char *name = *word;

		scan_prefix(&name, "+");
		name = scan_blanks(name);
		ok = ok && (is_shown(monitor, name) ||
			    column_refuse(cli_columns(&monitor->cli), name, strlen(name), error));
	}
	string_list_free(&words);
	return ok;
}

bool tables_settle(struct monitor *monitor, struct error *error)
{
	return check_added_columns(monitor, error) &&
	       row_order_settle(&monitor->order, cli_columns(&monitor->cli), monitor->default_order,
				error);
}

void tables_free(struct monitor *monitor)
{
	LIST_EACH(shown, &monitor->tables) {
		table_free(&(*shown)->table);
		free(*shown);
	}
	free(monitor->tables.items);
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

void tables_banner(struct monitor *monitor, const struct snapshot *first)
{
	int64_t cpus = section_get(&first->sections[SECTION_SYSTEM], 0, SYSTEM_CPUS);
	const struct host *host = &first->host;
	struct buf *out = &monitor->output.buf;

	if (!monitor->text)
		table_heading(&monitor->tables.items[0]->table);
	if (!is_spacious(monitor))
		return;
	buf_puts(out, "Linux ");
	put_word(out, host->release, " (");
	put_word(out, host->name, ") \t");
	clock_put_local(out, first->at.wall_ns, monitor->iso_banner ? "%F \t_" : "%m/%d/%y \t_");
	put_word(out, host->machine, "_\t");
	if (cpus == GAP)
		buf_puts(out, "(- CPU)\n");
	else
		buf_printf(out, "(%" PRId64 " CPU)\n", cpus);
}

static void put_heading(struct monitor_table *shown)
{
	struct monitor *monitor = shown->monitor;
	const struct table *table = &shown->table;
	bool scrolled_away = monitor->terminal_rows > 4 &&
			     (int)table->lines_since_heading >= monitor->terminal_rows - 3;

	if (shown->one_row && monitor->tables.count == 1 && table->has_heading && !scrolled_away)
		return;
	if (is_spacious(monitor))
		buf_putc(&monitor->output.buf, '\n');
	if (!shown->report->own_heading)
		table_heading(&shown->table);
}

void monitor_put_rows(struct monitor_table *shown, const struct delta *delta)
{
	shown->report->rows(&shown->table, &(struct report_input){ .report = shown->report,
								   .delta = delta,
								   .average = shown->average,
								   .order = &shown->monitor->order,
								   .options = shown->options });
}

void tables_write(struct monitor *monitor, const struct delta *delta, bool average)
{
	bool labelled = average && !monitor->no_average;

	LIST_EACH(each, &monitor->tables) {
		struct monitor_table *shown = *each;

		/* Without the column that labels it, an average would pass for an interval. */
		if (labelled && !monitor->summary && !shown->labels_average &&
		    !table_column(&shown->table, "time"))
			continue;
		shown->average = average;
		table_set_interval(&shown->table, delta->start_wall_ns, delta->end.wall_ns,
				   delta->covered_ns, labelled ? "Average:" : NULL);
		if (monitor->text && !shown->bare)
			put_heading(shown);
		if (shown->write)
			shown->write(monitor->self, shown, delta);
		else
			monitor_put_rows(shown, delta);
	}
}

bool tables_finish(struct monitor *monitor, struct error *error)
{
	return !monitor->tables.count || table_finish(&monitor->tables.items[0]->table, error);
}

struct needs monitor_column_needs(const struct monitor *monitor)
{
	struct needs needs = { 0 };

	LIST_EACH(shown, &monitor->tables)
		needs_add(&needs, table_needs(&(*shown)->table));
	if (monitor->order.column)
		needs_add(&needs, monitor->order.column->needs);
	return needs;
}
