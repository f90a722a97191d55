/* The columns, and the tables of groups and of long waits. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/scan.h"
#include "proc/runtimes.h"
#include "report/bars.h"
#include "schedlat.h"
#include "snapshot/delta.h"

/* Unless --limit says otherwise. */
#define TERMINAL_ROWS 20

struct row {
	double pid, tid, cpu;
	const char *name, *cgroup, *backend;
	char *cgroup_name;
	char cpu_label[12]; /* in text, where the total needs one */
	double run_ms, switches, wait_ms, average_ms, p50_ms, p99_ms, max_ms, max_at_ms, max_at_s,
		waiting_ms;
	double missed_switches;
};

#define ID(type, name, heading, width, help, member)                                               \
	COLUMN(name, heading, width, COLUMN_INTEGER, "", help, COLUMN_NUMBER(type, member),        \
	       .flags = COLUMN_IDENTITY)
#define MS(type, name, heading, width, help, member)                                               \
	COLUMN(name, heading, width, COLUMN_REAL, "ms", help, COLUMN_NUMBER(type, member),         \
	       .decimals = 3)

const struct column group_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	ID(struct row, "pid", "PID", 7, "the process id", pid),
	ID(struct row, "tid", "TID", 7, "the thread id", tid),
	ID(struct row, "cpu", "CPU", 7, "with --by cpu, the one that the waits ended on", cpu),
	COLUMN("cgroup", "Cgroup", 15, COLUMN_TEXT, "", "with --by cgroup, its path",
	       COLUMN_STRING(struct row, cgroup),
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	COLUMN("cgroup_name", "Name", 20, COLUMN_TEXT, "",
	       "the name of that container, or else of that systemd unit",
	       COLUMN_STRING(struct row, cgroup_name), .flags = COLUMN_LEFT),
	COLUMN("command", "Command", 15, COLUMN_TEXT, "", "the thread's name, or the process's",
	       COLUMN_STRING(struct row, name),
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	MS(struct row, "runtime_ms", "run ms", 10, "on a CPU", run_ms),
	COLUMN("switches", "switches", 8, COLUMN_INTEGER, "",
	       "times it got a CPU, each after one wait", COLUMN_NUMBER(struct row, switches)),
	MS(struct row, "wait_ms", "wait ms", 10, "ready to run but not running, in the interval",
	   wait_ms),
	MS(struct row, "avg_ms", "avg ms", 8,
	   "the mean of the waits that ended, or else the wait so far", average_ms),
	MS(struct row, "p50_ms", "p50 ms", 8, "the median wait; needs BPF", p50_ms),
	MS(struct row, "p99_ms", "p99 ms", 8, "the 99th percentile of the waits; needs BPF",
	   p99_ms),
	MS(struct row, "max_ms", "max ms", 8, "the longest wait, ended or not; needs BPF", max_ms),
	COLUMN("max_at", "max at", 12, COLUMN_MOMENT, "",
	       "when the longest wait ended, or was last seen",
	       COLUMN_NUMBER(struct row, max_at_ms), .flags = COLUMN_EXACT),
	MS(struct row, "waiting_ms", "waiting", 8, "a wait that has not ended, so far; needs BPF",
	   waiting_ms),
	COLUMN("backend", "backend", 7, COLUMN_TEXT, "", "bpf, proc or file",
	       COLUMN_STRING(struct row, backend)),
	COLUMN("missed_switches", "missed", 7, COLUMN_INTEGER, "",
	       "switches that the report missed; see --max-threads",
	       COLUMN_NUMBER(struct row, missed_switches)),
	COLUMN("max_at_s", "max at", 13, COLUMN_REAL, "s",
	       "with -i, max_at on the recording's own clock", COLUMN_NUMBER(struct row, max_at_s),
	       .decimals = 6),
	{ 0 },
};

const struct column histogram_columns[] = { COLUMNS_TIME_AND_INTERVAL, COLUMNS_OF_BUCKETS, { 0 } };

const struct column wait_columns[] = {
	COLUMN("time", "time", 12, COLUMN_MOMENT, "", "when the wait ended, or was last seen",
	       COLUMN_NUMBER(struct long_wait, wall_ms), .flags = COLUMN_EXACT | COLUMN_LEFT),
	ID(struct long_wait, "pid", "PID", 7, "the process that waited", pid),
	ID(struct long_wait, "tid", "TID", 7, "its thread", tid),
	COLUMN("command", "Command", 15, COLUMN_TEXT, "", "that thread's name",
	       COLUMN_STRING(struct long_wait, name), .flags = COLUMN_LEFT),
	MS(struct long_wait, "wait_ms", "wait ms", 10, "the length of the wait", wait_ms),
	COLUMN("state", "state", 7, COLUMN_TEXT, "", "ended; or waiting, when the run ends first",
	       COLUMN_STRING(struct long_wait, state)),
	ID(struct long_wait, "cpu", "CPU", 4, "the CPU that it waited for", cpu),
	ID(struct long_wait, "holder_pid", "by PID", 7,
	   "the process that held that CPU just before; none if it was idle", holder_pid),
	ID(struct long_wait, "holder_tid", "by TID", 7, "its thread", holder_tid),
	COLUMN("holder_command", "Holder", 15, COLUMN_TEXT, "", "that thread's name",
	       COLUMN_STRING(struct long_wait, holder_name), .flags = COLUMN_LEFT | COLUMN_LAST),
	COLUMN("time_s", "time", 13, COLUMN_REAL, "s",
	       "with -i, the time on the recording's own clock",
	       COLUMN_NUMBER(struct long_wait, recorded_s), .decimals = 6),
	{ 0 },
};

#define FIGURES "runtime_ms,switches,wait_ms,avg_ms,p50_ms,p99_ms,max_ms,max_at"
#define EVERYTHING                                                                                 \
	"time,interval_s,pid,tid,command," FIGURES ",waiting_ms,cpu,cgroup,backend,missed_switches"
#define LONG_WAIT "time,pid,tid,command,wait_ms,state,cpu,holder_pid,holder_tid,holder_command"

static struct cell get_cpu_label(const void *row, int arg)
{
	(void)arg;
	return cell_text(((const struct row *)row)->cpu_label);
}

static const char *default_columns(const struct schedlat *self)
{
	static const char *const text[] = {
		[BY_THREAD] = "pid,tid," FIGURES ",command",
		[BY_PROCESS] = "pid," FIGURES ",command",
		[BY_COMMAND] = FIGURES ",command",
		[BY_CPU] = "cpu," FIGURES,
		[BY_CGROUP] = FIGURES ",cgroup_name,cgroup",
		[BY_ALL] = FIGURES,
	};

	bool recorded = self->input && self->cli.style.format != TABLE_TEXT;

	if (cli_columns(&self->cli) == wait_columns)
		return recorded ? LONG_WAIT ",time_s" : LONG_WAIT;
	if (cli_columns(&self->cli) == histogram_columns)
		return "time,interval_s,from_ms,to_ms,waits";
	if (self->cli.style.format == TABLE_TEXT)
		return text[self->by];
	if (self->by == BY_CGROUP)
		return EVERYTHING ",cgroup_name";
	return recorded ? EVERYTHING ",max_at_s" : EVERYTHING;
}

/* A recording need not know the time of day, and --time and other tools go by its own clock. */
static void use_recorded_times(struct schedlat *self)
{
	const char *name = self->slower_ns ? "time_s" : "max_at_s";
	struct column *moment = table_column(&self->table, self->slower_ns ? "time" : "max_at");

	if (moment && self->input && !self->cli.style.columns)
		*moment = *column_find(cli_columns(&self->cli), name, strlen(name));
}

bool report_open(struct schedlat *self, struct error *error)
{
	struct table *table = &self->table;

	table_init(table, &self->output, &self->cli.style);
	if (!table_choose(table, cli_columns(&self->cli), default_columns(self), error) ||
	    !row_order_settle(&self->order, group_columns, "wait_ms", error) ||
	    !output_open(&self->output, self->path, self->input ? OUTPUT_WHOLE : OUTPUT_STREAM,
			 error))
		return false;
	table->style = cli_style(&self->cli, &self->output);
	if (table->style.format != TABLE_TEXT) {
		LIST_EACH(column, &table->columns)
			if (strcmp(column->unit, "ms") == 0)
				column->decimals = 6;
		return true;
	}
	use_recorded_times(self);
	if (!self->order.limit_given && output_terminal_rows(&self->output))
		self->order.limit = TERMINAL_ROWS;

	struct column *cpu = self->by == BY_CPU ? table_column(table, "cpu") : NULL;
	if (cpu) {
		cpu->type = COLUMN_TEXT;
		cpu->get = get_cpu_label;
	}
	return true;
}

void report_begin(struct schedlat *self)
{
	if (!self->table.has_heading && (self->slower_ns || self->table.style.format != TABLE_TEXT))
		table_heading(&self->table);
	if (!self->interval_ns && !self->workload.pid && !self->input && !self->slower_ns &&
	    output_terminal_rows(&self->output))
		notice("watching; press Ctrl-C for the report");
}

static int64_t wall_ns_of(const struct schedlat *self, int64_t ns)
{
	return self->wall_offset_ns == GAP || ns > CLOCK_MAX_NS ? GAP : ns + self->wall_offset_ns;
}

static double wall_ms_of(const struct schedlat *self, int64_t ns)
{
	int64_t wall_ns = wall_ns_of(self, ns), ms = wall_ns / NS_PER_MS;

	return ns && wall_ns >= 0 ? (double)ms : NAN;
}

void report_long_wait(struct schedlat *self, const struct long_wait *wait)
{
	struct long_wait row = *wait;

	row.wall_ms = wall_ms_of(self, wait->at_ns);
	row.recorded_s = self->input ? clock_seconds(wait->at_ns) : NAN;
	if (!self->table.has_heading)
		table_heading(&self->table);
	table_row(&self->table, &row);
}

static double percentile_ms(const struct figures *figures, double share)
{
	double ns = histogram_quantile(figures->waits, share), max_ns = (double)figures->max_ns;

	return (ns > max_ns ? max_ns : ns) / 1e6;
}

static double average_ms(const struct figures *figures)
{
	if (figures->switches)
		return (double)figures->ended_ns / (double)figures->switches / 1e6;
	return figures->max_ns ? (double)figures->waiting_ns / 1e6 : NAN;
}

/* The caller fills in its ids and names. */
static struct row row_of(const struct schedlat *self, const struct figures *figures)
{
	bool timed = self->backend->times_each_wait, waited = figures->switches || figures->max_ns;

	return (struct row){
		.pid = NAN,
		.tid = NAN,
		.cpu = NAN,
		.backend = self->backend->name,
		.run_ms = (double)figures->run_ns / 1e6,
		.switches = (double)figures->switches,
		.wait_ms = (double)figures->wait_ns / 1e6,
		.average_ms = average_ms(figures),
		.p50_ms = percentile_ms(figures, 0.5),
		.p99_ms = percentile_ms(figures, 0.99),
		.max_ms = timed && waited ? (double)figures->max_ns / 1e6 : NAN,
		.max_at_ms = waited ? wall_ms_of(self, figures->max_at_ns) : NAN,
		.max_at_s = waited && self->input ? clock_seconds(figures->max_at_ns) : NAN,
		.waiting_ms = timed ? (double)figures->waiting_ns / 1e6 : NAN,
		.missed_switches = timed ? (double)self->missed_switches : NAN,
	};
}

static struct row row_of_group(const struct schedlat *self, size_t group)
{
	const struct section *groups = &self->groups.sums.rows;
	struct figures figures = group_figures(groups, group);
	struct row row = row_of(self, &figures);

	row.pid = delta_value(groups, group, GROUP_PID);
	row.tid = delta_value(groups, group, GROUP_TID);
	row.cpu = delta_value(groups, group, GROUP_CPU);
	row.name = section_string(groups, group, GROUP_NAME);
	row.cgroup = section_string(groups, group, GROUP_CGROUP);
	row.cgroup_name = row.cgroup ? runtimes_short_name(row.cgroup) : NULL;
	snprintf(row.cpu_label, sizeof(row.cpu_label), "%.0f", row.cpu);
	return row;
}

/* Its label goes where the row's name would, and is freed. */
static void write_sum(struct schedlat *self, char *label, const struct figures *figures)
{
	struct row row = row_of(self, figures);

	*(self->by == BY_CGROUP ? &row.cgroup : &row.name) = label;
	memcpy(row.cpu_label, "all", sizeof("all"));
	table_row(&self->table, &row);
	free(label);
}

static void write_groups(struct schedlat *self, const struct figures *total)
{
	const struct aggregation *sums = &self->groups.sums;
	struct row *rows = mem_alloc(sums->rows.rows, sizeof(*rows));
	struct figures others = { 0 };
	size_t count = 0;

	for (size_t group = 0; group < sums->rows.rows; group++) {
		if (section_is_others(&sums->rows, group))
			others = group_figures(&sums->rows, group);
		else
			rows[count++] = row_of_group(self, group);
	}

	size_t shown = row_order_apply(&self->order, rows, count, sizeof(*rows));

	for (size_t i = 0; i < shown; i++)
		table_row(&self->table, &rows[i]);
	if (sums->folded && shown == count)
		write_sum(self, mem_format("(others) %zu that waited least", sums->folded),
			  &others);
	if (self->by == BY_ALL && !shown)
		write_sum(self, NULL, total);
	else if (self->by != BY_ALL && table_is_spacious(&self->table.style))
		write_sum(self, mem_format("Total of %zu", count + sums->folded), total);
	while (count)
		free(rows[--count].cgroup_name);
	free(rows);
}

/* Text has no column for it, and a task that starves must not pass for one that waited once. */
static void tell_of_starving(struct schedlat *self, const struct figures *total, int64_t length_ns)
{
	if (table_is_spacious(&self->table.style) &&
	    total->waiting_ns > MIN(100 * NS_PER_MS, length_ns / 2))
		buf_printf(
			&self->output.buf,
			"A task is still waiting, after %.0f ms; --sort waiting --columns +waiting_ms shows which.\n",
			(double)total->waiting_ns / 1e6);
}

static void tell_of_losses(struct schedlat *self)
{
	output_flush(&self->output);
	if (self->missed_switches)
		notice("%" PRIu64 " switches were missed, since more than %" PRId64
		       " threads ran; raise --max-threads",
		       self->missed_switches, self->max_threads);
	if (self->dropped_waits)
		notice("%" PRIu64 " long waits came too fast to be listed; raise --slower",
		       self->dropped_waits);
	self->missed_switches = self->dropped_waits = 0;
}

static void write_tables(struct schedlat *self, int64_t start_ns, int64_t end_ns, int64_t length_ns)
{
	struct buf *out = &self->output.buf;
	const struct section *groups = &self->groups.sums.rows;
	struct section sum = { .type = groups->type };

	section_add_row(&sum);
	for (size_t group = 0; group < groups->rows; group++)
		section_fold_row(&sum, 0, groups, group);

	struct figures total = group_figures(&sum, 0);

	table_set_interval(&self->table, wall_ns_of(self, start_ns), wall_ns_of(self, end_ns),
			   length_ns, NULL);
	if (table_is_spacious(&self->table.style)) {
		buf_printf(out, "%sWaits for a CPU in the %.3f s up to ", self->reports ? "\n" : "",
			   clock_seconds(length_ns));
		if (self->input)
			buf_printf(out, "%.6f", clock_seconds(end_ns));
		else
			clock_put_local(out, end_ns, "%T");
		buf_printf(out, ", back end %s\n", self->backend->name);
		table_heading(&self->table);
	}
	if (cli_columns(&self->cli) == histogram_columns) {
		bars_write_rows(&self->table, NULL, NULL, total.waits);
	} else {
		write_groups(self, &total);
		tell_of_starving(self, &total, length_ns);
		if (self->histogram && total.waits) {
			buf_putc(out, '\n');
			bars_draw(out, "waits", total.waits);
		}
	}
	section_free(&sum);
}

void report_write(struct schedlat *self, int64_t start_ns, int64_t end_ns, int64_t length_ns)
{
	if (!self->slower_ns)
		write_tables(self, start_ns, end_ns, length_ns);
	tell_of_losses(self);
	self->reports++;
}
