/* The charts, and the figures that each takes from an interval. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "chart.h"
#include "figure/cgroup.h"
#include "figure/cpu.h"
#include "figure/disk.h"
#include "figure/memory.h"
#include "figure/system.h"
#include "figure/task.h"
#include "report/activity.h"
#include "report/cpus.h"
#include "report/devices.h"
#include "report/waits.h"

#define MAX_CPU_ROWS 64
#define KIB_PER_GIB (1024.0 * 1024)

static void feed_cpu(struct chart *chart, const struct delta *delta)
{
	struct cpu_time time = cpu_time_of_all(delta);

	chart_add(chart, "user", cpu_time_pct(&time, SHARES_USER | SHARES_GUEST));
	chart_add(chart, "system", cpu_time_pct(&time, SHARES_KERNEL));
	chart_add(chart, "iowait", cpu_time_pct(&time, SHARE(SHARE_IOWAIT)));
	chart_add(chart, "steal", cpu_time_pct(&time, SHARE(SHARE_STEAL)));
	chart_add_apart(chart, "not idle", 100 - cpu_time_pct(&time, SHARE(SHARE_IDLE)));
}

/* On a large machine, a row is the busiest of several CPUs. */
static void feed_each_cpu(struct chart *chart, const struct delta *delta)
{
	const struct section *cpus = &delta->sections[SECTION_CPU];
	int64_t group = 1;

	while (section_get(cpus, cpus->rows - 1, CPU_ID) / group >= MAX_CPU_ROWS)
		group *= 2;
	for (size_t row = 0; row < cpus->rows; row++) {
		int64_t first = section_get(cpus, row, CPU_ID) / group * group;
		struct cpu_time time = { 0 };
		char name[64];

		if (group == 1)
			snprintf(name, sizeof(name), "CPU %" PRId64, first);
		else
			snprintf(name, sizeof(name), "CPUs %" PRId64 "-%" PRId64, first,
				 first + (group - 1));
		cpu_time_add(&time, delta, row);
		chart_add_greatest(chart, name, cpu_time_pct(&time, SHARES_BUSY));
	}
}

static void feed_load(struct chart *chart, const struct delta *delta)
{
	chart_add(chart, "load, 1 minute", system_load(delta, LOAD_1));
	chart_add(chart, "running", delta_system_value(delta, SECTION_LOAD, LOAD_RUNNABLE));
	chart_add(chart, "blocked", delta_system_value(delta, SECTION_SYSTEM, SYSTEM_BLOCKED));
	chart_add_apart(chart, "usable CPUs", cpu_usable(delta));
}

static void feed_pressure(struct chart *chart, const struct delta *delta)
{
	chart_add(chart, "CPU", system_stalled_pct(delta, PRESSURE_CPU_SOME));
	chart_add(chart, "memory", system_stalled_pct(delta, PRESSURE_MEMORY_SOME));
	chart_add(chart, "I/O", system_stalled_pct(delta, PRESSURE_IO_SOME));
}

static void feed_memory(struct chart *chart, const struct delta *delta)
{
	chart_add(chart, "used", memory_kib(delta, MEMORY_USED) / KIB_PER_GIB);
	chart_add(chart, "swap used", memory_kib(delta, MEMORY_SWAP_USED) / KIB_PER_GIB);
	chart_add(chart, "cache", memory_kib(delta, MEMORY_CACHE) / KIB_PER_GIB);
	chart_add_apart(chart, "total", memory_kib(delta, MEMORY_TOTAL) / KIB_PER_GIB);
}

static void feed_process_cpu(struct chart *chart, const struct delta *delta)
{
	ITEM_EACH(process, delta, SECTION_PROCESS)
		if (item_string(&process, TASK_NAME) && task_cpu_pct(&process) > 0)
			chart_add(chart, item_string(&process, TASK_NAME), task_cpu_pct(&process));
}

static void feed_process_memory(struct chart *chart, const struct delta *delta)
{
	ITEM_EACH(process, delta, SECTION_PROCESS)
		if (item_string(&process, TASK_NAME) && item_value(&process, TASK_RSS_KIB) > 0)
			chart_add(chart, item_string(&process, TASK_NAME),
				  item_value(&process, TASK_RSS_KIB) / 1024);
}

static void feed_disks(struct chart *chart, const struct delta *delta)
{
	ITEM_EACH(disk, delta, SECTION_DISK)
		if (!item_string(&disk, DISK_PARENT) && disk_busy_pct(&disk) > 0)
			chart_add(chart, disk_name(&disk), disk_busy_pct(&disk));
}

static void feed_awaits(struct chart *chart, const struct delta *delta)
{
	ITEM_EACH(disk, delta, SECTION_DISK)
		if (!item_string(&disk, DISK_PARENT) && disk_await_ms(&disk) > 0)
			chart_add(chart, disk_name(&disk), disk_await_ms(&disk));
}

static void feed_links(struct chart *chart, const struct delta *delta)
{
	ITEM_EACH(link, delta, SECTION_LINK)
		if (item_is_active(&link))
			chart_add(chart, item_string(&link, LINK_NAME),
				  (item_rate(&link, LINK_RX_BYTES) +
				   item_rate(&link, LINK_TX_BYTES)) /
					  1024);
}

static void feed_each_cgroup(struct chart *chart, const struct delta *delta,
			     double (*figure)(const struct item *))
{
	ITEM_EACH(cgroup, delta, SECTION_CGROUP)
		if (figure(&cgroup) > 0)
			chart_add(chart, item_string(&cgroup, CGROUP_NAME), figure(&cgroup));
}

static void feed_cgroup_cpu(struct chart *chart, const struct delta *delta)
{
	feed_each_cgroup(chart, delta, cgroup_cpu_pct);
}

static void feed_throttling(struct chart *chart, const struct delta *delta)
{
	feed_each_cgroup(chart, delta, cgroup_throttled_pct);
}

static void take_cells(void *context, const struct table_cells *row)
{
	struct chart *chart = context;
	const char *const *labels = chart->type->labels;

	for (size_t i = 0; i < chart->table.columns.count; i++)
		if (labels[0])
			chart_add(chart, labels[i], row->cells[i].number);
		else if (row->cells[0].text && row->cells[i].number > 0)
			chart_add(chart, row->cells[0].text, row->cells[i].number);
}

static void feed_survey(struct chart *chart, const struct delta *delta)
{
	survey_take(&chart->type->survey, &chart->table, delta, take_cells, chart);
}

static const struct cpu_selection all_cpus = { .total = true };
static const struct wait_view by_state = { .by = WAITS_BY(STATE) };

#define CHART(name_, title_, unit_, kind_, needs_, feed_, ...)                                     \
	{                                                                                          \
		.name = (name_), .title = (title_), .unit = (unit_), .kind = (kind_),              \
		.needs = (needs_), .feed = (feed_), __VA_ARGS__                                    \
	}

/* A chart of the page's with a line for each of a report's columns, or a row for each of its rows.
 */
#define SURVEYED(name, title, unit, kind, section, report_, columns_, ...)                         \
	CHART(name, title, unit, kind, NEED(SECTION_##section), feed_survey, .page_only = true,    \
	      .survey.report = &report_##_report, .survey.columns = (columns_), __VA_ARGS__)
#define LINES(name, title, unit, ...) SURVEYED(name, title, unit, CHART_LINES, __VA_ARGS__)
#define ROWS(name, title, unit, ...) SURVEYED(name, title, unit, CHART_TOP, __VA_ARGS__)
#define LABELS(...) .labels = { __VA_ARGS__ }

const struct chart_type chart_types[] = {
	CHART("cpu", "CPU time", "%", CHART_STACK, NEED(SECTION_CPU), feed_cpu, .full_scale = 100),
	CHART("cpus", "Each CPU, busy", "%", CHART_HEAT, NEED(SECTION_CPU), feed_each_cpu,
	      .full_scale = 100),
	CHART("load", "Load", "tasks", CHART_LINES, NEED(SECTION_LOAD) | NEED(SECTION_CAPACITY),
	      feed_load),
	CHART("pressure", "Pressure: time in which some task was stalled", "%", CHART_LINES,
	      NEED(SECTION_PRESSURE), feed_pressure),
	LINES("full_pressure", "Pressure: time in which every busy task was stalled", "%", PRESSURE,
	      pressure, "memory_full_pct,io_full_pct", LABELS("memory", "I/O")),
	ROWS("waits", "Threads by state, without the idle ones", "threads", WAIT, wait,
	     "state,threads", .survey.options = &by_state),
	CHART("memory", "Memory", "GiB", CHART_LINES, NEED(SECTION_MEMORY), feed_memory),
	LINES("paging", "Paging and swapping", "pages/s", PAGING, paging,
	      "swap_in_pages_per_s,swap_out_pages_per_s,majflt_per_s,background_scans_per_s,direct_scans_per_s",
	      LABELS("swapped in", "swapped out", "major faults", "scanned by kswapd",
		     "scanned directly")),
	CHART("disks", "Disks, busy", "%", CHART_TOP, NEED(SECTION_DISK), feed_disks,
	      .full_scale = 100, .names = ALIAS_DISK),
	CHART("awaits", "Disks, mean time of a request", "ms", CHART_TOP, NEED(SECTION_DISK),
	      feed_awaits, .page_only = true, .names = ALIAS_DISK),
	LINES("io", "All disks, read and written", "KiB/s", PAGING, paging,
	      "read_kib_per_s,write_kib_per_s", LABELS("read", "written")),
	ROWS("filesystems", "File systems, space used or reserved", "%", FILESYSTEM, filesystem,
	     "mount,unavailable_pct", .full_scale = 100, .names = ALIAS_FILESYSTEM),
	ROWS("inodes", "File systems, inodes used", "%", FILESYSTEM, filesystem,
	     "mount,used_inodes_pct", .full_scale = 100, .names = ALIAS_FILESYSTEM),
	CHART("links", "Links, received and sent", "KiB/s", CHART_TOP, NEED(SECTION_LINK),
	      feed_links, .names = ALIAS_LINK),
	ROWS("link_errors", "Links, errors and drops", "packets/s", LINK, link_error,
	     "link,rx_errors_per_s,tx_errors_per_s,rx_drops_per_s,tx_drops_per_s",
	     .names = ALIAS_LINK),
	LINES("tcp", "TCP, new connections", "1/s", TCP, tcp,
	      "passive_per_s,active_per_s,failed_per_s",
	      LABELS("accepted", "begun from here", "failed")),
	LINES("tcp_trouble", "TCP, trouble", "1/s", TCP, tcp,
	      "retransmits_per_s,listen_overflows_per_s,timeouts_per_s,resets_per_s",
	      LABELS("retransmits", "listen overflows", "timeouts", "resets")),
	LINES("udp", "UDP over IPv4", "datagrams/s", UDP, udp,
	      "udp_received_per_s,udp_sent_per_s,udp_no_port_per_s,udp_errors_per_s",
	      LABELS("received", "sent", "to no port", "dropped")),
	LINES("udp6", "UDP over IPv6", "datagrams/s", UDP6, udp6,
	      "udp6_received_per_s,udp6_sent_per_s,udp6_no_port_per_s,udp6_errors_per_s",
	      LABELS("received", "sent", "to no port", "dropped")),
	LINES("sockets", "Sockets", "in use", SOCKETS, socket_count,
	      "tcp_sockets,tcp6_sockets,udp_sockets,udp6_sockets,time_wait",
	      LABELS("TCP", "TCP6", "UDP", "UDP6", "TIME_WAIT")),
	LINES("softnet", "CPUs' backlogs of packets", "1/s", SOFTNET, softnet,
	      "dropped_per_s,squeezed_per_s", LABELS("dropped", "turns that left packets"),
	      .survey.options = &all_cpus),
	LINES("nfs", "NFS client", "calls/s", NFS, nfs, "nfs_calls_per_s,nfs_retransmits_per_s",
	      LABELS("made", "sent again")),
	CHART("cgroup_cpu", "Top cgroups by CPU, where 100 is one CPU", "%", CHART_TOP,
	      NEED(SECTION_CGROUP), feed_cgroup_cpu, .names = ALIAS_CGROUP),
	CHART("throttling", "Cgroups, periods throttled", "%", CHART_TOP, NEED(SECTION_CGROUP),
	      feed_throttling, .full_scale = 100, .names = ALIAS_CGROUP),
	ROWS("cgroup_limits", "Cgroups, memory limit used", "%", CGROUP, cgroup,
	     "cgroup,memory_used_pct", .full_scale = 100, .names = ALIAS_CGROUP),
	CHART("process_cpu", "Top commands by CPU, where 100 is one CPU", "%", CHART_TOP,
	      NEED(SECTION_PROCESS), feed_process_cpu, .names = ALIAS_PROCESS),
	CHART("process_memory", "Top commands by resident memory", "MiB", CHART_TOP,
	      NEED(SECTION_PROCESS), feed_process_memory, .names = ALIAS_PROCESS),
	{ 0 },
};
