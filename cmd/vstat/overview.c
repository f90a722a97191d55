/* The default view. */
#include "base/clock.h"
#include "view/cpu.h"
#include "view/memory.h"
#include "view/system.h"
#include "vstat.h"

struct row {
	const struct delta *delta;
	struct cpu_time time;
	double units_per_kib;
};

/* vmstat drops the fraction of an amount of memory, where other figures are rounded. */
static struct cell get_memory(const void *any, int figure)
{
	const struct row *row = any;

	return cell_number(memory_in_units(memory_kib(row->delta, figure), row->units_per_kib));
}

static struct cell get_swapping(const void *any, int field)
{
	const struct row *row = any;
	double page_kib = (double)row->delta->host.page_bytes / 1024;

	return cell_number(delta_system_rate(row->delta, SECTION_PAGING, field) * page_kib *
			   row->units_per_kib);
}

static struct cell get_share(const void *row, int shares)
{
	return cell_number(cpu_time_pct(&((const struct row *)row)->time, shares));
}

#define MEMORY(name, heading, figure, help)                                                        \
	{                                                                                          \
		name, heading, 6, COLUMN_INTEGER, "KiB", help, get_memory, figure,                 \
			{ NEED(SECTION_MEMORY) }, .group = "memory"                                \
	}
#define RATE(name, heading, width, unit, help, title, ...)                                         \
	{                                                                                          \
		name, heading, width, COLUMN_REAL, unit, help, __VA_ARGS__, COLUMN_WHOLE,          \
			.group = (title)                                                           \
	}
#define CPU(name, heading, shares, help)                                                           \
	RATE(name, heading, 2, "%", help, "cpu", get_share, shares, { NEED(SECTION_CPU) })

const struct column overview_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	{ "running", "r", 2, COLUMN_LEVEL, "tasks", "running or queued, the observer included",
	  SYSTEM_FIELD(system_get_value, SECTION_SYSTEM, SYSTEM_RUNNING), .group = "procs" },
	{ "blocked", "b", 2, COLUMN_LEVEL, "tasks", "waiting for I/O",
	  SYSTEM_FIELD(system_get_value, SECTION_SYSTEM, SYSTEM_BLOCKED), .group = "procs" },
	MEMORY("swap_used_kib", "swpd", MEMORY_SWAP_USED, "swap space in use"),
	MEMORY("free_kib", "free", MEMORY_FREE, "memory that holds nothing"),
	MEMORY("buffers_kib", "buff", MEMORY_BUFFERS, "cached blocks of devices"),
	MEMORY("cache_kib", "cache", MEMORY_CACHE, "cached files and reclaimable slabs"),
	MEMORY("inactive_kib", "inact", MEMORY_INACTIVE, "memory that is first to be reclaimed"),
	MEMORY("active_kib", "active", MEMORY_ACTIVE, "memory that was used lately"),
	MEMORY("available_kib", "avail", MEMORY_AVAILABLE,
	       "what programs could get without swapping"),
	MEMORY("dirty_kib", "dirty", MEMORY_DIRTY, "cached changes that are not yet written"),
	MEMORY("total_kib", "total", MEMORY_TOTAL, "all usable memory"),
	RATE("swap_in_kib_per_s", "si", 4, "KiB/s", "read from swap", "swap", get_swapping,
	     PAGING_SWAP_IN_PAGES, { NEED(SECTION_PAGING) }),
	RATE("swap_out_kib_per_s", "so", 4, "KiB/s", "written to swap", "swap", get_swapping,
	     PAGING_SWAP_OUT_PAGES, { NEED(SECTION_PAGING) }),
	RATE("read_kib_per_s", "bi", 5, "KiB/s", "read from block devices", "io",
	     SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_IN_KIB)),
	RATE("write_kib_per_s", "bo", 5, "KiB/s", "written to block devices", "io",
	     SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_OUT_KIB)),
	RATE("intr_per_s", "in", 4, "1/s", "interrupts", "-system--",
	     SYSTEM_FIELD(system_get_rate, SECTION_SYSTEM, SYSTEM_INTERRUPTS)),
	RATE("cswch_per_s", "cs", 4, "1/s", "context switches", "-system--",
	     SYSTEM_FIELD(system_get_rate, SECTION_SYSTEM, SYSTEM_SWITCHES)),
	CPU("usr_pct", "us", SHARES_USER | SHARES_GUEST,
	    "running programs, niced ones and guests too"),
	CPU("sys_pct", "sy", SHARES_KERNEL, "in the kernel, interrupts included"),
	CPU("idle_pct", "id", SHARE(SHARE_IDLE), "idle, with no task waiting for a disk"),
	CPU("iowait_pct", "wa", SHARE(SHARE_IOWAIT), "idle while a task waited for a disk"),
	CPU("steal_pct", "st", SHARE(SHARE_STEAL), "held back by the hypervisor"),
	CPU("guest_pct", "gu", SHARES_GUEST, "the part of usr_pct that ran virtual machines"),
	CPU("host_usr_pct", "us", SHARES_USER, "the rest of usr_pct"),
	RATE("faults_per_s", "flt/s", 7, "1/s", "page faults of any kind", NULL,
	     SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_FAULTS)),
	RATE("majflt_per_s", "majflt/s", 8, "1/s", "page faults that waited for a disk", NULL,
	     SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_MAJOR_FAULTS)),
	RATE("forks_per_s", "forks/s", 7, "1/s", "processes and threads created", NULL,
	     SYSTEM_FIELD(system_get_rate, SECTION_SYSTEM, SYSTEM_FORKS)),
	{ "oom_kills", "oom", 4, COLUMN_INTEGER, "", "processes killed for want of memory",
	  SYSTEM_FIELD(system_get_value, SECTION_PAGING, PAGING_OOM_KILLS) },
	COLUMNS_PRESSURE,
	{ 0 },
};

static void write_row(void *context, struct report *report, const struct delta *delta)
{
	const struct vstat *self = context;
	struct row row = { delta, cpu_time_of_all(delta), 1024 / self->unit_bytes };

	table_row(&report->table, &row);
}

static void widen(struct table *table)
{
	static const struct {
		const char *group;
		int width;
	} widths[] = { { "procs", 4 }, { "memory", 12 }, { "cpu", 3 } };

	LIST_EACH(column, &table->columns)
		for (size_t i = 0; column->group && i < ARRAY_LEN(widths); i++)
			if (strcmp(column->group, widths[i].group) == 0)
				column->width = widths[i].width;
}

/* In history, the zone's name may change along the way. */
static void date_the_time(struct column *column, bool history)
{
	struct tm now;

	column->flags = COLUMN_DATED;
	column->width = 19;
	column->group = "timestamp";
	column->heading =
		!history && localtime_r(&(time_t){ time(NULL) }, &now) ? now.tm_zone : "local time";
}

static char *default_columns(const struct vstat *self)
{
	bool text = self->monitor.text;
	const char *cache = "buffers_kib,cache_kib", *activity = "inactive_kib,active_kib";

	return mem_format(
		"%srunning,blocked,swap_used_kib,free_kib,%s,swap_in_kib_per_s,"
		"swap_out_kib_per_s,read_kib_per_s,write_kib_per_s,intr_per_s,cswch_per_s,"
		"%s,sys_pct,idle_pct,iowait_pct,steal_pct%s%s%s%s",
		text ? "" : "time,interval_s,", text && self->active ? activity : cache,
		text && self->wide ? "host_usr_pct" : "usr_pct", self->wide ? ",guest_pct" : "",
		self->active ? "," : "", self->active ? activity : "",
		self->stamped || self->monitor.history ? ",time" : "");
}

bool overview_prepare(struct vstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (self->no_first && monitor->since_boot)
		return fail_usage(error,
				  "cannot use -y without an interval: nothing would be left");

	char *columns = default_columns(self);
	struct report *report = monitor_add_report(monitor, columns, write_row, error);

	free(columns);
	if (!report)
		return false;
	report->one_row = true;
	monitor->essential = NEED(SECTION_SYSTEM);
	monitor->boot_first = !self->no_first;
	if (self->wide)
		widen(&report->table);
	if (table_column(&report->table, "time"))
		date_the_time(table_column(&report->table, "time"), monitor->history);
	return true;
}
