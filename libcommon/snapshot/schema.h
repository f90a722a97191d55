/* Every section and field that a snapshot can have. schema.c gives their names and kinds. */
#pragma once

#include "snapshot/section.h"

enum section_id {
	SECTION_SYSTEM,
	SECTION_CPU,
	SECTION_LOAD,
	SECTION_MEMORY,
	SECTION_PAGING,
	SECTION_PRESSURE,
	SECTION_CAPACITY,
	SECTION_TOPOLOGY,
	SECTION_FREQUENCY,
	SECTION_HARDWARE,
	SECTION_RUNQUEUE,
	SECTION_IRQ,
	SECTION_SOFTIRQ,
	SECTION_DISK,
	SECTION_LINK,
	SECTION_TCP,
	SECTION_CGROUP,
	SECTION_FILESYSTEM,
	SECTION_LIMITS,
	SECTION_PROCESS,
	SECTION_THREAD,
	SECTION_COUNT,
};

extern const struct section_type section_types[SECTION_COUNT];

/* What to collect: sections, and the details of tasks that each cost another file. */
#define NEED(section) (UINT64_C(1) << (section))
#define NEED_TASK_USER (UINT64_C(1) << 40) /* the uid, which the name needs too */
#define NEED_TASK_USER_NAME (UINT64_C(1) << 41 | NEED_TASK_USER)
#define NEED_TASK_WAIT (UINT64_C(1) << 42)
#define NEED_TASK_SWITCHES (UINT64_C(1) << 43)
#define NEED_TASK_IO (UINT64_C(1) << 44)
#define NEED_TASK_CMDLINE (UINT64_C(1) << 45)
#define NEED_TASK_TIMESLICES (UINT64_C(1) << 51)
#define NEED_TASK_IO_DELAY (UINT64_C(1) << 52)
#define NEED_TASK_DESCRIPTORS (UINT64_C(1) << 53)
#define NEED_TASK_DELAYS (UINT64_C(1) << 59)
/* For these, a process's figures are the sums of its threads'. */
#define NEED_TASK_SUMS (NEED_TASK_WAIT | NEED_TASK_SWITCHES | NEED_TASK_IO_DELAY)
/* The rest can change while a task sleeps, so idle tasks have to be read again. */
#define NEED_TASK_IDLE (UINT64_C(1) << 46)
#define NEED_TASK_MEMORY (UINT64_C(1) << 47 | NEED_TASK_IDLE)
#define NEED_TASK_SCHEDULING (UINT64_C(1) << 48 | NEED_TASK_IDLE)
#define NEED_TASK_AFFINITY (UINT64_C(1) << 49 | NEED_TASK_IDLE)
#define NEED_TASK_CGROUP (UINT64_C(1) << 50 | NEED_TASK_IDLE)

/* One of those, as it stood when the task last ran: idle tasks then cost nothing. */
#define NEED_AS_LAST_RUN(need) ((need) & ~NEED_TASK_IDLE)

/* The details of cgroups. */
#define NEED_CGROUP_CPU (UINT64_C(1) << 54)
#define NEED_CGROUP_MEMORY (UINT64_C(1) << 55)
#define NEED_CGROUP_IO (UINT64_C(1) << 56)
#define NEED_CGROUP_TASKS (UINT64_C(1) << 57)
#define NEED_CGROUP_PRESSURE (UINT64_C(1) << 58)
#define NEED_CGROUP_ALL                                                                            \
	(NEED_CGROUP_CPU | NEED_CGROUP_MEMORY | NEED_CGROUP_IO | NEED_CGROUP_TASKS |               \
	 NEED_CGROUP_PRESSURE)

static inline bool needs_all(uint64_t needs, uint64_t wanted)
{
	return (needs & wanted) == wanted;
}

enum system_field {
	SYSTEM_INTERRUPTS,
	SYSTEM_SWITCHES,
	SYSTEM_FORKS,
	SYSTEM_RUNNING,
	SYSTEM_BLOCKED,
	SYSTEM_CPUS, /* online */
	SYSTEM_BOOT_TIME_S,
};

enum cpu_field {
	CPU_ID,
	CPU_USER, /* includes guest */
	CPU_NICE, /* includes guest_nice */
	CPU_SYSTEM,
	CPU_IDLE,
	CPU_IOWAIT,
	CPU_IRQ,
	CPU_SOFTIRQ,
	CPU_STEAL,
	CPU_GUEST,
	CPU_GUEST_NICE,
	CPU_FIELD_COUNT,
};

enum load_field {
	LOAD_1, /* hundredths */
	LOAD_5,
	LOAD_15,
	LOAD_RUNNABLE, /* besides the observer */
	LOAD_TASKS,
};

/* All in KiB. */
enum memory_field {
	MEMORY_TOTAL,
	MEMORY_FREE,
	MEMORY_AVAILABLE,
	MEMORY_BUFFERS,
	MEMORY_CACHED,
	MEMORY_ACTIVE,
	MEMORY_INACTIVE,
	MEMORY_SWAP_TOTAL,
	MEMORY_SWAP_FREE,
	MEMORY_DIRTY,
	MEMORY_RECLAIMABLE,
};

enum paging_field {
	PAGING_IN_KIB,
	PAGING_OUT_KIB,
	PAGING_SWAP_IN_PAGES,
	PAGING_SWAP_OUT_PAGES,
	PAGING_FAULTS,
	PAGING_MAJOR_FAULTS,
	PAGING_OOM_KILLS,
	PAGING_BACKGROUND_SCANS,
	PAGING_DIRECT_SCANS,
};

/* Microseconds stalled, and the kernel's ten-second average in hundredths of a percent. */
enum pressure_field {
	PRESSURE_CPU_SOME,
	PRESSURE_CPU_FULL,
	PRESSURE_CPU_AVG10,
	PRESSURE_MEMORY_SOME,
	PRESSURE_MEMORY_FULL,
	PRESSURE_MEMORY_AVG10,
	PRESSURE_IO_SOME,
	PRESSURE_IO_FULL,
	PRESSURE_IO_AVG10,
};

/* What limits the observer's own use of CPUs. */
enum capacity_field {
	CAPACITY_ALLOWED_CPUS,
	CAPACITY_QUOTA_MILLICPUS,
	CAPACITY_CPU_LIST, /* of the allowed ones */
	CAPACITY_CGROUP,
};

enum topology_field {
	TOPOLOGY_CPU,
	TOPOLOGY_CORE,
	TOPOLOGY_SOCKET,
	TOPOLOGY_NODE,
};

enum frequency_field {
	FREQUENCY_CPU,
	FREQUENCY_KHZ,
};

enum runqueue_field {
	RUNQUEUE_CPU,
	RUNQUEUE_WAIT_NS,
};

/* Of SECTION_IRQ and SECTION_SOFTIRQ. */
enum irq_field {
	IRQ_CPU,
	IRQ_NAME,
	IRQ_COUNT,
	IRQ_LINE, /* its place in the kernel's file */
};

/* In the order of /proc/diskstats. Then: whether it has been used since boot, the disk of a
 * partition, and the name in device-mapper. */
enum disk_field {
	DISK_NAME,
	DISK_READS,
	DISK_READ_MERGES,
	DISK_READ_SECTORS,
	DISK_READ_MS,
	DISK_WRITES,
	DISK_WRITE_MERGES,
	DISK_WRITE_SECTORS,
	DISK_WRITE_MS,
	DISK_IN_FLIGHT,
	DISK_BUSY_MS,
	DISK_QUEUE_MS,
	DISK_DISCARDS,
	DISK_DISCARD_MERGES,
	DISK_DISCARD_SECTORS,
	DISK_DISCARD_MS,
	DISK_FLUSHES,
	DISK_FLUSH_MS,
	DISK_USED,
	DISK_PARENT,
	DISK_ALIAS,
};

/* In the order of /proc/net/dev, and then as for disks. */
enum link_field {
	LINK_NAME,
	LINK_RX_BYTES,
	LINK_RX_PACKETS,
	LINK_RX_ERRORS,
	LINK_RX_DROPS,
	LINK_RX_FIFO,
	LINK_RX_FRAME,
	LINK_RX_COMPRESSED,
	LINK_RX_MULTICAST,
	LINK_TX_BYTES,
	LINK_TX_PACKETS,
	LINK_TX_ERRORS,
	LINK_TX_DROPS,
	LINK_TX_FIFO,
	LINK_COLLISIONS,
	LINK_TX_CARRIER,
	LINK_TX_COMPRESSED,
	LINK_USED,
	LINK_SPEED_MBIT,
	LINK_HALF_DUPLEX,
};

enum tcp_field {
	TCPSTAT_ACTIVE_OPENS,
	TCPSTAT_PASSIVE_OPENS,
	TCPSTAT_FAILED_OPENS,
	TCPSTAT_RESETS_RECEIVED,
	TCPSTAT_ESTABLISHED,
	TCPSTAT_SEGMENTS_IN,
	TCPSTAT_SEGMENTS_OUT,
	TCPSTAT_RETRANSMITS,
	TCPSTAT_BAD_SEGMENTS,
	TCPSTAT_RESETS_SENT,
	TCPSTAT_LISTEN_OVERFLOWS,
	TCPSTAT_LISTEN_DROPS,
	TCPSTAT_TIMEOUTS,
};

/* A limit that is not set is a gap. */
enum cgroup_field {
	CGROUP_NAME,
	CGROUP_ID,
	CGROUP_USAGE_US,
	CGROUP_QUOTA_MILLICPUS,
	CGROUP_PERIODS,
	CGROUP_THROTTLED_PERIODS,
	CGROUP_THROTTLED_US,
	CGROUP_MEMORY_KIB,
	CGROUP_MEMORY_LIMIT_KIB,
	CGROUP_OOM_KILLS,
	CGROUP_READ_BYTES,
	CGROUP_WRITE_BYTES,
	CGROUP_TASKS,
	CGROUP_TASK_LIMIT,
	CGROUP_CPU_STALL_US,
	CGROUP_MEMORY_STALL_US,
	CGROUP_IO_STALL_US,
};

/* One that does not answer has gaps. */
enum filesystem_field {
	FILESYSTEM_PATH,
	FILESYSTEM_TYPE,
	FILESYSTEM_SIZE_KIB,
	FILESYSTEM_USED_KIB,
	FILESYSTEM_AVAILABLE_KIB,
	FILESYSTEM_INODES,
	FILESYSTEM_FREE_INODES,
};

enum limits_field {
	LIMITS_FILES,
	LIMITS_MAX_FILES,
	LIMITS_MAX_THREADS,
	LIMITS_MAX_PID,
};

enum hardware_field {
	HARDWARE_CPU_MODEL,
	HARDWARE_THERMAL_THROTTLES,
	HARDWARE_CORRECTED_ERRORS,
	HARDWARE_UNCORRECTED_ERRORS,
};

/* Of SECTION_PROCESS, whose tid is 0, and SECTION_THREAD. */
enum task_field {
	TASK_PID,
	TASK_TID,
	TASK_START,
	TASK_NAME,
	TASK_USER_TICKS, /* includes guest */
	TASK_SYSTEM_TICKS,
	TASK_GUEST_TICKS,
	TASK_CPU,
	TASK_THREADS,
	TASK_IMAGE, /* a digest that an exec changes; odd if a mere renaming does too */
	TASK_RUN_NS,
	TASK_WAIT_NS,
	TASK_TIMESLICES,
	TASK_VOLUNTARY,
	TASK_INVOLUNTARY,
	TASK_IO_DELAY_TICKS,
	TASK_READ_BYTES,
	TASK_WRITE_BYTES,
	TASK_CANCELLED_BYTES,
	TASK_MINOR_FAULTS,
	TASK_MAJOR_FAULTS,
	TASK_VSZ_KIB,
	TASK_RSS_KIB,
	TASK_STATE, /* a letter */
	TASK_PARENT,
	TASK_NICE,
	TASK_PRIORITY,
	TASK_POLICY,
	TASK_AFFINITY,
	TASK_CGROUP,
	/* From taskstats, and never stored. */
	TASK_CPU_DELAY_NS,
	TASK_BLOCK_DELAY_NS,
	TASK_SWAP_DELAY_NS,
	TASK_RECLAIM_DELAY_NS,
	TASK_USER_REST_US, /* of a process that has ended: what is short of a whole tick */
	TASK_SYSTEM_REST_US,
	/* Of processes only. */
	TASK_KERNEL, /* 1 for a kernel thread */
	TASK_DESCRIPTORS,
	TASK_DESCRIPTOR_LIMIT,
	TASK_UID,
	TASK_USER_NAME,
	TASK_CMDLINE,
};
