/* What each cgroup uses, against its limits. */
#include "figure/cgroup.h"
#include "figure/item.h"
#include "proc/short_names.h"
#include "report/devices.h"

enum figure {
	CPU,
	QUOTA,
	QUOTA_USED,
	THROTTLED,
	THROTTLED_TIME,
	MEMORY_USED,
};

static struct cell get_figure(const void *cgroup, int figure)
{
	switch ((enum figure)figure) {
	case CPU:
		return cell_number(cgroup_cpu_pct(cgroup));
	case QUOTA:
		return cell_number(cgroup_quota_cpus(cgroup) * 100);
	case QUOTA_USED:
		return cell_number(cgroup_quota_used_pct(cgroup));
	case THROTTLED:
		return cell_number(cgroup_throttled_pct(cgroup));
	case THROTTLED_TIME:
		return cell_number(item_rate(cgroup, CGROUP_THROTTLED_US) / 1000);
	case MEMORY_USED:
		break;
	}
	return cell_number(cgroup_memory_used_pct(cgroup));
}

#define PRESSURE(name, heading, field, help)                                                       \
	COLUMN(name, heading, 6, COLUMN_REAL, "%", help, .get = item_get_time_pct, .arg = (field), \
	       .needs.details = DETAIL_CGROUP_PRESSURE)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("cgroup", "Cgroup", 15, COLUMN_TEXT, "", "the cgroup's path", .get = item_get_string,
	       .arg = CGROUP_NAME, .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	COLUMN("cgroup_name", "Name", 20, COLUMN_TEXT, "",
	       "the name of its container, or else of its systemd unit",
	       .get = item_get_cgroup_name, .arg = CGROUP_NAME,
	       .needs.sections = NEED(SECTION_CGROUP_NAME), .flags = COLUMN_LEFT),
	COLUMN("cpu_pct", "%CPU", 7, COLUMN_REAL, "%", "CPU time used; 100 is one CPU",
	       .get = get_figure, .arg = CPU, .needs.details = DETAIL_CGROUP_CPU),
	COLUMN("quota_pct", "quota", 5, COLUMN_REAL, "%", "its own CPU quota; 100 is one CPU",
	       .get = get_figure, .arg = QUOTA, .needs.details = DETAIL_CGROUP_CPU,
	       .flags = COLUMN_WHOLE),
	COLUMN("quota_used_pct", "%quota", 6, COLUMN_REAL, "%",
	       "the share of its CPU quota that it used", .get = get_figure, .arg = QUOTA_USED,
	       .needs.details = DETAIL_CGROUP_CPU),
	COLUMN("throttled_pct", "%thrtl", 6, COLUMN_REAL, "%",
	       "of the periods in which it ran, those in which it reached the quota",
	       .get = get_figure, .arg = THROTTLED, .needs.details = DETAIL_CGROUP_CPU),
	COLUMN("throttled_ms_per_s", "thr-ms/s", 8, COLUMN_REAL, "ms/s",
	       "held back by the quota, summed over CPUs", .get = get_figure, .arg = THROTTLED_TIME,
	       .needs.details = DETAIL_CGROUP_CPU, .flags = COLUMN_WHOLE),
	COLUMN("periods", "periods", 7, COLUMN_INTEGER, "",
	       "scheduling periods in which it ran under a CPU quota", .get = item_get_value,
	       .arg = CGROUP_PERIODS, .needs.details = DETAIL_CGROUP_CPU),
	COLUMN("throttled_periods", "thrtl", 7, COLUMN_INTEGER, "",
	       "scheduling periods in which it used up its CPU quota", .get = item_get_value,
	       .arg = CGROUP_THROTTLED_PERIODS, .needs.details = DETAIL_CGROUP_CPU),
	COLUMN("memory_kib", "memKiB", 9, COLUMN_INTEGER, "KiB",
	       "memory charged to it, cached files included", .get = item_get_value,
	       .arg = CGROUP_MEMORY_KIB, .needs.details = DETAIL_CGROUP_MEMORY),
	COLUMN("memory_peak_kib", "peakKiB", 9, COLUMN_INTEGER, "KiB",
	       "the most memory that it had at any sample", .get = item_get_peak,
	       .arg = CGROUP_MEMORY_KIB, .needs.details = DETAIL_CGROUP_MEMORY,
	       .flags = COLUMN_VARIANT),
	COLUMN("memory_growth_kib", "grewKiB", 9, COLUMN_INTEGER, "KiB",
	       "by how much its memory grew; below 0 if it shrank", .get = item_get_growth,
	       .arg = CGROUP_MEMORY_KIB, .needs.details = DETAIL_CGROUP_MEMORY,
	       .flags = COLUMN_VARIANT),
	COLUMN("cache_kib", "cacheKiB", 9, COLUMN_INTEGER, "KiB",
	       "the part of its memory that is cached files, which it can give up",
	       .get = item_get_value, .arg = CGROUP_CACHE_KIB,
	       .needs.details = DETAIL_CGROUP_MEMORY | DETAIL_CGROUP_CACHE),
	COLUMN("refaults_per_s", "refault/s", 9, COLUMN_REAL, "1/s",
	       "pages that it wanted again after they were evicted", .get = item_get_rate,
	       .arg = CGROUP_REFAULTS, .needs.details = DETAIL_CGROUP_MEMORY | DETAIL_CGROUP_CACHE),
	COLUMN("memory_limit_kib", "limitKiB", 9, COLUMN_INTEGER, "KiB", "its own limit on memory",
	       .get = item_get_value, .arg = CGROUP_MEMORY_LIMIT_KIB,
	       .needs.details = DETAIL_CGROUP_MEMORY),
	COLUMN("memory_used_pct", "%limit", 6, COLUMN_REAL, "%",
	       "the share of its memory limit that is in use", .get = get_figure,
	       .arg = MEMORY_USED, .needs.details = DETAIL_CGROUP_MEMORY),
	COLUMN("oom_kills", "oom", 3, COLUMN_INTEGER, "", "processes killed for want of memory",
	       .get = item_get_value, .arg = CGROUP_OOM_KILLS,
	       .needs.details = DETAIL_CGROUP_MEMORY),
	COLUMN("read_kib_per_s", "rkB/s", 7, COLUMN_REAL, "KiB/s", "read from block devices",
	       .get = item_get_kib_rate, .arg = CGROUP_READ_BYTES,
	       .needs.details = DETAIL_CGROUP_IO, .flags = COLUMN_WHOLE),
	COLUMN("write_kib_per_s", "wkB/s", 7, COLUMN_REAL, "KiB/s", "written to block devices",
	       .get = item_get_kib_rate, .arg = CGROUP_WRITE_BYTES,
	       .needs.details = DETAIL_CGROUP_IO, .flags = COLUMN_WHOLE),
	PRESSURE("cpu_pressure_pct", "%scpu", CGROUP_CPU_STALL_US,
		 "time in which some task of it waited for a CPU"),
	PRESSURE("memory_pressure_pct", "%smem", CGROUP_MEMORY_STALL_US,
		 "time in which some task of it waited for memory"),
	PRESSURE("io_pressure_pct", "%sio", CGROUP_IO_STALL_US,
		 "time in which some task of it waited for I/O"),
	COLUMN("tasks", "tasks", 6, COLUMN_LEVEL, "", "the number of its threads",
	       .get = item_get_value, .arg = CGROUP_TASKS, .needs.details = DETAIL_CGROUP_TASKS),
	COLUMN("task_limit", "maxtasks", 8, COLUMN_INTEGER, "",
	       "its own limit on the number of threads", .get = item_get_value,
	       .arg = CGROUP_TASK_LIMIT, .needs.details = DETAIL_CGROUP_TASKS),
	{ 0 },
};

#define REST                                                                                       \
	"oom_kills,read_kib_per_s,write_kib_per_s,cpu_pressure_pct,memory_pressure_pct,io_pressure_pct"
#define TEXT_COLUMNS                                                                               \
	"time,cpu_pct,quota_pct,throttled_pct,throttled_ms_per_s,memory_kib,memory_used_pct," REST \
	",cgroup_name,cgroup"
#define MACHINE_COLUMNS                                                                                    \
	"time,interval_s,cgroup,cpu_pct,quota_pct,quota_used_pct,periods,throttled_periods,throttled_pct," \
	"throttled_ms_per_s,memory_kib,memory_limit_kib,memory_used_pct," REST                             \
	",tasks,task_limit,cgroup_name"

const struct report cgroup_report = {
	.name = "cgroups",
	.columns = columns,
	.text_defaults = TEXT_COLUMNS,
	.machine_defaults = MACHINE_COLUMNS,
	.rows = report_item_rows,
	.section = SECTION_CGROUP,
};
