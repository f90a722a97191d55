/* Load averages, the run queue and pressure, as sar -q shows them. */
#include "base/clock.h"
#include "figure/cpu.h"
#include "figure/system.h"
#include "report/system.h"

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
	COLUMN("uptime_s", "uptime", 12, COLUMN_REAL, "s", "time since boot", .get = get_figure,
	       .arg = UPTIME),
	COLUMN("cpus", "cpus", 6, COLUMN_LEVEL, "CPUs",
	       "what affinity, cpuset and quota leave usable", .get = get_figure,
	       .arg = USABLE_CPUS, .needs.sections = NEED(SECTION_CAPACITY), .flags = COLUMN_EXACT),
	COLUMN("load1", "ldavg-1", 9, COLUMN_REAL, "tasks",
	       "runnable or blocked, over about a minute",
	       SYSTEM_FIELD(system_get_hundredths, SECTION_LOAD, LOAD_1)),
	COLUMN("load5", "ldavg-5", 9, COLUMN_REAL, "tasks",
	       "runnable or blocked, over about 5 minutes",
	       SYSTEM_FIELD(system_get_hundredths, SECTION_LOAD, LOAD_5)),
	COLUMN("load15", "ldavg-15", 9, COLUMN_REAL, "tasks",
	       "runnable or blocked, over about 15 minutes",
	       SYSTEM_FIELD(system_get_hundredths, SECTION_LOAD, LOAD_15)),
	COLUMN("load_per_cpu", "ldavg/cpu", 9, COLUMN_REAL, "tasks", "load1 for each usable CPU",
	       .get = get_figure, .arg = LOAD_PER_CPU, .needs.sections = NEED(SECTION_CAPACITY)),
	COLUMN("running", "runq-sz", 9, COLUMN_LEVEL, "tasks",
	       "running or queued, besides the observer",
	       SYSTEM_FIELD(system_get_value, SECTION_LOAD, LOAD_RUNNABLE)),
	COLUMN("blocked", "blocked", 9, COLUMN_LEVEL, "tasks", "waiting for I/O",
	       SYSTEM_FIELD(system_get_value, SECTION_SYSTEM, SYSTEM_BLOCKED)),
	COLUMN("tasks", "plist-sz", 9, COLUMN_LEVEL, "tasks", "all threads that exist",
	       SYSTEM_FIELD(system_get_value, SECTION_LOAD, LOAD_TASKS)),
	COLUMNS_PRESSURE,
	{ 0 },
};

#define PRESSURES "cpu_pressure_pct,memory_pressure_pct,io_pressure_pct"
#define TEXT_COLUMNS "time,running,tasks,load1,load5,load15,blocked," PRESSURES
#define MACHINE_COLUMNS                                                                            \
	"time,interval_s,uptime_s,cpus,load1,load5,load15,running,blocked,tasks," PRESSURES

const struct report load_report = {
	.name = "load",
	.columns = columns,
	.text_defaults = TEXT_COLUMNS,
	.machine_defaults = MACHINE_COLUMNS,
	.rows = report_system_row,
	.section = SECTION_LOAD,
	.one_row = true,
};
