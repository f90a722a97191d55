/* The rows of the browser's table: from a report, or from what a command printed. */
#include <stdlib.h>

#include "base/scan.h"
#include "figure/disk.h"
#include "report/devices.h"
#include "report/sockets.h"
#include "report/tasks.h"
#include "top.h"
#include "words/incidents.h"

#define UNSAMPLED "This interval was sampled without the rest of this table; Space goes on."

void rows_clear(struct top *top)
{
	LIST_EACH(row, &top->rows) {
		free(row->line);
		free(row->key);
		free(row->name);
	}
	top->rows.count = 0;
	free(top->heading);
	free(top->remark);
	top->heading = top->remark = NULL;
}

/* NULL if the filter keeps it out. */
static struct row *add_row(struct top *top, const char *line)
{
	const char *wanted = prompt_text(&top_place(top)->filter);
	char *copy = mem_substring(line, strcspn(line, "\n"));

	if (wanted && !strcasestr(copy, wanted)) {
		free(copy);
		return NULL;
	}
	*LIST_ADD(&top->rows) = (struct row){ .line = copy, .pid = NAN, .tid = NAN };
	return &top->rows.items[top->rows.count - 1];
}

struct reading {
	struct top *top;
	struct table table;
	struct output text; /* has the line of the row in hand */
	size_t count;	    /* of all the rows that there were */
};

static struct cell cell_of(struct reading *reading, const struct table_cells *cells,
			   const char *name)
{
	const struct column *column = table_column(&reading->table, name);

	return column ? cells->cells[column - reading->table.columns.items] : CELL_GAP;
}

static void take_row(void *context, const struct table_cells *cells)
{
	static const char *const namers[SUBJECT_COUNT] = { [SUBJECT_CGROUP] = "cgroup",
							   [SUBJECT_DISK] = "device",
							   [SUBJECT_NETWORK] = "link",
							   [SUBJECT_PROCESS] = "command",
							   [SUBJECT_THREAD] = "command" };
	struct reading *reading = context;
	const struct place *place = top_place(reading->top);
	const char *namer = namers[place->view->below];
	const char *name = namer ? cell_of(reading, cells, namer).text : NULL;
	struct row *row = add_row(reading->top, buf_string(&reading->text.buf));

	reading->text.buf.length = 0;
	if (row) {
		row->key = mem_string(cells->key);
		row->name = name ? mem_string(name) : NULL;
		row->pid = cell_of(reading, cells, "pid").number;
		row->tid = cell_of(reading, cells, "tid").number;
		row->number = reading->count;
	}
	reading->count++;
}

/* The options that confine each report to the place's subject. */
struct confinement {
	struct task_view tasks;
	struct item_filter disks;
	struct socket_view sockets;
	struct incident_view incidents;
};

static bool is_worth_a_row(void *unused, const struct item *disk)
{
	(void)unused;
	return disk_is_whole_and_used(disk);
}

static void *confine(struct confinement *options, const struct place *place,
		     const struct timeline *time)
{
	const struct section *processes = &time->delta.sections[SECTION_PROCESS];
	const struct report *report = place->view->report;

	options->tasks.idle_too = true;
	options->tasks.from_archive = !time->is_live;
	if (place->view->subject == SUBJECT_CGROUP)
		options->tasks.cgroup = place->name;
	if (place->view->subject == SUBJECT_PROCESS) {
		size_t row = section_find(processes, (int64_t)place->pid);

		section_copy_rows(&options->tasks.originals, processes, row, row != NO_ROW);
		options->tasks.threads = options->tasks.originals.collected = true;
	}
	options->incidents = (struct incident_view){ .list = &time->search.episodes.incidents,
						     .thresholds = time->thresholds };
	if (report == &task_report)
		return &options->tasks;
	if (report == &disk_report)
		return &options->disks;
	if (report == &connection_report || report == &listener_report)
		return &options->sockets;
	return report == &incident_report ? &options->incidents : NULL;
}

static const char *why_empty(const struct place *place, const struct timeline *time)
{
	if (prompt_text(&place->filter))
		return "No row has what the filter asks for.";
	if (place->view->report == &incident_report)
		return !time->replay ? "Incidents are found in the archive, which sysrec writes."
		       : time->search.done ? "There are none."
					   : "Searching the archive...";
	if (time->is_starting)
		return "Sampling...";
	if (time->is_live && live_is_outdated(time))
		return UNSAMPLED;
	if (!time->delta.sections[place->view->report->section].collected)
		return time->is_live
			       ? "These cannot be read here."
			       : "These were not recorded, or only the archive's owner may read them.";
	return place->view->subject == SUBJECT_PROCESS
		       ? "The process was not there in this interval."
		       : "There are none.";
}

static void read_report(struct top *top)
{
	const struct place *place = top_place(top);
	const struct report *report = place->view->report;
	const struct delta *delta = &top->time.delta;
	struct confinement options = { .tasks = TASK_VIEW_INIT, .disks.passes = is_worth_a_row };
	struct reading reading = { .top = top, .text.fd = -1 };

	view_open_table(place->view, &reading.table, &reading.text);
	table_set_interval(&reading.table, delta->start_wall_ns, delta->end.wall_ns,
			   delta->covered_ns, NULL);
	table_heading(&reading.table);
	top->heading = mem_substring(reading.text.buf.data, reading.text.buf.length - 1);
	reading.text.buf.length = 0;
	reading.table.take_cells = take_row;
	reading.table.context = &reading;
	if (delta->intervals)
		report->rows(&reading.table,
			     &(struct report_input){
				     .report = report,
				     .delta = delta,
				     .order = &(struct row_order){ .column = place->order },
				     .options = confine(&options, place, &top->time) });
	if (!top->rows.count)
		top->remark = mem_string(why_empty(place, &top->time));
	else if (place->view->subject == SUBJECT_PROCESS && !top->time.is_live &&
		 reading.count == 1)
		top->remark = mem_string(
			"Its threads are not in the archive; sysrec --threads stores them.");
	else if (place->view->subject == SUBJECT_PROCESS && top->time.is_live &&
		 live_is_outdated(&top->time))
		top->remark = mem_string(UNSAMPLED);
	task_view_free(&options.tasks);
	table_free(&reading.table);
	buf_free(&reading.text.buf);
}

/* The table is what follows the last blank line. */
static void read_printed(struct top *top)
{
	const char *line = buf_string(&top->printed);

	for (const char *blank; (blank = strstr(line, "\n\n")) && blank[2];)
		line = blank + 2;
	top->heading = mem_substring(line, strcspn(line, "\n"));
	while (*(line = scan_next_line(line))) {
		struct row *row = add_row(top, line);
		const char *first = scan_blanks(line);

		if (row && top_place(top)->view->report && *first >= '1' && *first <= '9')
			row->pid = strtod(first, NULL);
	}
	if (top->told.length)
		top->remark = mem_string(top->told.data);
}

/* The cursor stays on its row, wherever that has gone. */
void rows_make(struct top *top)
{
	struct place *place = top_place(top);

	rows_clear(top);
	if (place->view->is_run)
		read_printed(top);
	else
		read_report(top);
	LIST_EACH(row, &top->rows)
		if (place->key && row->key && strcmp(row->key, place->key) == 0)
			place->cursor = row - top->rows.items;
}

void rows_refresh(struct top *top)
{
	const struct place *place = top_place(top);
	string_list words = view_command(place, &top->time);
	struct error error;

	job_stop(&top->job);
	top->job_ns = clock_now_ns(CLOCK_REALTIME);
	if (place->view->is_run && !job_start(&top->job, &words, &error))
		top_tell(&error);
	string_list_free(&words);
	rows_make(top);
}
