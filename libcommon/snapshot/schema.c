#include "snapshot/schema.h"

#include "base/mem.h"

static const struct field system_fields[] = {
	[SYSTEM_INTERRUPTS] = { "intr", FIELD_COUNTER },
	[SYSTEM_SWITCHES] = { "ctxt", FIELD_COUNTER },
	[SYSTEM_FORKS] = { "processes", FIELD_COUNTER },
	[SYSTEM_RUNNING] = { "procs_running", FIELD_GAUGE },
	[SYSTEM_BLOCKED] = { "procs_blocked", FIELD_GAUGE },
	[SYSTEM_CPUS] = { "cpus", FIELD_GAUGE },
	[SYSTEM_BOOT_TIME_S] = { "btime", FIELD_LABEL },
};

/* In the order of /proc/stat. */
static const struct field cpu_fields[] = {
	[CPU_ID] = { "cpu", FIELD_KEY },
	[CPU_USER] = { "user", FIELD_TICKS },
	[CPU_NICE] = { "nice", FIELD_TICKS },
	[CPU_SYSTEM] = { "system", FIELD_TICKS },
	[CPU_IDLE] = { "idle", FIELD_TICKS },
	[CPU_IOWAIT] = { "iowait", FIELD_TICKS },
	[CPU_IRQ] = { "irq", FIELD_TICKS },
	[CPU_SOFTIRQ] = { "softirq", FIELD_TICKS },
	[CPU_STEAL] = { "steal", FIELD_TICKS },
	[CPU_GUEST] = { "guest", FIELD_TICKS },
	[CPU_GUEST_NICE] = { "guest_nice", FIELD_TICKS },
};

static const struct field load_fields[] = {
	[LOAD_1] = { "load1", FIELD_GAUGE },	 [LOAD_5] = { "load5", FIELD_GAUGE },
	[LOAD_15] = { "load15", FIELD_GAUGE },	 [LOAD_RUNNABLE] = { "runnable", FIELD_GAUGE },
	[LOAD_TASKS] = { "tasks", FIELD_GAUGE },
};

/* These and the next are named as in /proc/meminfo and /proc/vmstat, which is how they are found.
 */
static const struct field memory_fields[] = {
	[MEMORY_TOTAL] = { "MemTotal", FIELD_GAUGE },
	[MEMORY_FREE] = { "MemFree", FIELD_GAUGE },
	[MEMORY_AVAILABLE] = { "MemAvailable", FIELD_GAUGE },
	[MEMORY_BUFFERS] = { "Buffers", FIELD_GAUGE },
	[MEMORY_CACHED] = { "Cached", FIELD_GAUGE },
	[MEMORY_ACTIVE] = { "Active", FIELD_GAUGE },
	[MEMORY_INACTIVE] = { "Inactive", FIELD_GAUGE },
	[MEMORY_SWAP_TOTAL] = { "SwapTotal", FIELD_GAUGE },
	[MEMORY_SWAP_FREE] = { "SwapFree", FIELD_GAUGE },
	[MEMORY_DIRTY] = { "Dirty", FIELD_GAUGE },
	[MEMORY_RECLAIMABLE] = { "SReclaimable", FIELD_GAUGE },
};

static const struct field paging_fields[] = {
	[PAGING_IN_KIB] = { "pgpgin", FIELD_COUNTER },
	[PAGING_OUT_KIB] = { "pgpgout", FIELD_COUNTER },
	[PAGING_SWAP_IN_PAGES] = { "pswpin", FIELD_COUNTER },
	[PAGING_SWAP_OUT_PAGES] = { "pswpout", FIELD_COUNTER },
	[PAGING_FAULTS] = { "pgfault", FIELD_COUNTER },
	[PAGING_MAJOR_FAULTS] = { "pgmajfault", FIELD_COUNTER },
	[PAGING_OOM_KILLS] = { "oom_kill", FIELD_COUNTER },
	[PAGING_BACKGROUND_SCANS] = { "pgscan_kswapd", FIELD_COUNTER },
	[PAGING_DIRECT_SCANS] = { "pgscan_direct", FIELD_COUNTER },
};

static const struct field pressure_fields[] = {
	[PRESSURE_CPU_SOME] = { "cpu_some_us", FIELD_COUNTER },
	[PRESSURE_CPU_FULL] = { "cpu_full_us", FIELD_COUNTER },
	[PRESSURE_CPU_AVG10] = { "cpu_avg10", FIELD_GAUGE },
	[PRESSURE_MEMORY_SOME] = { "memory_some_us", FIELD_COUNTER },
	[PRESSURE_MEMORY_FULL] = { "memory_full_us", FIELD_COUNTER },
	[PRESSURE_MEMORY_AVG10] = { "memory_avg10", FIELD_GAUGE },
	[PRESSURE_IO_SOME] = { "io_some_us", FIELD_COUNTER },
	[PRESSURE_IO_FULL] = { "io_full_us", FIELD_COUNTER },
	[PRESSURE_IO_AVG10] = { "io_avg10", FIELD_GAUGE },
};

static const struct field capacity_fields[] = {
	[CAPACITY_ALLOWED_CPUS] = { "allowed_cpus", FIELD_GAUGE },
	[CAPACITY_QUOTA_MILLICPUS] = { "quota_millicpus", FIELD_GAUGE },
	[CAPACITY_CPU_LIST] = { "cpu_list", FIELD_LABEL, .text = true },
	[CAPACITY_CGROUP] = { "cgroup", FIELD_LABEL, .text = true },
};

static const struct field topology_fields[] = {
	[TOPOLOGY_CPU] = { "cpu", FIELD_KEY },
	[TOPOLOGY_CORE] = { "core", FIELD_LABEL },
	[TOPOLOGY_SOCKET] = { "socket", FIELD_LABEL },
	[TOPOLOGY_NODE] = { "node", FIELD_LABEL },
};

static const struct field frequency_fields[] = {
	[FREQUENCY_CPU] = { "cpu", FIELD_KEY },
	[FREQUENCY_KHZ] = { "khz", FIELD_GAUGE },
};

static const struct field runqueue_fields[] = {
	[RUNQUEUE_CPU] = { "cpu", FIELD_KEY },
	[RUNQUEUE_WAIT_NS] = { "wait_ns", FIELD_COUNTER },
};

static const struct field irq_fields[] = {
	[IRQ_CPU] = { "cpu", FIELD_KEY },
	[IRQ_NAME] = { "name", FIELD_KEY, .text = true },
	[IRQ_COUNT] = { "count", FIELD_COUNTER },
	[IRQ_LINE] = { "line", FIELD_LABEL },
};

static const struct field disk_fields[] = {
	[DISK_NAME] = { "name", FIELD_KEY, .text = true },
	[DISK_READS] = { "reads", FIELD_COUNTER },
	[DISK_READ_MERGES] = { "read_merges", FIELD_COUNTER },
	[DISK_READ_SECTORS] = { "read_sectors", FIELD_COUNTER },
	[DISK_READ_MS] = { "read_ms", FIELD_COUNTER },
	[DISK_WRITES] = { "writes", FIELD_COUNTER },
	[DISK_WRITE_MERGES] = { "write_merges", FIELD_COUNTER },
	[DISK_WRITE_SECTORS] = { "write_sectors", FIELD_COUNTER },
	[DISK_WRITE_MS] = { "write_ms", FIELD_COUNTER },
	[DISK_IN_FLIGHT] = { "in_flight", FIELD_GAUGE },
	[DISK_BUSY_MS] = { "busy_ms", FIELD_COUNTER },
	[DISK_QUEUE_MS] = { "queue_ms", FIELD_COUNTER },
	[DISK_DISCARDS] = { "discards", FIELD_COUNTER },
	[DISK_DISCARD_MERGES] = { "discard_merges", FIELD_COUNTER },
	[DISK_DISCARD_SECTORS] = { "discard_sectors", FIELD_COUNTER },
	[DISK_DISCARD_MS] = { "discard_ms", FIELD_COUNTER },
	[DISK_FLUSHES] = { "flushes", FIELD_COUNTER },
	[DISK_FLUSH_MS] = { "flush_ms", FIELD_COUNTER },
	[DISK_USED] = { "used", FIELD_LABEL },
	[DISK_PARENT] = { "parent", FIELD_LABEL, .text = true },
	[DISK_ALIAS] = { "alias", FIELD_LABEL, .text = true },
};

static const struct field link_fields[] = {
	[LINK_NAME] = { "name", FIELD_KEY, .text = true },
	[LINK_RX_BYTES] = { "rx_bytes", FIELD_COUNTER },
	[LINK_RX_PACKETS] = { "rx_packets", FIELD_COUNTER },
	[LINK_RX_ERRORS] = { "rx_errors", FIELD_COUNTER },
	[LINK_RX_DROPS] = { "rx_drops", FIELD_COUNTER },
	[LINK_RX_FIFO] = { "rx_fifo", FIELD_COUNTER },
	[LINK_RX_FRAME] = { "rx_frame", FIELD_COUNTER },
	[LINK_RX_COMPRESSED] = { "rx_compressed", FIELD_COUNTER },
	[LINK_RX_MULTICAST] = { "rx_multicast", FIELD_COUNTER },
	[LINK_TX_BYTES] = { "tx_bytes", FIELD_COUNTER },
	[LINK_TX_PACKETS] = { "tx_packets", FIELD_COUNTER },
	[LINK_TX_ERRORS] = { "tx_errors", FIELD_COUNTER },
	[LINK_TX_DROPS] = { "tx_drops", FIELD_COUNTER },
	[LINK_TX_FIFO] = { "tx_fifo", FIELD_COUNTER },
	[LINK_COLLISIONS] = { "collisions", FIELD_COUNTER },
	[LINK_TX_CARRIER] = { "tx_carrier", FIELD_COUNTER },
	[LINK_TX_COMPRESSED] = { "tx_compressed", FIELD_COUNTER },
	[LINK_USED] = { "used", FIELD_LABEL },
	[LINK_SPEED_MBIT] = { "speed_mbit", FIELD_LABEL },
	[LINK_HALF_DUPLEX] = { "half_duplex", FIELD_LABEL },
};

static const struct field tcp_fields[] = {
	[TCPSTAT_ACTIVE_OPENS] = { "ActiveOpens", FIELD_COUNTER },
	[TCPSTAT_PASSIVE_OPENS] = { "PassiveOpens", FIELD_COUNTER },
	[TCPSTAT_FAILED_OPENS] = { "AttemptFails", FIELD_COUNTER },
	[TCPSTAT_RESETS_RECEIVED] = { "EstabResets", FIELD_COUNTER },
	[TCPSTAT_ESTABLISHED] = { "CurrEstab", FIELD_GAUGE },
	[TCPSTAT_SEGMENTS_IN] = { "InSegs", FIELD_COUNTER },
	[TCPSTAT_SEGMENTS_OUT] = { "OutSegs", FIELD_COUNTER },
	[TCPSTAT_RETRANSMITS] = { "RetransSegs", FIELD_COUNTER },
	[TCPSTAT_BAD_SEGMENTS] = { "InErrs", FIELD_COUNTER },
	[TCPSTAT_RESETS_SENT] = { "OutRsts", FIELD_COUNTER },
	[TCPSTAT_LISTEN_OVERFLOWS] = { "ListenOverflows", FIELD_COUNTER },
	[TCPSTAT_LISTEN_DROPS] = { "ListenDrops", FIELD_COUNTER },
	[TCPSTAT_TIMEOUTS] = { "TCPTimeouts", FIELD_COUNTER },
};

static const struct field cgroup_fields[] = {
	[CGROUP_NAME] = { "name", FIELD_KEY, .text = true },
	[CGROUP_ID] = { "id", FIELD_LABEL },
	[CGROUP_USAGE_US] = { "usage_us", FIELD_COUNTER },
	[CGROUP_QUOTA_MILLICPUS] = { "quota_millicpus", FIELD_GAUGE },
	[CGROUP_PERIODS] = { "periods", FIELD_COUNTER },
	[CGROUP_THROTTLED_PERIODS] = { "throttled_periods", FIELD_COUNTER },
	[CGROUP_THROTTLED_US] = { "throttled_us", FIELD_COUNTER },
	[CGROUP_MEMORY_KIB] = { "memory_kib", FIELD_GAUGE },
	[CGROUP_MEMORY_LIMIT_KIB] = { "memory_limit_kib", FIELD_GAUGE },
	[CGROUP_OOM_KILLS] = { "oom_kills", FIELD_COUNTER },
	[CGROUP_READ_BYTES] = { "read_bytes", FIELD_COUNTER },
	[CGROUP_WRITE_BYTES] = { "write_bytes", FIELD_COUNTER },
	[CGROUP_TASKS] = { "tasks", FIELD_GAUGE },
	[CGROUP_TASK_LIMIT] = { "task_limit", FIELD_GAUGE },
	[CGROUP_CPU_STALL_US] = { "cpu_stall_us", FIELD_COUNTER },
	[CGROUP_MEMORY_STALL_US] = { "memory_stall_us", FIELD_COUNTER },
	[CGROUP_IO_STALL_US] = { "io_stall_us", FIELD_COUNTER },
};

static const struct field filesystem_fields[] = {
	[FILESYSTEM_PATH] = { "path", FIELD_KEY, .text = true },
	[FILESYSTEM_TYPE] = { "type", FIELD_LABEL, .text = true },
	[FILESYSTEM_SIZE_KIB] = { "size_kib", FIELD_GAUGE },
	[FILESYSTEM_USED_KIB] = { "used_kib", FIELD_GAUGE },
	[FILESYSTEM_AVAILABLE_KIB] = { "available_kib", FIELD_GAUGE },
	[FILESYSTEM_INODES] = { "inodes", FIELD_GAUGE },
	[FILESYSTEM_FREE_INODES] = { "free_inodes", FIELD_GAUGE },
};

static const struct field limits_fields[] = {
	[LIMITS_FILES] = { "files", FIELD_GAUGE },
	[LIMITS_MAX_FILES] = { "max_files", FIELD_LABEL },
	[LIMITS_MAX_THREADS] = { "max_threads", FIELD_LABEL },
	[LIMITS_MAX_PID] = { "max_pid", FIELD_LABEL },
};

static const struct field hardware_fields[] = {
	[HARDWARE_CPU_MODEL] = { "cpu_model", FIELD_LABEL, .text = true },
	[HARDWARE_THERMAL_THROTTLES] = { "thermal_throttles", FIELD_COUNTER },
	[HARDWARE_CORRECTED_ERRORS] = { "corrected_errors", FIELD_COUNTER },
	[HARDWARE_UNCORRECTED_ERRORS] = { "uncorrected_errors", FIELD_COUNTER },
};

/* The kernel keeps the summed fields for threads only, and forgets them when the thread ends. */
static const struct field task_fields[] = {
	[TASK_PID] = { "pid", FIELD_KEY },
	[TASK_TID] = { "tid", FIELD_KEY },
	[TASK_START] = { "start_ticks", FIELD_KEY },
	[TASK_NAME] = { "name", FIELD_LABEL, .text = true },
	[TASK_USER_TICKS] = { "user_ticks", FIELD_COUNTER },
	[TASK_SYSTEM_TICKS] = { "system_ticks", FIELD_COUNTER },
	[TASK_GUEST_TICKS] = { "guest_ticks", FIELD_COUNTER },
	[TASK_CPU] = { "cpu", FIELD_LABEL },
	[TASK_THREADS] = { "threads", FIELD_LABEL },
	[TASK_IMAGE] = { "image", FIELD_LABEL },
	[TASK_RUN_NS] = { "run_ns", FIELD_COUNTER, .summed = true },
	[TASK_WAIT_NS] = { "wait_ns", FIELD_COUNTER, .summed = true },
	[TASK_TIMESLICES] = { "timeslices", FIELD_COUNTER, .summed = true },
	[TASK_VOLUNTARY] = { "voluntary_switches", FIELD_COUNTER, .summed = true },
	[TASK_INVOLUNTARY] = { "involuntary_switches", FIELD_COUNTER, .summed = true },
	[TASK_IO_DELAY_TICKS] = { "io_delay_ticks", FIELD_COUNTER, .summed = true },
	[TASK_READ_BYTES] = { "read_bytes", FIELD_COUNTER },
	[TASK_WRITE_BYTES] = { "write_bytes", FIELD_COUNTER },
	[TASK_CANCELLED_BYTES] = { "cancelled_write_bytes", FIELD_COUNTER },
	[TASK_MINOR_FAULTS] = { "minor_faults", FIELD_COUNTER },
	[TASK_MAJOR_FAULTS] = { "major_faults", FIELD_COUNTER },
	[TASK_VSZ_KIB] = { "vsz_kib", FIELD_GAUGE },
	[TASK_RSS_KIB] = { "rss_kib", FIELD_GAUGE },
	[TASK_STATE] = { "state", FIELD_LABEL },
	[TASK_PARENT] = { "ppid", FIELD_LABEL },
	[TASK_NICE] = { "nice", FIELD_LABEL },
	[TASK_PRIORITY] = { "rt_priority", FIELD_LABEL },
	[TASK_POLICY] = { "policy", FIELD_LABEL },
	[TASK_AFFINITY] = { "affinity", FIELD_LABEL, .text = true },
	[TASK_CGROUP] = { "cgroup", FIELD_LABEL, .text = true },
	[TASK_CPU_DELAY_NS] = { "cpu_delay_ns", FIELD_COUNTER },
	[TASK_BLOCK_DELAY_NS] = { "block_delay_ns", FIELD_COUNTER },
	[TASK_SWAP_DELAY_NS] = { "swap_delay_ns", FIELD_COUNTER },
	[TASK_RECLAIM_DELAY_NS] = { "reclaim_delay_ns", FIELD_COUNTER },
	[TASK_USER_REST_US] = { "user_rest_us", FIELD_COUNTER },
	[TASK_SYSTEM_REST_US] = { "system_rest_us", FIELD_COUNTER },
	[TASK_KERNEL] = { "kernel", FIELD_LABEL },
	[TASK_DESCRIPTORS] = { "descriptors", FIELD_GAUGE },
	[TASK_DESCRIPTOR_LIMIT] = { "descriptor_limit", FIELD_LABEL },
	[TASK_UID] = { "uid", FIELD_LABEL },
	[TASK_USER_NAME] = { "user", FIELD_LABEL, .text = true },
	[TASK_CMDLINE] = { "cmdline", FIELD_LABEL, .text = true },
};

_Static_assert(ARRAY_LEN(task_fields) <= SECTION_MAX_FIELDS, "raise SECTION_MAX_FIELDS");

/* A thread that calls exec takes over the main thread's id and start time, but brings its own
 * counters. Only main threads have an image. */
static bool thread_continues(const struct section *before, size_t before_row,
			     const struct section *now, size_t row)
{
	int64_t old_image = section_get(before, before_row, TASK_IMAGE);
	int64_t image = section_get(now, row, TASK_IMAGE);
	int64_t old_threads = section_get(before, before_row, TASK_THREADS);

	if (old_image == image || old_image == GAP || image == GAP || old_threads <= 1)
		return true;
	return image % 2 && section_get(now, row, TASK_THREADS) >= old_threads;
}

/* A service that is restarted gets a new cgroup of the old name. */
static bool cgroup_continues(const struct section *before, size_t before_row,
			     const struct section *now, size_t row)
{
	return section_get(before, before_row, CGROUP_ID) == section_get(now, row, CGROUP_ID);
}

#define FIELDS(array) array, (int)ARRAY_LEN(array)

const struct section_type section_types[SECTION_COUNT] = {
	[SECTION_SYSTEM] = { "system", FIELDS(system_fields) },
	[SECTION_CPU] = { "cpu", FIELDS(cpu_fields), 1 },
	[SECTION_LOAD] = { "load", FIELDS(load_fields) },
	[SECTION_MEMORY] = { "memory", FIELDS(memory_fields) },
	[SECTION_PAGING] = { "paging", FIELDS(paging_fields) },
	[SECTION_PRESSURE] = { "pressure", FIELDS(pressure_fields) },
	[SECTION_CAPACITY] = { "capacity", FIELDS(capacity_fields) },
	[SECTION_TOPOLOGY] = { "topology", FIELDS(topology_fields), 1 },
	[SECTION_FREQUENCY] = { "frequency", FIELDS(frequency_fields), 1 },
	[SECTION_RUNQUEUE] = { "runqueue", FIELDS(runqueue_fields), 1 },
	[SECTION_IRQ] = { "irq", FIELDS(irq_fields), 2 },
	[SECTION_SOFTIRQ] = { "softirq", FIELDS(irq_fields), 2 },
	[SECTION_HARDWARE] = { "hardware", FIELDS(hardware_fields) },
	[SECTION_DISK] = { "disk", FIELDS(disk_fields), 1 },
	[SECTION_LINK] = { "link", FIELDS(link_fields), 1 },
	[SECTION_TCP] = { "tcp", FIELDS(tcp_fields) },
	[SECTION_CGROUP] = { "cgroup", FIELDS(cgroup_fields), 1, .continues = cgroup_continues },
	[SECTION_FILESYSTEM] = { "filesystem", FIELDS(filesystem_fields), 1 },
	[SECTION_LIMITS] = { "limits", FIELDS(limits_fields) },
	[SECTION_PROCESS] = { "process", FIELDS(task_fields), 3, .confidential = true,
			      .mortal = true, .birth_field = TASK_START,
			      .weight_fields = { TASK_USER_TICKS, TASK_SYSTEM_TICKS },
			      .parts = &section_types[SECTION_THREAD] },
	[SECTION_THREAD] = { "thread", FIELDS(task_fields), 3, .confidential = true, .mortal = true,
			     .birth_field = TASK_START,
			     .weight_fields = { TASK_USER_TICKS, TASK_SYSTEM_TICKS },
			     .continues = thread_continues },
};
