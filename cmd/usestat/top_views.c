/* The browser's tables, and the commands that print them. */
#include "base/clock.h"
#include "report/devices.h"
#include "report/sockets.h"
#include "report/tasks.h"
#include "report/waits.h"
#include "top.h"
#include "words/incidents.h"

#define PROCESSES "pid,user,cpu_pct,sys_pct,rss_kib,read_kib_per_s,write_kib_per_s,command"
#define THREADS "pid,tid,usr_pct,sys_pct,wait_pct,cpu_pct,rss_kib,command"
#define WAITS "pid,threads,state,call,avg_ms,command,object"
#define SOCKETS "pid,kib_per_s,retransmits_per_s,rtt_ms,peer,command"

#define VIEW(name_, subject_, report_, command_, columns_, order_, ...)                            \
	{                                                                                          \
		.name = (name_), .subject = SUBJECT_##subject_, .report = (report_),               \
		.command = (command_), .columns = (columns_), .order = (order_), __VA_ARGS__       \
	}

/* Those of one subject are neighbours. All but the last column fit 80 cells, and a process's id
 * comes first. */
const struct view views[] = {
	VIEW("processes", MACHINE, &task_report, "pstat -p ALL", PROCESSES, "cpu_pct",
	     .below = SUBJECT_PROCESS),
	VIEW("cgroups", MACHINE, &cgroup_report, "cgstat",
	     "cpu_pct,throttled_pct,memory_kib,memory_used_pct,io_pressure_pct,cgroup", "cpu_pct",
	     .below = SUBJECT_CGROUP),
	VIEW("disks", MACHINE, &disk_report, "diskstat -d",
	     "device,requests_per_s,read_kib_per_s,write_kib_per_s,await_ms,queue_length,util_pct",
	     "util_pct", .below = SUBJECT_DISK),
	VIEW("links", MACHINE, &link_report, "linkstat",
	     "link,rx_kib_per_s,tx_kib_per_s,rx_drops_per_s,tx_drops_per_s,rx_errors_per_s,util_pct",
	     "tx_kib_per_s", .below = SUBJECT_NETWORK),
	VIEW("connections", MACHINE, &connection_report, "linkstat --connections", SOCKETS,
	     "kib_per_s", .below = SUBJECT_PROCESS),
	VIEW("waits", MACHINE, &wait_report, "waitstat", WAITS, "threads", .is_run = true,
	     .below = SUBJECT_PROCESS),
	VIEW("incidents", MACHINE, &incident_report, "usestat --incidents",
	     "start,length,resource,verdict,culprit,name", NULL, .below = SUBJECT_MOMENT),

	VIEW("processes", CGROUP, &task_report, "pstat -p ALL", PROCESSES, "cpu_pct",
	     .below = SUBJECT_PROCESS),
	VIEW("waits", CGROUP, &wait_report, "waitstat", WAITS, "threads", .is_run = true,
	     .below = SUBJECT_PROCESS),

	VIEW("users", DISK, &disk_user_report, "diskstat --by process",
	     "pid,read_kib_per_s,read_await_ms,write_kib_per_s,write_await_ms,flushes_per_s,command",
	     NULL, .is_run = true, .below = SUBJECT_PROCESS),

	VIEW("connections", NETWORK, &connection_report, "linkstat --connections", SOCKETS,
	     "kib_per_s", .below = SUBJECT_PROCESS),
	VIEW("listeners", NETWORK, &listener_report, "linkstat --listeners",
	     "pid,protocol,address,port,queue,backlog,drops_per_s,command", "drops_per_s",
	     .below = SUBJECT_PROCESS),

	VIEW("threads", PROCESS, &task_report, "pstat -t", THREADS, "cpu_pct",
	     .below = SUBJECT_THREAD),
	VIEW("waits", PROCESS, &wait_report, "waitstat", WAITS, "threads", .is_run = true),
	VIEW("functions", PROCESS, NULL, "preport --no-children", NULL, NULL, .is_run = true),

	VIEW("functions", THREAD, NULL, "preport --no-children", NULL, NULL, .is_run = true),
	{ 0 },
};

const struct view *view_find(enum subject subject, const char *name)
{
	for (const struct view *view = views; view->name; view++)
		if (view->subject == subject && (!name || strcmp(view->name, name) == 0))
			return view;
	return NULL;
}

const struct view *view_beside(const struct view *view, int direction)
{
	const struct view *first = view_find(view->subject, NULL), *end = first + 1;

	while (end->name && end->subject == view->subject)
		end++;
	return first + (view - first + direction + (end - first)) % (end - first);
}

void view_open_table(const struct view *view, struct table *table, struct output *output)
{
	struct error never;

	table_init(table, output, &(struct table_style){ 0 });
	if (view->report)
		table_choose(table, view->report->columns, view->columns, &never);
}

static struct needs own_needs(const struct view *view)
{
	struct table table;

	if (view->is_run)
		return (struct needs){ 0 };
	view_open_table(view, &table, NULL);

	struct needs needs = table_needs(&table);

	needs_add(&needs, view->report->needs);
	needs.sections |= NEED(view->report->section) |
			  (view->subject == SUBJECT_PROCESS ? NEED(SECTION_THREAD) : 0);
	table_free(&table);
	return needs;
}

/* Most views then have the same, and the way between them takes no new sample. Redrawing has to be
 * cheap, so what idle tasks hold is as it was when they last ran. */
struct needs view_needs(const struct view *view)
{
	struct needs needs = own_needs(view);

	needs_add(&needs, own_needs(views));
	needs.sections |= NEED(SECTION_SYSTEM) | NEED(SECTION_CGROUP) | NEED(SECTION_DISK) |
			  NEED(SECTION_LINK);
	needs.details = DETAIL_AS_LAST_RUN(needs.details | checklist_needs.details);
	return needs;
}

static void add(string_list *words, const char *option, char *value)
{
	if (option)
		*LIST_ADD(words) = mem_string(option);
	*LIST_ADD(words) = value;
}

static void add_subject(string_list *words, const struct place *place, bool is_live)
{
	bool is_profile = !place->view->report;

	if (place->view->subject == SUBJECT_CGROUP)
		add(words, "--cgroup", mem_string(place->name));
	else if (place->view->subject == SUBJECT_DISK)
		add(words, NULL, mem_string(place->name));
	else if (place->view->subject == SUBJECT_PROCESS)
		add(words, is_profile && !is_live ? "--pid" : "-p", mem_format("%.0f", place->pid));
	else if (place->view->subject == SUBJECT_THREAD)
		add(words, is_live ? "-t" : "--tid", mem_format("%.0f", place->tid));
}

static char *moment_word(int64_t wall_ns)
{
	struct buf word = { 0 };

	clock_put_utc(&word, wall_ns);
	return buf_string(&word);
}

static void add_range(string_list *words, const struct range *range, int64_t from_ns, int64_t to_ns)
{
	if (range->path)
		add(words, "--archive", mem_string(range->path));
	add(words, "--from", moment_word(from_ns));
	if (to_ns != INT64_MAX)
		add(words, "--to", moment_word(to_ns));
}

static void add_time(string_list *words, const struct view *view, const struct timeline *time)
{
	if (view->below == SUBJECT_MOMENT) {
		if (time->replay && time->range.files.span.first_ns != GAP)
			add_range(words, &time->range, time->range.files.span.first_ns,
				  time->range.to_ns);
		return;
	}
	if (view->report || time->is_live)
		add(words, NULL, mem_string(view->report ? "--summary" : "--live"));
	if (time->is_live) {
		add(words, NULL, mem_format("%g", clock_seconds(time->interval_ns)));
		add(words, NULL, mem_string("1"));
	} else {
		add_range(words, &time->range, time->delta.start_wall_ns, time->delta.end.wall_ns);
	}
}

string_list view_command(const struct place *place, const struct timeline *time)
{
	const struct view *view = place->view;
	string_list words = string_list_split(view->command, " ");

	add_subject(&words, place, time->is_live);
	if (place->order)
		add(&words, "--sort", mem_string(place->order->name));
	if (view->columns)
		add(&words, "--columns", mem_string(view->columns));
	add_time(&words, view, time);
	return words;
}
