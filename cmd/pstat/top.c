/* --top: the table redrawn in place, under a summary of the machine. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/escape.h"
#include "figure/cpu.h"
#include "figure/memory.h"
#include "figure/system.h"
#include "pstat.h"

#define FIRST_FRAME_NS (250 * NS_PER_MS)
#define MIN_BAR_CELLS 24
#define KEYS "q quit  < > sort  P CPU  M memory  W wait  N pid  H threads  i idle  / filter"

static void put_machine(struct buf *out, const struct delta *delta)
{
	escape_text(out, delta->host.name);
	clock_put_local(out, delta->end.wall_ns, "  %T");
	buf_printf(out, "  up %s  load %.2f %.2f %.2f  %.0f running, %.0f tasks\n",
		   clock_length_words(delta->end.uptime_ns).text, system_load(delta, LOAD_1),
		   system_load(delta, LOAD_5), system_load(delta, LOAD_15),
		   delta_system_value(delta, SECTION_LOAD, LOAD_RUNNABLE),
		   delta_system_value(delta, SECTION_LOAD, LOAD_TASKS));
	buf_printf(out, "memory %.0f MiB used of %.0f, %.0f in cache  swap %.0f MiB used of %.0f\n",
		   memory_kib(delta, MEMORY_USED) / 1024, memory_kib(delta, MEMORY_TOTAL) / 1024,
		   memory_kib(delta, MEMORY_CACHE) / 1024,
		   memory_kib(delta, MEMORY_SWAP_USED) / 1024,
		   memory_kib(delta, MEMORY_SWAP_TOTAL) / 1024);
}

/* Each kind of time has a character of its own, so colour is not needed. */
static void put_bar(struct buf *out, const struct cpu_time *time, long cells, bool color)
{
	static const struct {
		int shares;
		char mark;
		const char *color;
	} parts[] = { { SHARES_USER | SHARES_GUEST, '|', "32" },
		      { SHARES_KERNEL, '#', "31" },
		      { SHARE(SHARE_STEAL), 's', "35" },
		      { SHARE(SHARE_IOWAIT), '.', "34" } };
	double pct = 0;
	long drawn = 0;

	buf_putc(out, '[');
	for (size_t i = 0; i < ARRAY_LEN(parts); i++) {
		double more = cpu_time_pct(time, parts[i].shares);
		long end = (long)((pct += isnan(more) ? 0 : more) / 100 * (double)cells + 0.5);

		if (color && end > drawn)
			buf_printf(out, "\033[%sm", parts[i].color);
		buf_repeat(out, parts[i].mark, end - drawn);
		drawn = end;
	}
	buf_puts(out, color ? "\033[m" : "");
	buf_repeat(out, ' ', cells - drawn);
	buf_printf(out, "%4.0f%%]", cpu_time_pct(time, SHARES_BUSY));
}

/* They get a third of the screen at most; past that, a bar stands for several CPUs. Returns the
 * lines that they took. */
static size_t put_cpus(struct buf *out, const struct delta *delta, const struct screen *screen,
		       bool color)
{
	const struct section *cpus = &delta->sections[SECTION_CPU];
	size_t room = (size_t)MAX(screen->rows / 3, 1),
	       most_across = (size_t)MAX(screen->columns / MIN_BAR_CELLS, 1);
	size_t group = MAX((cpus->rows + room * most_across - 1) / (room * most_across), 1),
	       bars = (cpus->rows + group - 1) / group;
	size_t across = MIN(MAX((bars + room - 1) / room, MIN(bars, 2)), most_across);

	for (size_t bar = 0; bar < bars && across; bar++) {
		struct cpu_time time = { 0 };

		for (size_t row = bar * group; row < cpus->rows && row < (bar + 1) * group; row++)
			cpu_time_add(&time, delta, row);
		buf_printf(out, "%4.0f%c", delta_value(cpus, bar * group, CPU_ID),
			   group > 1 ? '+' : ' ');
		put_bar(out, &time, MAX(screen->columns / (long)across - 12, 1), color);
		if (bar % across == across - 1 || bar == bars - 1)
			buf_putc(out, '\n');
	}
	return across ? (bars + across - 1) / across : 0;
}

static void put_status(struct buf *out, struct top *top, const struct column *order)
{
	if (top->filter.typing || prompt_text(&top->filter))
		prompt_put(out, &top->filter, "filter", "Enter keeps it, Esc clears it");
	if (!top->filter.typing && top->screen.notice)
		buf_puts(out, top->screen.notice);
	else if (!top->filter.typing)
		buf_printf(out, "by %s: " KEYS, order->name);
	buf_putc(out, '\n');
}

static void draw(struct pstat *self)
{
	struct top *top = &self->top;
	struct monitor *monitor = &self->monitor;
	struct monitor_table *shown = monitor->tables.items[0];
	struct output frame = { .fd = -1 };
	int64_t limit = monitor->order.limit;

	if (!top->delta)
		return;
	put_machine(&frame.buf, top->delta);

	int64_t room =
		top->screen.rows - 4 -
		(int64_t)put_cpus(&frame.buf, top->delta, &top->screen, shown->table.style.color);

	put_status(&frame.buf, top, monitor->order.column);
	monitor->order.limit = MAX(limit ? MIN(limit, room) : room, 1);
	shown->table.output = &frame;
	table_heading(&shown->table);
	self->view.search = prompt_text(&top->filter);
	monitor_put_rows(shown, top->delta);
	shown->table.output = &monitor->output;
	monitor->order.limit = limit;
	screen_show(&top->screen, buf_string(&frame.buf));
	buf_free(&frame.buf);
}

void top_write(void *context, struct monitor_table *shown, const struct delta *delta)
{
	struct pstat *self = context;

	(void)shown;
	self->top.delta = delta;
	draw(self);
}

static void sort_by(struct pstat *self, const char *name)
{
	if (table_column(&self->monitor.tables.items[0]->table, name))
		self->monitor.order.column = column_find(task_report.columns, name, strlen(name));
}

/* Threads' own figures are read only while they are shown, so that takes a new first sample. */
static void toggle_threads(struct pstat *self)
{
	struct table *table = &self->monitor.tables.items[0]->table;
	struct column *id = table_column(table, self->view.threads ? "tid" : "pid");

	if (self->view.by)
		return;
	self->view.threads = !self->view.threads;
	self->taskstats.thread_delays = self->taskstats.process_delays && self->view.threads;
	if (id && !table_column(table, self->view.threads ? "tid" : "pid"))
		*id = *column_find(task_report.columns, self->view.threads ? "tid" : "pid", 3);
	self->monitor.needs.sections ^= NEED(SECTION_THREAD);
	monitor_start_over(&self->monitor);
	self->top.delta = NULL;
}

static void take_key(struct pstat *self, int key)
{
	static const char *const orders[] = {
		['P'] = "cpu_pct", ['M'] = "rss_kib", ['W'] = "wait_pct", ['N'] = "pid"
	};

	if (key > 0 && (size_t)key < ARRAY_LEN(orders) && orders[key])
		sort_by(self, key == 'N' && self->view.threads ? "tid" : orders[key]);
	else if (key == '<' || key == '>' || key == SCREEN_LEFT || key == SCREEN_RIGHT)
		self->monitor.order.column = table_neighbour(
			&self->monitor.tables.items[0]->table, self->monitor.order.column,
			key == '>' || key == SCREEN_RIGHT ? 1 : -1);
	else if (key == 'H' || key == 't')
		toggle_threads(self);
	else if (key == 'i')
		self->view.idle_too = !self->view.idle_too;
	else if (key == '/')
		prompt_begin(&self->top.filter);
	else if (key == SCREEN_ESCAPE)
		prompt_take(&self->top.filter, key);
}

static enum tend_outcome take_keys(void *context, struct error *error)
{
	struct pstat *self = context;
	bool changed = false;

	(void)error;
	for (int key; (key = screen_input(&self->top.screen)) != SCREEN_NOTHING; changed = true) {
		if (key == SCREEN_CLOSED || (key == 'q' && !self->top.filter.typing))
			return TEND_END;
		if (self->top.filter.typing)
			prompt_take(&self->top.filter, key);
		else
			take_key(self, key);
	}
	if (changed)
		draw(self);
	return TEND_GO_ON;
}

bool top_prepare(struct pstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (!monitor->text || monitor->recorded || monitor->summary || monitor->cli.command)
		return fail_usage(
			error,
			"cannot use --top with another format, history, --summary or -e: it shows the present");
	if (monitor->since_boot && monitor->cli.operands.count)
		return fail_usage(error, "cannot use --top with interval 0");
	if (!monitor->interval_ns)
		monitor->interval_ns = 2 * NS_PER_S;
	monitor->first_interval_ns = MIN(monitor->interval_ns, FIRST_FRAME_NS);
	monitor->since_boot = monitor->active_only = false;
	monitor->no_banner = monitor->no_average = self->view.idle_too = true;
	monitor->needs.sections |= NEED(SECTION_CPU) | NEED(SECTION_LOAD) | NEED(SECTION_MEMORY);
	monitor->default_order = "cpu_pct";
	self->view.threads_alone = true;
	return true;
}

/* Once the source has been seen to work, so that its refusal is not lost with the screen. */
bool top_begin(struct pstat *self, struct error *error)
{
	struct top *top = &self->top;

	if (!screen_enter(&top->screen, error))
		return false;
	screen_descriptors(&top->screen, top->watched);
	top->keyboard = (struct collector){ .self = self,
					    .tend = take_keys,
					    .watched = top->watched,
					    .watched_count = ARRAY_LEN(top->watched) };
	return monitor_add_collector(&self->monitor, &top->keyboard, error);
}

void top_end(struct pstat *self)
{
	screen_leave(&self->top.screen);
	buf_free(&self->top.filter.text);
}
