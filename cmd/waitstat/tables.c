/* Which tables there are, with which columns. */
#include "waitstat.h"

#define TERMINAL_ROWS 20
#define TERMINAL_STACKS 5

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
		return slow_show(self, error);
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
