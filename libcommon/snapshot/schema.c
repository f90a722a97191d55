#include "snapshot/schema.h"

/* More than any machine has at once. */
#define MOST_CPUS 8192
#define MOST_WAITERS 1e5
#define MOST_REQUESTS 1e5

/* Milliseconds, summed over so many requests. */
#define DISK_TIME(requests) .kind = FIELD_COUNTER, .wraps = true, .most_per_s = (requests)*1e3

static const struct field system_fields[] = {
	[SYSTEM_INTERRUPTS] = { .name = "intr", .kind = FIELD_COUNTER },
	[SYSTEM_SWITCHES] = { .name = "ctxt", .kind = FIELD_COUNTER },
	[SYSTEM_FORKS] = { .name = "processes", .kind = FIELD_COUNTER },
	[SYSTEM_RUNNING] = { .name = "procs_running", .kind = FIELD_GAUGE },
	[SYSTEM_BLOCKED] = { .name = "procs_blocked", .kind = FIELD_GAUGE },
	[SYSTEM_CPUS] = { .name = "cpus", .kind = FIELD_GAUGE },
	[SYSTEM_BOOT_TIME_S] = { .name = "btime", .kind = FIELD_LABEL },
	[SYSTEM_UTC_OFFSET_S] = { .name = "utc_offset_s", .kind = FIELD_LABEL },
};

/* In the order of /proc/stat. */
static const struct field cpu_fields[] = {
	[CPU_ID] = { .name = "cpu", .kind = FIELD_KEY },
	[CPU_USER] = { .name = "user", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_NICE] = { .name = "nice", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_SYSTEM] = { .name = "system", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_IDLE] = { .name = "idle", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_IOWAIT] = { .name = "iowait", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_IRQ] = { .name = "irq", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_SOFTIRQ] = { .name = "softirq", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_STEAL] = { .name = "steal", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_GUEST] = { .name = "guest", .kind = FIELD_TICKS, .most_per_s = 1 },
	[CPU_GUEST_NICE] = { .name = "guest_nice", .kind = FIELD_TICKS, .most_per_s = 1 },
};

static const struct field load_fields[] = {
	[LOAD_1] = { .name = "load1", .kind = FIELD_GAUGE },
	[LOAD_5] = { .name = "load5", .kind = FIELD_GAUGE },
	[LOAD_15] = { .name = "load15", .kind = FIELD_GAUGE },
	[LOAD_RUNNABLE] = { .name = "runnable", .kind = FIELD_GAUGE },
	[LOAD_TASKS] = { .name = "tasks", .kind = FIELD_GAUGE, .followed = true },
};

/* These are found by their names in /proc/meminfo. */
static const struct field memory_fields[] = {
	[MEMORY_TOTAL] = { .name = "MemTotal", .kind = FIELD_GAUGE },
	[MEMORY_FREE] = { .name = "MemFree", .kind = FIELD_GAUGE },
	[MEMORY_AVAILABLE] = { .name = "MemAvailable", .kind = FIELD_GAUGE },
	[MEMORY_BUFFERS] = { .name = "Buffers", .kind = FIELD_GAUGE },
	[MEMORY_CACHED] = { .name = "Cached", .kind = FIELD_GAUGE },
	[MEMORY_ACTIVE] = { .name = "Active", .kind = FIELD_GAUGE },
	[MEMORY_INACTIVE] = { .name = "Inactive", .kind = FIELD_GAUGE },
	[MEMORY_SWAP_TOTAL] = { .name = "SwapTotal", .kind = FIELD_GAUGE },
	[MEMORY_SWAP_FREE] = { .name = "SwapFree", .kind = FIELD_GAUGE },
	[MEMORY_DIRTY] = { .name = "Dirty", .kind = FIELD_GAUGE },
	[MEMORY_RECLAIMABLE] = { .name = "SReclaimable", .kind = FIELD_GAUGE },
	[MEMORY_UNRECLAIMABLE] = { .name = "SUnreclaim", .kind = FIELD_GAUGE, .followed = true },
	[MEMORY_SWAP_CACHED] = { .name = "SwapCached", .kind = FIELD_GAUGE },
	[MEMORY_COMMITTED] = { .name = "Committed_AS", .kind = FIELD_GAUGE },
	[MEMORY_SHARED] = { .name = "Shmem", .kind = FIELD_GAUGE },
	[MEMORY_ANONYMOUS] = { .name = "AnonPages", .kind = FIELD_GAUGE },
	[MEMORY_SLAB] = { .name = "Slab", .kind = FIELD_GAUGE },
	[MEMORY_KERNEL_STACKS] = { .name = "KernelStack", .kind = FIELD_GAUGE },
	[MEMORY_PAGE_TABLES] = { .name = "PageTables", .kind = FIELD_GAUGE },
	[MEMORY_VMALLOC] = { .name = "VmallocUsed", .kind = FIELD_GAUGE },
	[MEMORY_HUGE_FREE] = { .name = "HugePages_Free", .kind = FIELD_GAUGE },
	[MEMORY_HUGE_TOTAL] = { .name = "HugePages_Total", .kind = FIELD_GAUGE },
	[MEMORY_HUGE_RESERVED] = { .name = "HugePages_Rsvd", .kind = FIELD_GAUGE },
	[MEMORY_HUGE_SURPLUS] = { .name = "HugePages_Surp", .kind = FIELD_GAUGE },
	[MEMORY_HUGE_PAGE_SIZE] = { .name = "Hugepagesize", .kind = FIELD_GAUGE },
};

static const struct field paging_fields[] = {
	[PAGING_IN_KIB] = { .name = "pgpgin", .kind = FIELD_COUNTER },
	[PAGING_OUT_KIB] = { .name = "pgpgout", .kind = FIELD_COUNTER },
	[PAGING_SWAP_IN_PAGES] = { .name = "pswpin", .kind = FIELD_COUNTER },
	[PAGING_SWAP_OUT_PAGES] = { .name = "pswpout", .kind = FIELD_COUNTER },
	[PAGING_FAULTS] = { .name = "pgfault", .kind = FIELD_COUNTER },
	[PAGING_MAJOR_FAULTS] = { .name = "pgmajfault", .kind = FIELD_COUNTER },
	[PAGING_OOM_KILLS] = { .name = "oom_kill", .kind = FIELD_COUNTER },
	[PAGING_BACKGROUND_SCANS] = { .name = "pgscan_kswapd", .kind = FIELD_COUNTER },
	[PAGING_DIRECT_SCANS] = { .name = "pgscan_direct", .kind = FIELD_COUNTER },
	[PAGING_FILE_REFAULTS] = { .name = "workingset_refault_file", .kind = FIELD_COUNTER },
	[PAGING_ANON_REFAULTS] = { .name = "workingset_refault_anon", .kind = FIELD_COUNTER },
	[PAGING_FREED] = { .name = "pgfree", .kind = FIELD_COUNTER },
	[PAGING_RECLAIMED] = { .name = "pgsteal", .kind = FIELD_COUNTER },
	[PAGING_PROMOTED] = { .name = "pgpromote", .kind = FIELD_COUNTER },
	[PAGING_DEMOTED] = { .name = "pgdemote", .kind = FIELD_COUNTER },
};

static const struct field pressure_fields[] = {
	[PRESSURE_CPU_SOME] = { .name = "cpu_some_us", .kind = FIELD_COUNTER, .most_per_s = 1e6 },
	[PRESSURE_CPU_FULL] = { .name = "cpu_full_us", .kind = FIELD_COUNTER, .most_per_s = 1e6 },
	[PRESSURE_CPU_AVG10] = { .name = "cpu_avg10", .kind = FIELD_GAUGE },
	[PRESSURE_MEMORY_SOME] = { .name = "memory_some_us",
				   .kind = FIELD_COUNTER,
				   .most_per_s = 1e6 },
	[PRESSURE_MEMORY_FULL] = { .name = "memory_full_us",
				   .kind = FIELD_COUNTER,
				   .most_per_s = 1e6 },
	[PRESSURE_MEMORY_AVG10] = { .name = "memory_avg10", .kind = FIELD_GAUGE },
	[PRESSURE_IO_SOME] = { .name = "io_some_us", .kind = FIELD_COUNTER, .most_per_s = 1e6 },
	[PRESSURE_IO_FULL] = { .name = "io_full_us", .kind = FIELD_COUNTER, .most_per_s = 1e6 },
	[PRESSURE_IO_AVG10] = { .name = "io_avg10", .kind = FIELD_GAUGE },
	[PRESSURE_CPU_AVG60] = { .name = "cpu_avg60", .kind = FIELD_GAUGE },
	[PRESSURE_CPU_AVG300] = { .name = "cpu_avg300", .kind = FIELD_GAUGE },
	[PRESSURE_MEMORY_AVG60] = { .name = "memory_avg60", .kind = FIELD_GAUGE },
	[PRESSURE_MEMORY_AVG300] = { .name = "memory_avg300", .kind = FIELD_GAUGE },
	[PRESSURE_MEMORY_FULL_AVG10] = { .name = "memory_full_avg10", .kind = FIELD_GAUGE },
	[PRESSURE_MEMORY_FULL_AVG60] = { .name = "memory_full_avg60", .kind = FIELD_GAUGE },
	[PRESSURE_MEMORY_FULL_AVG300] = { .name = "memory_full_avg300", .kind = FIELD_GAUGE },
	[PRESSURE_IO_AVG60] = { .name = "io_avg60", .kind = FIELD_GAUGE },
	[PRESSURE_IO_AVG300] = { .name = "io_avg300", .kind = FIELD_GAUGE },
	[PRESSURE_IO_FULL_AVG10] = { .name = "io_full_avg10", .kind = FIELD_GAUGE },
	[PRESSURE_IO_FULL_AVG60] = { .name = "io_full_avg60", .kind = FIELD_GAUGE },
	[PRESSURE_IO_FULL_AVG300] = { .name = "io_full_avg300", .kind = FIELD_GAUGE },
};

static const struct field capacity_fields[] = {
	[CAPACITY_ALLOWED_CPUS] = { .name = "allowed_cpus", .kind = FIELD_GAUGE },
	[CAPACITY_QUOTA_MILLICPUS] = { .name = "quota_millicpus", .kind = FIELD_GAUGE },
	[CAPACITY_CPU_LIST] = { .name = "cpu_list", .kind = FIELD_LABEL, .text = true },
	[CAPACITY_CGROUP] = { .name = "cgroup", .kind = FIELD_LABEL, .text = true },
};

static const struct field topology_fields[] = {
	[TOPOLOGY_CPU] = { .name = "cpu", .kind = FIELD_KEY },
	[TOPOLOGY_CORE] = { .name = "core", .kind = FIELD_LABEL },
	[TOPOLOGY_SOCKET] = { .name = "socket", .kind = FIELD_LABEL },
	[TOPOLOGY_NODE] = { .name = "node", .kind = FIELD_LABEL },
};

static const struct field frequency_fields[] = {
	[FREQUENCY_CPU] = { .name = "cpu", .kind = FIELD_KEY },
	[FREQUENCY_KHZ] = { .name = "khz", .kind = FIELD_GAUGE },
};

static const struct field runqueue_fields[] = {
	[RUNQUEUE_CPU] = { .name = "cpu", .kind = FIELD_KEY },
	[RUNQUEUE_WAIT_NS] = { .name = "wait_ns",
			       .kind = FIELD_COUNTER,
			       .most_per_s = MOST_WAITERS * 1e9 },
};

static const struct field irq_fields[] = {
	[IRQ_CPU] = { .name = "cpu", .kind = FIELD_KEY },
	[IRQ_NAME] = { .name = "name", .kind = FIELD_KEY, .text = true },
	[IRQ_COUNT] = { .name = "count", .kind = FIELD_COUNTER },
	[IRQ_LINE] = { .name = "line", .kind = FIELD_LABEL },
};

static const struct field disk_fields[] = {
	[DISK_NAME] = { .name = "name", .kind = FIELD_KEY, .text = true },
	[DISK_READS] = { .name = "reads", .kind = FIELD_COUNTER },
	[DISK_READ_MERGES] = { .name = "read_merges", .kind = FIELD_COUNTER },
	[DISK_READ_SECTORS] = { .name = "read_sectors", .kind = FIELD_COUNTER },
	[DISK_READ_MS] = { .name = "read_ms", DISK_TIME(MOST_REQUESTS) },
	[DISK_WRITES] = { .name = "writes", .kind = FIELD_COUNTER },
	[DISK_WRITE_MERGES] = { .name = "write_merges", .kind = FIELD_COUNTER },
	[DISK_WRITE_SECTORS] = { .name = "write_sectors", .kind = FIELD_COUNTER },
	[DISK_WRITE_MS] = { .name = "write_ms", DISK_TIME(MOST_REQUESTS) },
	[DISK_IN_FLIGHT] = { .name = "in_flight", .kind = FIELD_GAUGE },
	[DISK_BUSY_MS] = { .name = "busy_ms", DISK_TIME(1) },
	[DISK_QUEUE_MS] = { .name = "queue_ms", DISK_TIME(MOST_REQUESTS) },
	[DISK_DISCARDS] = { .name = "discards", .kind = FIELD_COUNTER },
	[DISK_DISCARD_MERGES] = { .name = "discard_merges", .kind = FIELD_COUNTER },
	[DISK_DISCARD_SECTORS] = { .name = "discard_sectors", .kind = FIELD_COUNTER },
	[DISK_DISCARD_MS] = { .name = "discard_ms", DISK_TIME(MOST_REQUESTS) },
	[DISK_FLUSHES] = { .name = "flushes", .kind = FIELD_COUNTER },
	[DISK_FLUSH_MS] = { .name = "flush_ms", DISK_TIME(MOST_REQUESTS) },
	[DISK_USED] = { .name = "used", .kind = FIELD_LABEL },
	[DISK_PARENT] = { .name = "parent", .kind = FIELD_LABEL, .text = true },
	[DISK_ALIAS] = { .name = "alias", .kind = FIELD_LABEL, .text = true },
	[DISK_ERRORS] = { .name = "errors", .kind = FIELD_COUNTER },
	[DISK_TIMEOUTS] = { .name = "timeouts", .kind = FIELD_COUNTER },
	[DISK_LINE] = { .name = "line", .kind = FIELD_LABEL },
	[DISK_DEVICE] = { .name = "device", .kind = FIELD_LABEL },
	[DISK_REQUESTS] = { .name = "requests", .kind = FIELD_COUNTER },
};

static const struct field io_total_fields[] = {
	[IO_TOTAL_REQUESTS] = { .name = "requests", .kind = FIELD_COUNTER },
	[IO_TOTAL_READS] = { .name = "reads", .kind = FIELD_COUNTER },
	[IO_TOTAL_WRITES] = { .name = "writes", .kind = FIELD_COUNTER },
	[IO_TOTAL_READ_SECTORS] = { .name = "read_sectors", .kind = FIELD_COUNTER },
	[IO_TOTAL_WRITE_SECTORS] = { .name = "write_sectors", .kind = FIELD_COUNTER },
	[IO_TOTAL_DISCARDS] = { .name = "discards", .kind = FIELD_COUNTER },
	[IO_TOTAL_DISCARD_SECTORS] = { .name = "discard_sectors", .kind = FIELD_COUNTER },
};

static const struct field link_fields[] = {
	[LINK_NAME] = { .name = "name", .kind = FIELD_KEY, .text = true },
	[LINK_RX_BYTES] = { .name = "rx_bytes", .kind = FIELD_COUNTER },
	[LINK_RX_PACKETS] = { .name = "rx_packets", .kind = FIELD_COUNTER },
	[LINK_RX_ERRORS] = { .name = "rx_errors", .kind = FIELD_COUNTER },
	[LINK_RX_DROPS] = { .name = "rx_drops", .kind = FIELD_COUNTER },
	[LINK_RX_FIFO] = { .name = "rx_fifo", .kind = FIELD_COUNTER },
	[LINK_RX_FRAME] = { .name = "rx_frame", .kind = FIELD_COUNTER },
	[LINK_RX_COMPRESSED] = { .name = "rx_compressed", .kind = FIELD_COUNTER },
	[LINK_RX_MULTICAST] = { .name = "rx_multicast", .kind = FIELD_COUNTER },
	[LINK_TX_BYTES] = { .name = "tx_bytes", .kind = FIELD_COUNTER },
	[LINK_TX_PACKETS] = { .name = "tx_packets", .kind = FIELD_COUNTER },
	[LINK_TX_ERRORS] = { .name = "tx_errors", .kind = FIELD_COUNTER },
	[LINK_TX_DROPS] = { .name = "tx_drops", .kind = FIELD_COUNTER },
	[LINK_TX_FIFO] = { .name = "tx_fifo", .kind = FIELD_COUNTER },
	[LINK_COLLISIONS] = { .name = "collisions", .kind = FIELD_COUNTER },
	[LINK_TX_CARRIER] = { .name = "tx_carrier", .kind = FIELD_COUNTER },
	[LINK_TX_COMPRESSED] = { .name = "tx_compressed", .kind = FIELD_COUNTER },
	[LINK_USED] = { .name = "used", .kind = FIELD_LABEL },
	[LINK_SPEED_MBIT] = { .name = "speed_mbit", .kind = FIELD_LABEL },
	[LINK_HALF_DUPLEX] = { .name = "half_duplex", .kind = FIELD_LABEL },
	[LINK_LINE] = { .name = "line", .kind = FIELD_LABEL },
};

static const struct field tcp_fields[] = {
	[TCPSTAT_ACTIVE_OPENS] = { .name = "ActiveOpens", .kind = FIELD_COUNTER },
	[TCPSTAT_PASSIVE_OPENS] = { .name = "PassiveOpens", .kind = FIELD_COUNTER },
	[TCPSTAT_FAILED_OPENS] = { .name = "AttemptFails", .kind = FIELD_COUNTER },
	[TCPSTAT_RESETS_RECEIVED] = { .name = "EstabResets", .kind = FIELD_COUNTER },
	[TCPSTAT_ESTABLISHED] = { .name = "CurrEstab", .kind = FIELD_GAUGE },
	[TCPSTAT_SEGMENTS_IN] = { .name = "InSegs", .kind = FIELD_COUNTER },
	[TCPSTAT_SEGMENTS_OUT] = { .name = "OutSegs", .kind = FIELD_COUNTER },
	[TCPSTAT_RETRANSMITS] = { .name = "RetransSegs", .kind = FIELD_COUNTER },
	[TCPSTAT_BAD_SEGMENTS] = { .name = "InErrs", .kind = FIELD_COUNTER },
	[TCPSTAT_RESETS_SENT] = { .name = "OutRsts", .kind = FIELD_COUNTER },
	[TCPSTAT_LISTEN_OVERFLOWS] = { .name = "ListenOverflows", .kind = FIELD_COUNTER },
	[TCPSTAT_LISTEN_DROPS] = { .name = "ListenDrops", .kind = FIELD_COUNTER },
	[TCPSTAT_TIMEOUTS] = { .name = "TCPTimeouts", .kind = FIELD_COUNTER },
	[TCPSTAT_SYN_RETRANSMITS] = { .name = "TCPSynRetrans", .kind = FIELD_COUNTER },
};

#define COUNTER(wraps_, name_) { .name = #name_, .kind = FIELD_COUNTER, .wraps = (wraps_) },

static const struct field ip_fields[] = { IP_COUNTERS(COUNTER, false) };
static const struct field icmp_fields[] = { ICMP_COUNTERS(COUNTER, false) };
static const struct field udp_fields[] = { UDP_COUNTERS(COUNTER, false) };
static const struct field ip6_fields[] = { IP6_COUNTERS(COUNTER, false) };
static const struct field icmp6_fields[] = { ICMP6_COUNTERS(COUNTER, false) };
static const struct field nfs_fields[] = { NFS_COUNTERS(COUNTER, true) };
static const struct field nfsd_fields[] = { NFSD_COUNTERS(COUNTER, true) };

static const struct field softnet_fields[] = {
	[SOFTNET_CPU] = { .name = "cpu", .kind = FIELD_KEY },
	[SOFTNET_PROCESSED] = { .name = "processed", .kind = FIELD_COUNTER, .wraps = true },
	[SOFTNET_DROPPED] = { .name = "dropped", .kind = FIELD_COUNTER, .wraps = true },
	[SOFTNET_SQUEEZED] = { .name = "squeezed", .kind = FIELD_COUNTER, .wraps = true },
	[SOFTNET_WOKEN] = { .name = "woken", .kind = FIELD_COUNTER, .wraps = true },
	[SOFTNET_FLOW_LIMITED] = { .name = "flow_limited", .kind = FIELD_COUNTER, .wraps = true },
	[SOFTNET_BACKLOG] = { .name = "backlog", .kind = FIELD_GAUGE },
};

static const struct field sockets_fields[] = {
	[SOCKETS_TCP_ALLOCATED] = { .name = "tcp_allocated",
				    .kind = FIELD_GAUGE,
				    .followed = true },
	[SOCKETS_TCP_TIME_WAIT] = { .name = "tcp_time_wait",
				    .kind = FIELD_GAUGE,
				    .followed = true },
	[SOCKETS_TCP_PAGES] = { .name = "tcp_pages", .kind = FIELD_GAUGE, .followed = true },
	[SOCKETS_UDP_PAGES] = { .name = "udp_pages", .kind = FIELD_GAUGE, .followed = true },
	[SOCKETS_TRACKED] = { .name = "tracked", .kind = FIELD_GAUGE, .followed = true },
	[SOCKETS_MAX_TCP_PAGES] = { .name = "max_tcp_pages", .kind = FIELD_LABEL },
	[SOCKETS_MAX_UDP_PAGES] = { .name = "max_udp_pages", .kind = FIELD_LABEL },
	[SOCKETS_MAX_TRACKED] = { .name = "max_tracked", .kind = FIELD_LABEL },
	[SOCKETS_FIRST_PORT] = { .name = "first_port", .kind = FIELD_LABEL },
	[SOCKETS_LAST_PORT] = { .name = "last_port", .kind = FIELD_LABEL },
	[SOCKETS_ALL] = { .name = "all", .kind = FIELD_GAUGE },
	[SOCKETS_TCP] = { .name = "tcp", .kind = FIELD_GAUGE },
	[SOCKETS_UDP] = { .name = "udp", .kind = FIELD_GAUGE },
	[SOCKETS_RAW] = { .name = "raw", .kind = FIELD_GAUGE },
	[SOCKETS_FRAGMENTS] = { .name = "fragments", .kind = FIELD_GAUGE },
	[SOCKETS_TCP6] = { .name = "tcp6", .kind = FIELD_GAUGE },
	[SOCKETS_UDP6] = { .name = "udp6", .kind = FIELD_GAUGE },
	[SOCKETS_RAW6] = { .name = "raw6", .kind = FIELD_GAUGE },
	[SOCKETS_FRAGMENTS6] = { .name = "fragments6", .kind = FIELD_GAUGE },
};

static const struct field cgroup_fields[] = {
	[CGROUP_NAME] = { .name = "name", .kind = FIELD_KEY, .text = true },
	[CGROUP_ID] = { .name = "id", .kind = FIELD_LABEL },
	[CGROUP_USAGE_US] = { .name = "usage_us",
			      .kind = FIELD_COUNTER,
			      .most_per_s = MOST_CPUS * 1e6 },
	[CGROUP_QUOTA_MILLICPUS] = { .name = "quota_millicpus", .kind = FIELD_GAUGE },
	[CGROUP_PERIODS] = { .name = "periods", .kind = FIELD_COUNTER },
	[CGROUP_THROTTLED_PERIODS] = { .name = "throttled_periods", .kind = FIELD_COUNTER },
	[CGROUP_THROTTLED_US] = { .name = "throttled_us",
				  .kind = FIELD_COUNTER,
				  .most_per_s = MOST_CPUS * 1e6 },
	[CGROUP_MEMORY_KIB] = { .name = "memory_kib", .kind = FIELD_GAUGE, .followed = true },
	[CGROUP_MEMORY_LIMIT_KIB] = { .name = "memory_limit_kib", .kind = FIELD_GAUGE },
	[CGROUP_OOM_KILLS] = { .name = "oom_kills", .kind = FIELD_COUNTER },
	[CGROUP_READ_BYTES] = { .name = "read_bytes", .kind = FIELD_COUNTER },
	[CGROUP_WRITE_BYTES] = { .name = "write_bytes", .kind = FIELD_COUNTER },
	[CGROUP_TASKS] = { .name = "tasks", .kind = FIELD_GAUGE, .followed = true },
	[CGROUP_TASK_LIMIT] = { .name = "task_limit", .kind = FIELD_GAUGE },
	[CGROUP_CPU_STALL_US] = { .name = "cpu_stall_us",
				  .kind = FIELD_COUNTER,
				  .most_per_s = 1e6 },
	[CGROUP_MEMORY_STALL_US] = { .name = "memory_stall_us",
				     .kind = FIELD_COUNTER,
				     .most_per_s = 1e6 },
	[CGROUP_IO_STALL_US] = { .name = "io_stall_us", .kind = FIELD_COUNTER, .most_per_s = 1e6 },
	[CGROUP_CACHE_KIB] = { .name = "cache_kib", .kind = FIELD_GAUGE, .followed = true },
	[CGROUP_REFAULTS] = { .name = "refaults", .kind = FIELD_COUNTER },
	[CGROUP_LIMIT_OOMS] = { .name = "limit_ooms", .kind = FIELD_COUNTER },
};

static const struct field cgroup_name_fields[] = {
	[CGROUP_NAME_PATH] = { .name = "path", .kind = FIELD_KEY, .text = true },
	[CGROUP_NAME_SHORT] = { .name = "short", .kind = FIELD_LABEL, .text = true },
};

static const struct field filesystem_fields[] = {
	[FILESYSTEM_PATH] = { .name = "path", .kind = FIELD_KEY, .text = true },
	[FILESYSTEM_TYPE] = { .name = "type", .kind = FIELD_LABEL, .text = true },
	[FILESYSTEM_SIZE_KIB] = { .name = "size_kib", .kind = FIELD_GAUGE },
	[FILESYSTEM_USED_KIB] = { .name = "used_kib", .kind = FIELD_GAUGE, .followed = true },
	[FILESYSTEM_AVAILABLE_KIB] = { .name = "available_kib", .kind = FIELD_GAUGE },
	[FILESYSTEM_INODES] = { .name = "inodes", .kind = FIELD_GAUGE },
	[FILESYSTEM_FREE_INODES] = { .name = "free_inodes", .kind = FIELD_GAUGE },
	[FILESYSTEM_DEVICE] = { .name = "device", .kind = FIELD_LABEL },
	[FILESYSTEM_ACCESS] = { .name = "access", .kind = FIELD_LABEL, .followed = true },
	[FILESYSTEM_ERRORS] = { .name = "errors", .kind = FIELD_COUNTER },
	[FILESYSTEM_SOURCE] = { .name = "source", .kind = FIELD_LABEL, .text = true },
	[FILESYSTEM_LINE] = { .name = "line", .kind = FIELD_LABEL },
	[FILESYSTEM_SPACE_SHARE] = { .name = "space_share", .kind = FIELD_GAUGE, .followed = true },
	[FILESYSTEM_INODES_SHARE] = { .name = "inodes_share",
				      .kind = FIELD_GAUGE,
				      .followed = true },
};

static const struct field limits_fields[] = {
	[LIMITS_FILES] = { .name = "files", .kind = FIELD_GAUGE, .followed = true },
	[LIMITS_MAX_FILES] = { .name = "max_files", .kind = FIELD_LABEL },
	[LIMITS_MAX_THREADS] = { .name = "max_threads", .kind = FIELD_LABEL },
	[LIMITS_MAX_PID] = { .name = "max_pid", .kind = FIELD_LABEL },
	[LIMITS_INODES] = { .name = "inodes", .kind = FIELD_GAUGE },
	[LIMITS_UNUSED_DENTRIES] = { .name = "unused_dentries", .kind = FIELD_GAUGE },
	[LIMITS_TERMINALS] = { .name = "terminals", .kind = FIELD_GAUGE },
};

static const struct field hardware_fields[] = {
	[HARDWARE_CPU_MODEL] = { .name = "cpu_model", .kind = FIELD_LABEL, .text = true },
	[HARDWARE_THERMAL_THROTTLES] = { .name = "thermal_throttles", .kind = FIELD_COUNTER },
	[HARDWARE_CORRECTED_ERRORS] = { .name = "corrected_errors", .kind = FIELD_COUNTER },
	[HARDWARE_UNCORRECTED_ERRORS] = { .name = "uncorrected_errors", .kind = FIELD_COUNTER },
};

/* The kernel keeps the summed fields for threads only, and forgets them when the thread ends. */
static const struct field task_fields[] = {
	[TASK_PID] = { .name = "pid", .kind = FIELD_KEY },
	[TASK_TID] = { .name = "tid", .kind = FIELD_KEY },
	[TASK_START] = { .name = "start_ticks", .kind = FIELD_KEY },
	[TASK_NAME] = { .name = "name", .kind = FIELD_LABEL, .text = true },
	[TASK_USER_TICKS] = { .name = "user_ticks",
			      .kind = FIELD_COUNTER,
			      .most_per_s = MOST_CPUS * 100,
			      .weighs = true },
	[TASK_SYSTEM_TICKS] = { .name = "system_ticks",
				.kind = FIELD_COUNTER,
				.most_per_s = MOST_CPUS * 100,
				.weighs = true },
	[TASK_GUEST_TICKS] = { .name = "guest_ticks",
			       .kind = FIELD_COUNTER,
			       .most_per_s = MOST_CPUS * 100 },
	[TASK_CPU] = { .name = "cpu", .kind = FIELD_LABEL },
	[TASK_THREADS] = { .name = "threads", .kind = FIELD_LABEL },
	[TASK_IMAGE] = { .name = "image", .kind = FIELD_LABEL },
	[TASK_RUN_NS] = { .name = "run_ns", .kind = FIELD_COUNTER, .summed = true },
	[TASK_WAIT_NS] = { .name = "wait_ns",
			   .kind = FIELD_COUNTER,
			   .most_per_s = MOST_WAITERS * 1e9,
			   .summed = true },
	[TASK_TIMESLICES] = { .name = "timeslices", .kind = FIELD_COUNTER, .summed = true },
	[TASK_VOLUNTARY] = { .name = "voluntary_switches", .kind = FIELD_COUNTER, .summed = true },
	[TASK_INVOLUNTARY] = { .name = "involuntary_switches",
			       .kind = FIELD_COUNTER,
			       .summed = true },
	[TASK_IO_DELAY_TICKS] = { .name = "io_delay_ticks", .kind = FIELD_COUNTER, .summed = true },
	[TASK_READ_BYTES] = { .name = "read_bytes", .kind = FIELD_COUNTER },
	[TASK_WRITE_BYTES] = { .name = "write_bytes", .kind = FIELD_COUNTER },
	[TASK_CANCELLED_BYTES] = { .name = "cancelled_write_bytes", .kind = FIELD_COUNTER },
	[TASK_MINOR_FAULTS] = { .name = "minor_faults", .kind = FIELD_COUNTER },
	[TASK_MAJOR_FAULTS] = { .name = "major_faults", .kind = FIELD_COUNTER },
	[TASK_VSZ_KIB] = { .name = "vsz_kib", .kind = FIELD_GAUGE },
	[TASK_RSS_KIB] = { .name = "rss_kib", .kind = FIELD_GAUGE, .followed = true },
	[TASK_STATE] = { .name = "state", .kind = FIELD_LABEL },
	[TASK_PARENT] = { .name = "ppid", .kind = FIELD_LABEL },
	[TASK_NICE] = { .name = "nice", .kind = FIELD_LABEL },
	[TASK_PRIORITY] = { .name = "rt_priority", .kind = FIELD_LABEL },
	[TASK_POLICY] = { .name = "policy", .kind = FIELD_LABEL },
	[TASK_AFFINITY] = { .name = "affinity", .kind = FIELD_LABEL, .text = true },
	[TASK_CGROUP] = { .name = "cgroup", .kind = FIELD_LABEL, .text = true },
	[TASK_CPU_DELAY_NS] = { .name = "cpu_delay_ns",
				.kind = FIELD_COUNTER,
				.most_per_s = MOST_WAITERS * 1e9 },
	[TASK_BLOCK_DELAY_NS] = { .name = "block_delay_ns",
				  .kind = FIELD_COUNTER,
				  .most_per_s = MOST_WAITERS * 1e9 },
	[TASK_SWAP_DELAY_NS] = { .name = "swap_delay_ns",
				 .kind = FIELD_COUNTER,
				 .most_per_s = MOST_WAITERS * 1e9 },
	[TASK_RECLAIM_DELAY_NS] = { .name = "reclaim_delay_ns",
				    .kind = FIELD_COUNTER,
				    .most_per_s = MOST_WAITERS * 1e9 },
	[TASK_USER_REST_US] = { .name = "user_rest_us", .kind = FIELD_COUNTER },
	[TASK_SYSTEM_REST_US] = { .name = "system_rest_us", .kind = FIELD_COUNTER },
	[TASK_KERNEL] = { .name = "kernel", .kind = FIELD_LABEL },
	[TASK_DESCRIPTORS] = { .name = "descriptors", .kind = FIELD_GAUGE, .followed = true },
	[TASK_DESCRIPTOR_LIMIT] = { .name = "descriptor_limit", .kind = FIELD_LABEL },
	[TASK_UID] = { .name = "uid", .kind = FIELD_LABEL },
	[TASK_USER_NAME] = { .name = "user", .kind = FIELD_LABEL, .text = true },
	[TASK_CMDLINE] = { .name = "cmdline", .kind = FIELD_LABEL, .text = true },
	[TASK_ANONYMOUS_KIB] = { .name = "anonymous_kib", .kind = FIELD_GAUGE, .followed = true },
	[TASK_SENT_BYTES] = { .name = "sent_bytes", .kind = FIELD_COUNTER },
	[TASK_RECEIVED_BYTES] = { .name = "received_bytes", .kind = FIELD_COUNTER },
	[TASK_CHILD_USER_TICKS] = { .name = "child_user_ticks", .kind = FIELD_COUNTER },
	[TASK_CHILD_SYSTEM_TICKS] = { .name = "child_system_ticks", .kind = FIELD_COUNTER },
	[TASK_CHILD_GUEST_TICKS] = { .name = "child_guest_ticks", .kind = FIELD_COUNTER },
	[TASK_CHILD_MINOR_FAULTS] = { .name = "child_minor_faults", .kind = FIELD_COUNTER },
	[TASK_CHILD_MAJOR_FAULTS] = { .name = "child_major_faults", .kind = FIELD_COUNTER },
	[TASK_IGNORES_CHILDREN] = { .name = "ignores_children", .kind = FIELD_LABEL },
	[TASK_INHERITED_READ_BYTES] = { .name = "inherited_read_bytes", .kind = FIELD_LABEL },
	[TASK_INHERITED_WRITE_BYTES] = { .name = "inherited_write_bytes", .kind = FIELD_LABEL },
	[TASK_INHERITED_CANCELLED_BYTES] = { .name = "inherited_cancelled_bytes",
					     .kind = FIELD_LABEL },
	[TASK_UNSEEN_USER_TICKS] = { .name = "unseen_user_ticks",
				     .kind = FIELD_COUNTER,
				     .weighs = true },
	[TASK_UNSEEN_SYSTEM_TICKS] = { .name = "unseen_system_ticks",
				       .kind = FIELD_COUNTER,
				       .weighs = true },
	[TASK_UNSEEN_READ_BYTES] = { .name = "unseen_read_bytes", .kind = FIELD_COUNTER },
	[TASK_UNSEEN_WRITE_BYTES] = { .name = "unseen_write_bytes", .kind = FIELD_COUNTER },
};

static const struct field victim_fields[] = {
	[VICTIM_UPTIME_US] = { .name = "uptime_us", .kind = FIELD_KEY },
	[VICTIM_PID] = { .name = "pid", .kind = FIELD_KEY },
	[VICTIM_NAME] = { .name = "name", .kind = FIELD_LABEL, .text = true },
	[VICTIM_RSS_KIB] = { .name = "rss_kib", .kind = FIELD_LABEL },
	[VICTIM_CGROUP] = { .name = "cgroup", .kind = FIELD_LABEL, .text = true },
	[VICTIM_OF_CGROUP] = { .name = "of_cgroup", .kind = FIELD_LABEL },
	[VICTIM_LIMIT_CGROUP] = { .name = "limit_cgroup", .kind = FIELD_LABEL, .text = true },
	[VICTIM_LIMIT_KIB] = { .name = "limit_kib", .kind = FIELD_LABEL },
	[VICTIM_GUESSED] = { .name = "guessed", .kind = FIELD_LABEL },
	[VICTIM_NOTICED_NS] = { .name = "noticed_ns", .kind = FIELD_LABEL },
};

static const struct field file_use_fields[] = {
	[FILE_USE_PID] = { .name = "pid", .kind = FIELD_KEY },
	[FILE_USE_DEVICE] = { .name = "device", .kind = FIELD_KEY },
	[FILE_USE_NAME] = { .name = "name", .kind = FIELD_LABEL, .text = true },
	[FILE_USE_DISKS] = { .name = "disks", .kind = FIELD_LABEL, .text = true },
	[FILE_USE_READ_KIB] = { .name = "read_kib", .kind = FIELD_GAUGE },
	[FILE_USE_WRITTEN_KIB] = { .name = "written_kib", .kind = FIELD_GAUGE },
	[FILE_USE_WRITTEN_PATH] = { .name = "written_path", .kind = FIELD_LABEL, .text = true },
	[FILE_USE_DELETED_KIB] = { .name = "deleted_kib", .kind = FIELD_GAUGE },
	[FILE_USE_DELETED_PATH] = { .name = "deleted_path", .kind = FIELD_LABEL, .text = true },
	[FILE_USE_FLUSHING] = { .name = "flushing", .kind = FIELD_GAUGE },
	[FILE_USE_WRITABLE_KIB] = { .name = "writable_kib", .kind = FIELD_GAUGE, .followed = true },
};

#define SOCKET_FIELDS                                                                              \
	[SOCKET_COOKIE] = { .name = "cookie", .kind = FIELD_KEY },                                 \
	[SOCKET_INODE] = { .name = "inode", .kind = FIELD_LABEL },                                 \
	[SOCKET_UID] = { .name = "uid", .kind = FIELD_LABEL },                                     \
	[SOCKET_PID] = { .name = "pid", .kind = FIELD_LABEL },                                     \
	[SOCKET_COMMAND] = { .name = "command", .kind = FIELD_LABEL, .text = true },               \
	[SOCKET_ADDRESS] = { .name = "address", .kind = FIELD_LABEL, .text = true },               \
	[SOCKET_PORT] = { .name = "port", .kind = FIELD_LABEL },                                   \
	[SOCKET_DESCRIPTOR] = { .name = "descriptor", .kind = FIELD_LABEL },                       \
	[SOCKET_IS_NEW] = { .name = "is_new", .kind = FIELD_LABEL },                               \
	[SOCKET_LEFT_OUT] = { .name = "left_out", .kind = FIELD_LABEL },                           \
	[SOCKET_LINK] = { .name = "link", .kind = FIELD_LABEL, .text = true }

static const struct field connection_fields[] = {
	SOCKET_FIELDS,
	[CONNECTION_PEER] = { .name = "peer", .kind = FIELD_LABEL, .text = true },
	[CONNECTION_PEER_PORT] = { .name = "peer_port", .kind = FIELD_LABEL },
	[CONNECTION_ACCEPTED] = { .name = "accepted", .kind = FIELD_LABEL },
	[CONNECTION_STATE] = { .name = "state", .kind = FIELD_LABEL },
	[CONNECTION_SENT_BYTES] = { .name = "sent_bytes", .kind = FIELD_COUNTER, .weighs = true },
	[CONNECTION_RECEIVED_BYTES] = { .name = "received_bytes",
					.kind = FIELD_COUNTER,
					.weighs = true },
	[CONNECTION_SEGMENTS] = { .name = "segments", .kind = FIELD_COUNTER, .wraps = true },
	[CONNECTION_RETRANSMITS] = { .name = "retransmits", .kind = FIELD_COUNTER },
	[CONNECTION_RTT_US] = { .name = "rtt_us", .kind = FIELD_GAUGE },
	[CONNECTION_WINDOW] = { .name = "window", .kind = FIELD_GAUGE },
	[CONNECTION_SEND_QUEUE_BYTES] = { .name = "send_queue_bytes", .kind = FIELD_GAUGE },
	[CONNECTION_RECEIVE_QUEUE_BYTES] = { .name = "receive_queue_bytes", .kind = FIELD_GAUGE },
};

static const struct field listener_fields[] = {
	SOCKET_FIELDS,
	[LISTENER_UDP] = { .name = "udp", .kind = FIELD_LABEL },
	[LISTENER_QUEUE] = { .name = "queue", .kind = FIELD_GAUGE, .followed = true },
	[LISTENER_BACKLOG] = { .name = "backlog", .kind = FIELD_LABEL },
	[LISTENER_DROPS] = { .name = "drops", .kind = FIELD_COUNTER, .weighs = true },
	[LISTENER_ALL_DROPS] = { .name = "all_drops", .kind = FIELD_LABEL },
	[LISTENER_SEND_QUEUE_BYTES] = { .name = "send_queue_bytes", .kind = FIELD_GAUGE },
};

static const struct field destination_fields[] = {
	[DESTINATION_NAME] = { .name = "name", .kind = FIELD_KEY, .text = true },
	[DESTINATION_PORTS] = { .name = "ports", .kind = FIELD_GAUGE, .followed = true },
	[DESTINATION_COMMANDS_PORTS] = { .name = "commands_ports", .kind = FIELD_GAUGE },
	[DESTINATION_CLOSED_PORTS] = { .name = "closed_ports", .kind = FIELD_GAUGE },
	[DESTINATION_PID] = { .name = "pid", .kind = FIELD_LABEL },
	[DESTINATION_COMMAND] = { .name = "command", .kind = FIELD_LABEL, .text = true },
};

static const struct field disk_use_fields[] = {
	[DISK_USE_DISK] = { .name = "disk", .kind = FIELD_KEY, .text = true },
	[DISK_USE_PID] = { .name = "pid", .kind = FIELD_KEY },
	[DISK_USE_COMMAND] = { .name = "command", .kind = FIELD_KEY, .text = true },
	[DISK_USE_READS] = { .name = "reads", .kind = FIELD_COUNTER },
	[DISK_USE_READ_BYTES] = { .name = "read_bytes", .kind = FIELD_COUNTER, .weighs = true },
	[DISK_USE_READ_NS] = { .name = "read_ns", .kind = FIELD_COUNTER },
	[DISK_USE_WRITES] = { .name = "writes", .kind = FIELD_COUNTER },
	[DISK_USE_WRITE_BYTES] = { .name = "write_bytes", .kind = FIELD_COUNTER, .weighs = true },
	[DISK_USE_WRITE_NS] = { .name = "write_ns", .kind = FIELD_COUNTER },
	[DISK_USE_BUFFERED_BYTES] = { .name = "buffered_bytes", .kind = FIELD_COUNTER },
	[DISK_USE_FLUSHES] = { .name = "flushes", .kind = FIELD_COUNTER },
	[DISK_USE_LONGEST_NS] = { .name = "longest_ns", .kind = FIELD_MAXIMUM },
};

static const struct field disk_latency_fields[] = {
	[DISK_LATENCY_DISK] = { .name = "disk", .kind = FIELD_KEY, .text = true },
	[DISK_LATENCY_READS] = { .name = "reads", .kind = FIELD_HISTOGRAM },
	[DISK_LATENCY_WRITES] = { .name = "writes", .kind = FIELD_HISTOGRAM },
	[DISK_LATENCY_FLUSHES] = { .name = "flushes", .kind = FIELD_HISTOGRAM },
};

static const struct field wait_fields[] = {
	[WAIT_PID] = { .name = "pid", .kind = FIELD_KEY },
	[WAIT_TID] = { .name = "tid", .kind = FIELD_KEY },
	[WAIT_STATE] = { .name = "state", .kind = FIELD_KEY },
	[WAIT_IDLE] = { .name = "idle", .kind = FIELD_KEY },
	[WAIT_PROCESS_NAME] = { .name = "process_name", .kind = FIELD_KEY, .text = true },
	[WAIT_THREAD_NAME] = { .name = "thread_name", .kind = FIELD_KEY, .text = true },
	[WAIT_CGROUP] = { .name = "cgroup", .kind = FIELD_KEY, .text = true },
	[WAIT_CALL] = { .name = "call", .kind = FIELD_KEY, .text = true },
	[WAIT_OBJECT] = { .name = "object", .kind = FIELD_KEY, .text = true },
	[WAIT_KIND] = { .name = "kind", .kind = FIELD_KEY, .text = true },
	[WAIT_CALLER] = { .name = "caller", .kind = FIELD_KEY, .text = true },
	[WAIT_STACK] = { .name = "stack", .kind = FIELD_KEY, .text = true },
	[WAIT_WAKER] = { .name = "waker", .kind = FIELD_KEY, .text = true },
	[WAIT_TIME_NS] = { .name = "time_ns", .kind = FIELD_COUNTER, .weighs = true },
	[WAIT_COUNT] = { .name = "count", .kind = FIELD_COUNTER },
	[WAIT_ENDED_NS] = { .name = "ended_ns", .kind = FIELD_COUNTER },
	[WAIT_LENGTHS] = { .name = "lengths", .kind = FIELD_HISTOGRAM },
	[WAIT_LONGEST_NS] = { .name = "longest_ns", .kind = FIELD_MAXIMUM },
	[WAIT_WAKER_ID] = { .name = "waker_id", .kind = FIELD_AT_MAXIMUM },
	[WAIT_UNENDED_NS] = { .name = "unended_ns", .kind = FIELD_MAXIMUM },
	[WAIT_HOLDER] = { .name = "holder", .kind = FIELD_LABEL, .text = true },
	[WAIT_HOLDER_PID] = { .name = "holder_pid", .kind = FIELD_LABEL },
};

const char *wait_state_name(int64_t state)
{
	static const char *const names[STATE_COUNT] = { "running", "runnable", "disk",
							"memory",  "lock",     "kernel-lock",
							"network", "pipe",     "poll",
							"sleep",   "stopped",  "other" };

	return state >= 0 && state < STATE_COUNT ? names[state] : NULL;
}

_Static_assert(ARRAY_LEN(cpu_fields) == CPU_FIELD_COUNT, "declare the last field of a CPU");
_Static_assert(ARRAY_LEN(task_fields) == TASK_FIELD_COUNT, "declare the last field of a task");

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

static bool never_continues(const struct section *before, size_t before_row,
			    const struct section *now, size_t row)
{
	(void)before, (void)before_row, (void)now, (void)row;
	return false;
}

/* What processes and threads have in common. */
#define TASK_TYPE                                                                                  \
	SECTION_FIELDS(task_fields), .key_count = 3, .confidential = true,                         \
				     .new_rows = NEW_ROWS_BY_START, .start_field = TASK_START,     \
				     .idle_when_absent = true, .capped = true

#define SOCKET_TYPE                                                                                \
	.key_count = 1, .confidential = true, .new_rows = NEW_ROWS_UNLESS_CUT,                     \
	.start_field = SOCKET_IS_NEW, .idle_when_absent = true, .capped = true
/* A probe's sums since the sample before. */
#define PROBE_TYPE                                                                                 \
	.new_rows = NEW_ROWS_FROM_ZERO, .continues = never_continues, .idle_when_absent = true

const struct section_type section_types[SECTION_COUNT] = {
	[SECTION_SYSTEM] = { .name = "system", SECTION_FIELDS(system_fields) },
	[SECTION_CPU] = { .name = "cpu", SECTION_FIELDS(cpu_fields), .key_count = 1 },
	[SECTION_LOAD] = { .name = "load", SECTION_FIELDS(load_fields) },
	[SECTION_MEMORY] = { .name = "memory", SECTION_FIELDS(memory_fields) },
	[SECTION_PAGING] = { .name = "paging", SECTION_FIELDS(paging_fields) },
	[SECTION_PRESSURE] = { .name = "pressure", SECTION_FIELDS(pressure_fields) },
	[SECTION_CAPACITY] = { .name = "capacity", SECTION_FIELDS(capacity_fields) },
	[SECTION_TOPOLOGY] = { .name = "topology",
			       SECTION_FIELDS(topology_fields),
			       .key_count = 1 },
	[SECTION_FREQUENCY] = { .name = "frequency",
				SECTION_FIELDS(frequency_fields),
				.key_count = 1 },
	[SECTION_RUNQUEUE] = { .name = "runqueue",
			       SECTION_FIELDS(runqueue_fields),
			       .key_count = 1 },
	[SECTION_IRQ] = { .name = "irq", SECTION_FIELDS(irq_fields), .key_count = 2 },
	[SECTION_SOFTIRQ] = { .name = "softirq", SECTION_FIELDS(irq_fields), .key_count = 2 },
	[SECTION_HARDWARE] = { .name = "hardware", SECTION_FIELDS(hardware_fields) },
	[SECTION_DISK] = { .name = "disk", SECTION_FIELDS(disk_fields), .key_count = 1 },
	[SECTION_LINK] = { .name = "link", SECTION_FIELDS(link_fields), .key_count = 1 },
	[SECTION_TCP] = { .name = "tcp", SECTION_FIELDS(tcp_fields) },
	[SECTION_UDP] = { .name = "udp", SECTION_FIELDS(udp_fields) },
	[SECTION_IP] = { .name = "ip", SECTION_FIELDS(ip_fields) },
	[SECTION_ICMP] = { .name = "icmp", SECTION_FIELDS(icmp_fields) },
	[SECTION_UDP6] = { .name = "udp6", SECTION_FIELDS(udp_fields) },
	[SECTION_IP6] = { .name = "ip6", SECTION_FIELDS(ip6_fields) },
	[SECTION_ICMP6] = { .name = "icmp6", SECTION_FIELDS(icmp6_fields) },
	[SECTION_NFS] = { .name = "nfs", SECTION_FIELDS(nfs_fields) },
	[SECTION_NFSD] = { .name = "nfsd", SECTION_FIELDS(nfsd_fields) },
	[SECTION_SOFTNET] = { .name = "softnet", SECTION_FIELDS(softnet_fields), .key_count = 1 },
	[SECTION_SOCKETS] = { .name = "sockets", SECTION_FIELDS(sockets_fields) },
	[SECTION_CGROUP] = { .name = "cgroup",
			     SECTION_FIELDS(cgroup_fields),
			     .key_count = 1,
			     .new_rows = NEW_ROWS_BY_SERIAL,
			     .start_field = CGROUP_ID,
			     .continues = cgroup_continues },
	[SECTION_FILESYSTEM] = { .name = "filesystem",
				 SECTION_FIELDS(filesystem_fields),
				 .key_count = 1 },
	[SECTION_LIMITS] = { .name = "limits", SECTION_FIELDS(limits_fields) },
	[SECTION_PROCESS] = { .name = "process",
			      TASK_TYPE,
			      .parts = &section_types[SECTION_THREAD] },
	[SECTION_THREAD] = { .name = "thread", TASK_TYPE, .continues = thread_continues },
	[SECTION_CGROUP_NAME] = { .name = "cgroup_name",
				  SECTION_FIELDS(cgroup_name_fields),
				  .key_count = 1,
				  .confidential = true },
	[SECTION_VICTIM] = { .name = "victim",
			     SECTION_FIELDS(victim_fields),
			     .key_count = 2,
			     .confidential = true },
	[SECTION_FILE_USE] = { .name = "file_use",
			       SECTION_FIELDS(file_use_fields),
			       .key_count = 2,
			       .confidential = true,
			       .capped = true },
	[SECTION_CONNECTION] = { .name = "connection",
				 SECTION_FIELDS(connection_fields),
				 SOCKET_TYPE },
	[SECTION_LISTENER] = { .name = "listener", SECTION_FIELDS(listener_fields), SOCKET_TYPE },
	[SECTION_DESTINATION] = { .name = "destination",
				  SECTION_FIELDS(destination_fields),
				  .key_count = 1,
				  .confidential = true },
	[SECTION_DISK_USE] = { .name = "disk_use",
			       SECTION_FIELDS(disk_use_fields),
			       .key_count = 3,
			       PROBE_TYPE,
			       .unarchived = true,
			       .confidential = true,
			       .capped = true },
	[SECTION_DISK_LATENCY] = { .name = "disk_latency",
				   SECTION_FIELDS(disk_latency_fields),
				   .key_count = 1,
				   PROBE_TYPE,
				   .unarchived = true },
	[SECTION_WAIT] = { .name = "wait",
			   SECTION_FIELDS(wait_fields),
			   .key_count = WAIT_TIME_NS,
			   PROBE_TYPE,
			   .confidential = true,
			   .capped = true },
	[SECTION_IO_TOTAL] = { .name = "io_total",
			       SECTION_FIELDS(io_total_fields),
			       .unarchived = true },
	[SECTION_IRQ_TOTAL] = { .name = "irq_total",
				SECTION_FIELDS(irq_fields),
				.key_count = 2,
				.unarchived = true },
};
