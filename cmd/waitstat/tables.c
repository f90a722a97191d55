/* Which tables there are, with which columns. */
#include "waitstat.h"

#define TERMINAL_ROWS 20
#define TERMINAL_STACKS 5

static struct cell get_length(const void *row, int unused)
{
	(void)unused;
	return cell_number(((const struct wait_row *)row)->ended_ns / 1e6);
}

static const struct column slow_columns[] = {
	COLUMN("time", "TIME", 11, COLUMN_TIME, "",
	       "when the wait ended; local in text, otherwise UTC", .flags = COLUMN_LEFT),
	COLUMNS_OF_A_WAIT,
	COLUMN("wait_ms", "WAIT-ms", 10, COLUMN_REAL, "ms",
	       "its length; of one that began before waitstat did, the part that was seen",
	       .get = get_length, .decimals = 3),
	{ 0 },
};

/* They are written as they come. */
static void put_no_rows(struct table *table, const struct report_input *input)
{
	(void)table;
	(void)input;
}

static const struct report slow_report = {
	.name = "slow waits",
	.columns = slow_columns,
	.text_defaults = "time,wait_ms,tid,state,call,object,waker,command",
	.machine_defaults =
		"time,pid,tid,command,state,call,object,waker,wait_ms,kind,holder,holder_pid",
	.rows = put_no_rows,
	.section = SECTION_WAIT,
};

static double id_or_gap(int64_t id)
{
	return id > 0 ? (double)id : NAN;
}

static void put_slow(void *context, const struct wait_entry *wait, int64_t end_wall_ns)
{
	const struct waitstat *self = context;
	const struct wait_reason *reason = &wait->reason;
	struct table *table = &self->slow->table;

	if (!wait_view_shows(&self->view, reason->state))
		return;
	table_set_interval(table, end_wall_ns, end_wall_ns, 0, NULL);
	if (!table->has_heading)
		table_heading(table);
	table_row(table, &(struct wait_row){ .pid = id_or_gap(wait->pid),
					     .tid = id_or_gap(wait->tid),
					     .command = wait->thread ? wait->thread : wait->process,
					     .cgroup = wait->cgroup,
					     .state = wait_state_name(reason->state),
					     .call = reason->call,
					     .object = reason->object,
					     .kind = reason->kind,
					     .caller = reason->caller,
					     .waker = wait->waker,
					     .waker_id = id_or_gap(wait->waker_id),
					     .holder = reason->holder,
					     .holder_pid = id_or_gap(reason->holder_pid),
					     .ended_ns = (double)wait->ended_ns });
}

static bool show_slow(struct waitstat *self, struct error *error)
{
	static const struct {
		const char *name;
		int width;
	} widths[] = { { "state", 8 }, { "call", 15 }, { "object", 28 }, { "waker", 15 } };

	self->monitor.default_order = NULL;
	self->monitor.no_average = true;
	if (!(self->slow = monitor_show(&self->monitor, &slow_report, NULL, NULL, error)))
		return false;
	self->slow->bare = true;
	self->request.take_slow = put_slow;
	self->request.by_cgroup = table_column(&self->slow->table, "cgroup");
	for (size_t i = 0; i < ARRAY_LEN(widths); i++)
		if (table_column(&self->slow->table, widths[i].name))
			table_column(&self->slow->table, widths[i].name)->width = widths[i].width;
	return true;
}

const struct column *tables_columns(const void *context)
{
	const struct waitstat *self = context;
	const struct cli *cli = &self->monitor.cli;
	bool is_drawn = cli->style.format == TABLE_TEXT && cli->request != CLI_LIST_COLUMNS;

	if (self->request.slower_ns)
		return slow_columns;
	return (self->histogram && !is_drawn ? &wait_length_report : &wait_report)->columns;
}

static void put_if(struct buf *out, bool wanted, const char *names)
{
	buf_puts(out, wanted ? names : "");
}

/* A waker that changes would start a new series of metrics. */
static void put_own_columns(const struct waitstat *self, unsigned by, struct buf *out)
{
	bool text = self->monitor.text;

	put_if(out, text, "time,");
	buf_puts(out, "threads");
	put_if(out, by & WAITS_BY(PROCESS), ",pid");
	put_if(out, by & WAITS_BY(THREAD), ",tid");
	put_if(out, by & WAITS_BY(STATE), ",state");
	put_if(out, by & WAITS_BY(KIND), ",kind");
	put_if(out, by & WAITS_BY(CALL), ",call");
	put_if(out, by & WAITS_BY(OBJECT), ",object");
	put_if(out, by & WAITS_BY(CALLER), ",caller");
	put_if(out, by & WAITS_BY(WAKER) || (text && by & WAITS_BY(OBJECT)), ",waker");
	buf_puts(out, self->request.kernel_locks ? ",waits,total_ms" : ",waits_per_s");
	buf_puts(out, ",avg_ms,max_ms");
	put_if(out, by & WAITS_BY(CGROUP), ",cgroup_name,cgroup");
	put_if(out, by & WAITS_BY(STACK) && !text, ",stack");
	put_if(out, by & WAITS_BY(COMMAND), ",command");
}

/* CSV and JSON keep the default columns in their places, and append the rest. */
static void put_machine_columns(unsigned by, struct buf *out)
{
	buf_puts(out, wait_report.machine_defaults);
	put_if(out, by & WAITS_BY(CGROUP), ",cgroup");
	put_if(out, by & WAITS_BY(CALLER), ",caller,total_ms");
	put_if(out, by & WAITS_BY(STACK), ",stack");
	put_if(out, by & WAITS_BY(CGROUP), ",cgroup_name");
}

/* Without --by, rows are kept apart by what the table's columns say of them. */
static bool show_sums(struct waitstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct wait_view *view = &self->view;
	unsigned added = (self->request.by_thread ? WAITS_BY(THREAD) : 0) |
			 (self->stacks ? WAITS_BY(STACK) : 0);
	unsigned usual =
		WAITS_BY(CALL) | WAITS_BY(OBJECT) | WAITS_BY(COMMAND) |
		(self->request.kernel_locks ? WAITS_BY(KIND) | WAITS_BY(CALLER) : WAITS_BY(STATE));
	unsigned by = (view->by ? view->by : usual) | added;
	struct buf columns = { 0 };

	by |= by & WAITS_BY(THREAD) ? WAITS_BY(PROCESS) : 0;
	by |= by & WAITS_BY(PROCESS) ? WAITS_BY(COMMAND) : 0;
	if (monitor->text || monitor->cli.style.format == TABLE_OPENMETRICS)
		put_own_columns(self, by, &columns);
	else
		put_machine_columns(by, &columns);

	struct monitor_table *shown =
		monitor_show(monitor, &wait_report, buf_string(&columns), view, error);

	buf_free(&columns);
	if (!shown)
		return false;
	if (!view->by)
		by = added;
	LIST_EACH(column, &shown->table.columns) {
		by |= !view->by || monitor->text ? wait_column_grouping(column) : 0;
		self->request.by_length |= wait_column_needs_lengths(column);
	}
	view->by = by;
	return true;
}

static bool show_lengths(struct waitstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	const char *chosen = monitor->cli.style.columns;

	if (!monitor->text && (monitor->order.column_name || monitor->order.limit_given))
		return fail_usage(error, "cannot use --sort or --limit on a histogram's buckets");
	if (!monitor->text)
		monitor->default_order = NULL;
	/* In text, the chosen columns are those of the sums. */
	monitor->cli.style.columns = monitor->text ? NULL : chosen;

	struct monitor_table *shown =
		monitor_show(monitor, &wait_length_report, NULL, &self->view, error);

	monitor->cli.style.columns = chosen;
	if (shown)
		shown->bare = true;
	return shown;
}

bool tables_prepare(struct waitstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct wait_request *request = &self->request;

	request->kernel_locks = self->view.states == 1U << STATE_KERNEL_LOCK;
	request->by_length = self->histogram;
	if (request->slower_ns)
		return show_slow(self, error);
	if (((monitor->text || !self->histogram) && !show_sums(self, error)) ||
	    (self->histogram && !show_lengths(self, error)) ||
	    !row_order_settle(&monitor->order, tables_columns(self), monitor->default_order, error))
		return false;
	if (!monitor->order.limit_given && monitor->terminal_rows && monitor->text)
		monitor->order.limit = self->stacks ? TERMINAL_STACKS : TERMINAL_ROWS;
	/* One interval is its own average. */
	monitor->no_average = monitor->count == 1 && !monitor->summary;
	request->by_length |= wait_column_needs_lengths(monitor->order.column);
	request->by_thread |= (self->view.by & WAITS_BY(THREAD)) != 0;
	request->by_process = self->view.by & WAITS_BY(PROCESS);
	request->by_cgroup = self->view.by & WAITS_BY(CGROUP);
	return true;
}
