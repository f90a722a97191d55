/* The run queue, memory, paging and CPU time on one line, as vmstat has them. */
#include "figure/cpu.h"
#include "figure/memory.h"
#include "figure/system.h"
#include "report/system.h"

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
	double page_kib = host_page_kib(&row->delta->host);

	return cell_number(delta_system_rate(row->delta, SECTION_PAGING, field) * page_kib *
			   row->units_per_kib);
}

static struct cell get_share(const void *row, int shares)
{
	return cell_number(cpu_time_pct(&((const struct row *)row)->time, shares));
}

#define MEMORY(name, heading, figure, help)                                                        \
	COLUMN(name, heading, 6, COLUMN_INTEGER, "KiB", help, .get = get_memory, .arg = (figure),  \
	       .needs.sections = NEED(SECTION_MEMORY), .group = "memory")
#define RATE(name, heading, width, unit, help, title, ...)                                         \
	COLUMN(name, heading, width, COLUMN_REAL, unit, help, __VA_ARGS__, .flags = COLUMN_WHOLE,  \
	       .group = (title))
#define CPU(name, heading, shares, help)                                                           \
	RATE(name, heading, 2, "%", help, "cpu", .get = get_share, .arg = (shares),                \
	     .needs.sections = NEED(SECTION_CPU))

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("running", "r", 2, COLUMN_LEVEL, "tasks", "running or queued, the observer included",
	       SYSTEM_FIELD(system_get_value, SECTION_SYSTEM, SYSTEM_RUNNING), .group = "procs"),
	COLUMN("blocked", "b", 2, COLUMN_LEVEL, "tasks", "waiting for I/O",
	       SYSTEM_FIELD(system_get_value, SECTION_SYSTEM, SYSTEM_BLOCKED), .group = "procs"),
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
	RATE("swap_in_kib_per_s", "si", 4, "KiB/s", "read from swap", "swap", .get = get_swapping,
	     .arg = PAGING_SWAP_IN_PAGES, .needs.sections = NEED(SECTION_PAGING)),
	RATE("swap_out_kib_per_s", "so", 4, "KiB/s", "written to swap", "swap", .get = get_swapping,
	     .arg = PAGING_SWAP_OUT_PAGES, .needs.sections = NEED(SECTION_PAGING)),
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
	CPU("host_usr_pct", "us", SHARES_USER,
	    "the part of usr_pct that did not run virtual machines"),
	RATE("faults_per_s", "flt/s", 7, "1/s", "page faults of any kind", NULL,
	     SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_FAULTS)),
	RATE("majflt_per_s", "majflt/s", 8, "1/s", "page faults that waited for a disk", NULL,
	     SYSTEM_FIELD(system_get_rate, SECTION_PAGING, PAGING_MAJOR_FAULTS)),
	RATE("forks_per_s", "forks/s", 7, "1/s", "processes and threads created", NULL,
	     SYSTEM_FIELD(system_get_rate, SECTION_SYSTEM, SYSTEM_FORKS)),
	COLUMN("oom_kills", "oom", 4, COLUMN_INTEGER, "", "processes killed for want of memory",
	       SYSTEM_FIELD(system_get_value, SECTION_PAGING, PAGING_OOM_KILLS)),
	COLUMNS_PRESSURE,
	{ 0 },
};

static void put_row(struct table *table, const struct report_input *input)
{
	table_row(table, &(struct row){ .delta = input->delta,
					.time = cpu_time_of_all(input->delta),
					.units_per_kib = 1024 / memory_unit_of(input).bytes });
}

#define DEFAULTS                                                                                   \
	"running,blocked,swap_used_kib,free_kib,buffers_kib,cache_kib,swap_in_kib_per_s,"          \
	"swap_out_kib_per_s,read_kib_per_s,write_kib_per_s,intr_per_s,cswch_per_s,usr_pct,"        \
	"sys_pct,idle_pct,iowait_pct,steal_pct"

const struct report overview_report = {
	.name = "overview",
	.columns = columns,
	.text_defaults = DEFAULTS,
	.machine_defaults = "time,interval_s," DEFAULTS,
	.rows = put_row,
	.section = SECTION_SYSTEM,
	.one_row = true,
};
