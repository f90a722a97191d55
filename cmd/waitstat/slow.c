/* --slower: a row for each long wait, as it ends. */
#include "waitstat.h"

static struct cell get_length(const void *row, int unused)
{
	(void)unused;
	return cell_number(((const struct wait_row *)row)->ended_ns / 1e6);
}

const struct column slow_columns[] = {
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

bool slow_show(struct waitstat *self, struct error *error)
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
