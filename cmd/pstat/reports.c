/* Which tables there are, with which columns, and what has to be read for them. */
#include "pstat.h"

static const struct {
	char letter;
	const char *columns;
	uint64_t details; /* to tell who is active, whichever columns are shown */
} topics[TOPIC_COUNT] = {
	[TOPIC_CPU] = { .letter = 'u',
			.columns = "usr_pct,sys_pct,guest_pct,wait_pct,cpu_pct,cpu" },
	[TOPIC_MEMORY] = { 'r', "minflt_per_s,majflt_per_s,vsz_kib,rss_kib,mem_pct",
			   DETAIL_TASK_MEMORY },
	[TOPIC_IO] = { 'd', "read_kib_per_s,write_kib_per_s,cancelled_kib_per_s,iodelay_ticks",
		       DETAIL_TASK_IO | DETAIL_TASK_IO_DELAY },
	[TOPIC_SWITCHES] = { 'w', "cswch_per_s,nvcswch_per_s", DETAIL_TASK_SWITCHES },
	[TOPIC_REALTIME] = { 'R', "prio,policy", DETAIL_TASK_SCHEDULING },
	[TOPIC_DELAYS] = { 0, "cpu_delay_pct,io_delay_pct,swap_delay_pct,reclaim_delay_pct",
			   DETAIL_TASK_DELAYS },
	[TOPIC_NETWORK] = { 0, "received_kib_per_s,sent_kib_per_s", DETAIL_TASK_NETWORK },
	[TOPIC_FAMILY_CPU] = { .columns = "family_usr_ms,family_sys_ms,family_guest_ms" },
	[TOPIC_FAMILY_FAULTS] = { 0, "family_minflt,family_majflt", DETAIL_TASK_MEMORY },
};

int reports_topic_of(int letter)
{
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (letter == topics[topic].letter)
			return TOPIC(topic);
	return 0;
}

static void put_topics(int shown, struct buf *out)
{
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (shown & TOPIC(topic))
			buf_printf(out, ",%s", topics[topic].columns);
}

static void put_text_columns(const struct pstat *self, int shown, struct buf *out)
{
	static const char *const last[] = { ",command", "", ",command", ",cgroup_name,cgroup",
					    ",command" };

	buf_puts(out, self->top.wanted ? "" : "time,");
	if (self->view.by)
		buf_puts(out, self->view.by == BY_USER	   ? "user,processes"
			      : self->view.by == BY_PARENT ? "ppid,processes"
							   : "processes");
	else if (self->top.wanted)
		buf_puts(out, self->view.threads ? "tid,user" : "pid,user");
	else
		buf_printf(out, "%s,pid%s", self->user_names ? "user" : "uid",
			   self->view.threads ? ",tid" : "");
	/* A group is on no one CPU, and a screen has no room to spare. */
	if (shown & TOPIC(TOPIC_CPU) && (self->view.by || self->top.wanted)) {
		buf_printf(out, ",usr_pct,sys_pct%s,wait_pct,cpu_pct%s",
			   self->top.wanted ? "" : ",guest_pct",
			   self->top.wanted ? ",rss_kib" : "");
		shown &= ~TOPIC(TOPIC_CPU);
	}
	put_topics(shown, out);
	buf_printf(out, "%s%s", self->view.has_exited ? ",ended" : "", last[self->view.by]);
}

/* Machine formats keep the default columns in their places, and append the rest. */
static void put_machine_columns(const struct pstat *self, int shown, struct buf *out)
{
	buf_printf(out, "time,interval_s,uid,pid,tid,%s,command", topics[TOPIC_CPU].columns);
	put_topics(shown, out);
	buf_printf(out, "%s%s%s%s", self->user_names || self->view.by == BY_USER ? ",user" : "",
		   self->view.by == BY_CGROUP ? ",cgroup" : "", self->view.by ? ",processes" : "",
		   self->view.has_exited ? ",ended" : "");
	buf_printf(out, "%s%s%s", self->view.by == BY_CGROUP ? ",cgroup_name" : "",
		   self->view.by == BY_PARENT ? ",ppid" : "",
		   shown & TOPIC(TOPIC_IO) ? ",unseen_read_kib_per_s,unseen_write_kib_per_s" : "");
}

static void rename_heading(struct table *table, const char *name, const char *heading)
{
	struct column *column = table_column(table, name);

	if (column)
		column->heading = heading;
}

static void write_topics(void *self, struct monitor_table *shown, const struct delta *delta)
{
	((struct pstat *)self)->view.topics = shown->arg;
	monitor_put_rows(shown, delta);
}

static bool add_report(struct pstat *self, int shown, struct error *error)
{
	struct buf columns = { 0 };

	(self->monitor.text ? put_text_columns : put_machine_columns)(self, shown, &columns);

	struct monitor_table *table = monitor_show(&self->monitor, &task_report,
						   buf_string(&columns), &self->view, error);

	buf_free(&columns);
	if (!table)
		return false;
	table->write = self->top.wanted ? top_write : write_topics;
	table->arg = self->view.topics = shown;
	table->bare = self->top.wanted;
	self->view.shows_unseen_io |= table_column(&table->table, "unseen_read_kib_per_s") ||
				      table_column(&table->table, "unseen_write_kib_per_s");
	if (shown & TOPIC(TOPIC_IO))
		self->view.marks_unseen_io = self->monitor.text && !self->view.shows_unseen_io &&
					     !self->view.by && !self->view.has_exited &&
					     !self->top.wanted &&
					     table_column(&table->table, "command");
	table->one_row = !self->view.threads && !self->one_line &&
			 idset_count(&self->monitor.pids) + !!self->monitor.cli.command == 1;
	if (self->view.threads && !self->top.wanted)
		rename_heading(&table->table, "pid", "TGID");
	if (self->view.by == BY_PARENT && table_column(&table->table, "ppid"))
		table_column(&table->table, "ppid")->flags |= COLUMN_IDENTITY;
	if (self->one_line)
		rename_heading(&table->table, "time", "# Time");
	return true;
}

static bool add_reports(struct pstat *self, struct error *error)
{
	const char *chosen = self->monitor.cli.style.columns;

	if (!self->monitor.text || self->one_line || self->top.wanted ||
	    (chosen && chosen[0] != '+'))
		return add_report(self, self->topics, error);
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (self->topics & TOPIC(topic) && !add_report(self, TOPIC(topic), error))
			return false;
	return true;
}

static struct needs needs_of_options(const struct pstat *self)
{
	struct needs needs = { 0 };

	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (self->topics & TOPIC(topic))
			needs.details |= topics[topic].details;
	if (self->view.threads)
		needs.sections |= NEED(SECTION_THREAD);
	if (self->view.command_lines)
		needs.details |= DETAIL_TASK_CMDLINE;
	if (self->view.uid != GAP || self->view.by == BY_USER)
		needs.details |= DETAIL_TASK_USER;
	if (self->cgroup || self->view.by == BY_CGROUP)
		needs.details |= DETAIL_TASK_CGROUP;
	if (self->cgroup)
		needs.sections |= NEED(SECTION_CGROUP_NAME);
	/* One thread can rename another that sleeps. */
	if (self->view.idle_too && self->view.threads)
		needs.details |= DETAIL_TASK_IDLE;
	return needs;
}

/* Redrawing has to be cheap, so what idle tasks hold is as it was when they last ran. */
static void spare_idle_tasks(struct pstat *self)
{
	self->monitor.needs.details = DETAIL_AS_LAST_RUN(self->monitor.needs.details);
	LIST_EACH(column, &self->monitor.tables.items[0]->table.columns)
		if (column->needs.details & DETAIL_AS_LAST_RUN(DETAIL_TASK_MEMORY))
			column->needs.details = DETAIL_AS_LAST_RUN(column->needs.details);
}

bool reports_prepare(struct pstat *self, struct error *error)
{
	needs_add(&self->monitor.needs, needs_of_options(self));
	if (!add_reports(self, error))
		return false;
	if (self->top.wanted && !(self->topics & TOPIC(TOPIC_REALTIME)) && !self->cgroup &&
	    self->view.by != BY_CGROUP)
		spare_idle_tasks(self);
	return true;
}
