/* loadavg: load averages, the run queue and pressure. */
#include "base/clock.h"
#include "monitor/monitor.h"
#include "uptime.h"
#include "view/cpu.h"
#include "view/system.h"

struct loadavg {
	struct monitor monitor;
	int form; /* 'p', 's' or 0 */
};

static const struct option_spec options[] = {
	{ 'p', "pretty", NULL, "only how long the machine has been up, in words" },
	{ 's', "since", NULL, "only when it started" },
	{ 'r', "raw", .help = "use --csv or --json", OPTION_REFUSED },
	{ 'c', "container", .help = "pstat -p 1 shows the container's first process",
	  OPTION_REFUSED },
	{ 0 },
};

enum figure {
	UPTIME,
	USABLE_CPUS,
	LOAD_PER_CPU,
};

static struct cell get_figure(const void *row, int figure)
{
	const struct delta *delta = system_delta(row);

	switch ((enum figure)figure) {
	case UPTIME:
		return cell_number(clock_seconds(delta->end.uptime_ns));
	case USABLE_CPUS:
		return cell_number(cpu_usable(delta));
	case LOAD_PER_CPU:
		break;
	}
	return cell_number(system_load(delta, LOAD_1) / cpu_usable(delta));
}

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	{ "uptime_s", "uptime", 12, COLUMN_REAL, "s", "time since boot", get_figure, UPTIME },
	{ "cpus",
	  "cpus",
	  6,
	  COLUMN_LEVEL,
	  "CPUs",
	  "what affinity, cpuset and quota leave usable",
	  get_figure,
	  USABLE_CPUS,
	  { NEED(SECTION_CAPACITY) },
	  COLUMN_EXACT },
	{ "load1", "ldavg-1", 9, COLUMN_REAL, "tasks", "runnable or blocked, over about a minute",
	  SYSTEM_FIELD(system_get_hundredths, SECTION_LOAD, LOAD_1) },
	{ "load5", "ldavg-5", 9, COLUMN_REAL, "tasks", "the same over 5 minutes",
	  SYSTEM_FIELD(system_get_hundredths, SECTION_LOAD, LOAD_5) },
	{ "load15", "ldavg-15", 9, COLUMN_REAL, "tasks", "the same over 15 minutes",
	  SYSTEM_FIELD(system_get_hundredths, SECTION_LOAD, LOAD_15) },
	{ "load_per_cpu",
	  "ldavg/cpu",
	  9,
	  COLUMN_REAL,
	  "tasks",
	  "load1 for each usable CPU",
	  get_figure,
	  LOAD_PER_CPU,
	  { NEED(SECTION_CAPACITY) } },
	{ "running", "runq-sz", 9, COLUMN_LEVEL, "tasks", "running or queued, besides the observer",
	  SYSTEM_FIELD(system_get_value, SECTION_LOAD, LOAD_RUNNABLE) },
	{ "blocked", "blocked", 9, COLUMN_LEVEL, "tasks", "waiting for I/O",
	  SYSTEM_FIELD(system_get_value, SECTION_SYSTEM, SYSTEM_BLOCKED) },
	{ "tasks", "plist-sz", 9, COLUMN_LEVEL, "tasks", "all threads that exist",
	  SYSTEM_FIELD(system_get_value, SECTION_LOAD, LOAD_TASKS) },
	COLUMNS_PRESSURE,
	{ 0 },
};

#define PRESSURES "cpu_pressure_pct,memory_pressure_pct,io_pressure_pct"
#define TEXT_COLUMNS "time,running,tasks,load1,load5,load15,blocked," PRESSURES
#define MACHINE_COLUMNS                                                                            \
	"time,interval_s,uptime_s,cpus,load1,load5,load15,running,blocked,tasks," PRESSURES

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct loadavg *self = context;

	(void)value;
	if (self->form && self->form != id)
		return fail_usage(error, "cannot use -p with -s: each is the whole output");
	self->form = id;
	return true;
}

static void write_sentence(void *context, struct report *report, const struct delta *delta)
{
	const struct loadavg *self = context;
	struct buf *out = &report->table.output->buf;

	if (self->form == 'p') {
		uptime_put_pretty(out, delta);
	} else if (self->form == 's') {
		uptime_put_since(out, delta, self->monitor.live);
	} else {
		uptime_put_line(out, delta, self->monitor.live);
		if (self->monitor.terminal_rows && !report->table.style.no_header)
			uptime_put_reading(out, delta);
	}
}

static bool prepare(void *context, struct error *error)
{
	struct loadavg *self = context;
	struct monitor *monitor = &self->monitor;
	bool sentence = monitor->since_boot && monitor->text && !monitor->cli.style.columns;

	if (self->form && !sentence) {
		fail_usage(error,
			   "cannot use -%c with an interval or a table: it is one line of text",
			   self->form);
		return fail_remedy(error, "tables have the column uptime_s");
	}

	struct report *report =
		monitor_add_report(monitor,
				   sentence	   ? "time"
				   : monitor->text ? TEXT_COLUMNS
						   : MACHINE_COLUMNS,
				   sentence ? write_sentence : report_write_system, error);

	if (!report)
		return false;
	report->one_row = true;
	report->bare = monitor->no_banner = sentence;
	monitor->timeless = true;
	monitor->essential = self->form ? 0 : NEED(SECTION_LOAD);
	if (sentence && monitor->terminal_rows)
		monitor->needs.sections |= NEED(SECTION_CAPACITY) | NEED(SECTION_PRESSURE);
	return true;
}

static const struct monitor_tool loadavg = {
	.tool = { .name = "loadavg",
		  .usage = MONITOR_USAGE,
		  .summary = "Report the load averages, the run queue and pressure.",
		  .examples =
			  "  loadavg              uptime's line, and what it means\n"
			  "  loadavg 1            load, running, blocked and pressure each second\n"
			  "  loadavg --json       the figures for a script\n",
		  .options = options,
		  .columns = columns },
	.take_option = take_option,
	.prepare = prepare,
};

int main(int argc, char **argv)
{
	struct loadavg self = { 0 };

	(void)argc;
	return monitor_main(&self.monitor, &loadavg, &self, argv);
}
