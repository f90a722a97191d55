/* Every section and field that a snapshot can have. schema.c gives their names and kinds. */
#pragma once

#include "base/needs.h"
#include "snapshot/protocols.h"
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
	SECTION_UDP,
	SECTION_IP,
	SECTION_ICMP,
	SECTION_UDP6,
	SECTION_IP6,
	SECTION_ICMP6,
	SECTION_NFS,
	SECTION_NFSD,
	SECTION_SOFTNET,
	SECTION_SOCKETS,
	SECTION_CGROUP,
	SECTION_FILESYSTEM,
	SECTION_LIMITS,
	SECTION_PROCESS,
	SECTION_THREAD,
	SECTION_CGROUP_NAME,
	SECTION_VICTIM,
	SECTION_FILE_USE,
	SECTION_CONNECTION,
	SECTION_LISTENER,
	SECTION_DESTINATION,
	SECTION_DISK_USE,
	SECTION_DISK_LATENCY,
	SECTION_WAIT,
	SECTION_IO_TOTAL,
	SECTION_IRQ_TOTAL,
	SECTION_COUNT,
};

extern const struct section_type section_types[SECTION_COUNT];

/* A section's bit in a set of sections, such as needs.sections. */
#define NEED(section) (UINT64_C(1) << (section))
#define SECTION_EACH(id, set)                                                                      \
	for (uint64_t left_ = (set) & (NEED(SECTION_COUNT) - 1), id;                               \
	     left_ && ((id) = __builtin_ctzll(left_), true); left_ &= left_ - 1)
_Static_assert(SECTION_COUNT < 64, "a set of sections is one uint64_t");

/* The bits of needs.details. The compiler warns of a number past 63, and `make lint` fails. */
#define DETAIL(number) (UINT64_C(1) << (number))

#define DETAIL_TASK_USER DETAIL(0) /* the uid, which the name needs too */
#define DETAIL_TASK_USER_NAME (DETAIL(1) | DETAIL_TASK_USER)
#define DETAIL_TASK_WAIT DETAIL(2)
#define DETAIL_TASK_SWITCHES DETAIL(3)
#define DETAIL_TASK_IO DETAIL(4)
#define DETAIL_TASK_CMDLINE DETAIL(5)
#define DETAIL_TASK_TIMESLICES DETAIL(6)
#define DETAIL_TASK_IO_DELAY DETAIL(7)
#define DETAIL_TASK_DESCRIPTORS DETAIL(8)
#define DETAIL_TASK_DELAYS DETAIL(9)
/* For these, a process's figures are the sums of its threads'. */
#define DETAIL_TASK_SUMS (DETAIL_TASK_WAIT | DETAIL_TASK_SWITCHES | DETAIL_TASK_IO_DELAY)
/* The rest can change while a task sleeps, so idle tasks have to be read again. */
#define DETAIL_TASK_IDLE DETAIL(10)
#define DETAIL_TASK_MEMORY (DETAIL(11) | DETAIL_TASK_IDLE)
#define DETAIL_TASK_SCHEDULING (DETAIL(12) | DETAIL_TASK_IDLE)
#define DETAIL_TASK_AFFINITY (DETAIL(13) | DETAIL_TASK_IDLE)
#define DETAIL_TASK_CGROUP (DETAIL(14) | DETAIL_TASK_IDLE)

/* One of those, as it stood when the task last ran: idle tasks then cost nothing. */
#define DETAIL_AS_LAST_RUN(detail) ((detail) & ~DETAIL_TASK_IDLE)

#define DETAIL_CGROUP_CPU DETAIL(15)
#define DETAIL_CGROUP_MEMORY DETAIL(16)
#define DETAIL_CGROUP_IO DETAIL(17)
#define DETAIL_CGROUP_TASKS DETAIL(18)
#define DETAIL_CGROUP_PRESSURE DETAIL(19)
#define DETAIL_CGROUP_ALL                                                                          \
	(DETAIL_CGROUP_CPU | DETAIL_CGROUP_MEMORY | DETAIL_CGROUP_IO | DETAIL_CGROUP_TASKS |       \
	 DETAIL_CGROUP_PRESSURE)

/* How much of a cgroup's memory is cached files, even far from its limit; and the same only as its
 * memory moves. */
#define DETAIL_CGROUP_CACHE DETAIL(20)
#define DETAIL_CGROUP_CACHE_MOVES DETAIL(25)
#define DETAIL_TASK_ANONYMOUS DETAIL(21)
/* It reads nothing more, but a task may be active by its traffic alone. */
#define DETAIL_TASK_NETWORK DETAIL(22)
#define DETAIL_DISK_ERRORS DETAIL(23)
/* The same as DETAIL_TASK_ANONYMOUS, but only from when the resident size first moves. */
#define DETAIL_TASK_ANONYMOUS_MOVES DETAIL(24)
#define DETAIL_KERNEL_TABLES DETAIL(26) /* of SECTION_LIMITS: dentries, inodes and terminals */
#define DETAIL_SOCKETS6 DETAIL(27)
#define DETAIL_TIME_ZONE DETAIL(28)

static inline bool details_include(uint64_t details, uint64_t wanted)
{
	return (details & wanted) == wanted;
}

enum system_field {
	SYSTEM_INTERRUPTS,
	SYSTEM_SWITCHES,
	SYSTEM_FORKS,
	SYSTEM_RUNNING,
	SYSTEM_BLOCKED,
	SYSTEM_CPUS, /* online */
	SYSTEM_BOOT_TIME_S,
	SYSTEM_UTC_OFFSET_S, /* how far the recorder's local time was ahead */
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

/* In KiB, but for the counts of huge pages. */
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
	MEMORY_UNRECLAIMABLE,
	MEMORY_SWAP_CACHED,
	MEMORY_COMMITTED,
	MEMORY_SHARED,
	MEMORY_ANONYMOUS,
	MEMORY_SLAB,
	MEMORY_KERNEL_STACKS,
	MEMORY_PAGE_TABLES,
	MEMORY_VMALLOC,
	MEMORY_HUGE_FREE,
	MEMORY_HUGE_TOTAL,
	MEMORY_HUGE_RESERVED,
	MEMORY_HUGE_SURPLUS,
	MEMORY_HUGE_PAGE_SIZE,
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
	/* Pages that were wanted again after they had been evicted. */
	PAGING_FILE_REFAULTS,
	PAGING_ANON_REFAULTS,
	PAGING_FREED,
	PAGING_RECLAIMED,
	PAGING_PROMOTED, /* to a faster tier of memory */
	PAGING_DEMOTED,
};

/* Microseconds stalled, and the kernel's averages over so many seconds in hundredths of a percent.
 */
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
	PRESSURE_CPU_AVG60,
	PRESSURE_CPU_AVG300,
	PRESSURE_MEMORY_AVG60,
	PRESSURE_MEMORY_AVG300,
	PRESSURE_MEMORY_FULL_AVG10,
	PRESSURE_MEMORY_FULL_AVG60,
	PRESSURE_MEMORY_FULL_AVG300,
	PRESSURE_IO_AVG60,
	PRESSURE_IO_AVG300,
	PRESSURE_IO_FULL_AVG10,
	PRESSURE_IO_FULL_AVG60,
	PRESSURE_IO_FULL_AVG300,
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

/* Of SECTION_IRQ and SECTION_SOFTIRQ; and of SECTION_IRQ_TOTAL, whose CPU is 0. That has the sums
 * over all CPUs, which is all that older files of sysstat's have. */
enum irq_field {
	IRQ_CPU,
	IRQ_NAME,
	IRQ_COUNT,
	IRQ_LINE, /* its place in the kernel's file */
};

/* In the order of /proc/diskstats. Then: whether it has been used since boot, the disk of a
 * partition, the name in device-mapper, and the commands that its driver counts as failed. */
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
	DISK_ERRORS,
	DISK_TIMEOUTS,
	DISK_LINE, /* its place in the kernel's file */
	/* From sysstat's files alone, which do not count reads, writes and discards apart. */
	DISK_DEVICE, /* a dev_t */
	DISK_REQUESTS,
};

/* Of all real disks together, from sysstat's files, which often have no single disks. */
enum io_total_field {
	IO_TOTAL_REQUESTS,
	IO_TOTAL_READS,
	IO_TOTAL_WRITES,
	IO_TOTAL_READ_SECTORS,
	IO_TOTAL_WRITE_SECTORS,
	IO_TOTAL_DISCARDS,
	IO_TOTAL_DISCARD_SECTORS,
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
	LINK_LINE,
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
	TCPSTAT_SYN_RETRANSMITS,
};

/* The packets that each CPU took from its backlog. */
enum softnet_field {
	SOFTNET_CPU,
	SOFTNET_PROCESSED,
	SOFTNET_DROPPED,
	SOFTNET_SQUEEZED,
	SOFTNET_WOKEN, /* by another CPU that steered packets to it */
	SOFTNET_FLOW_LIMITED,
	SOFTNET_BACKLOG,
};

/* What sockets use up, with its limits. */
enum sockets_field {
	SOCKETS_TCP_ALLOCATED,
	SOCKETS_TCP_TIME_WAIT,
	SOCKETS_TCP_PAGES,
	SOCKETS_UDP_PAGES,
	SOCKETS_TRACKED, /* connections in conntrack's table */
	SOCKETS_MAX_TCP_PAGES,
	SOCKETS_MAX_UDP_PAGES,
	SOCKETS_MAX_TRACKED,
	SOCKETS_FIRST_PORT, /* of the ephemeral ones */
	SOCKETS_LAST_PORT,
	/* How many are in use. */
	SOCKETS_ALL,
	SOCKETS_TCP,
	SOCKETS_UDP,
	SOCKETS_RAW,
	SOCKETS_FRAGMENTS,
	SOCKETS_TCP6,
	SOCKETS_UDP6,
	SOCKETS_RAW6,
	SOCKETS_FRAGMENTS6,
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
	CGROUP_CACHE_KIB, /* the part of its memory that can be given up: files and their slabs */
	CGROUP_REFAULTS,
	CGROUP_LIMIT_OOMS, /* how often it met its own limit and nothing could be freed */
};

/* The short names of the cgroups that have one. */
enum cgroup_name_field {
	CGROUP_NAME_PATH,
	CGROUP_NAME_SHORT,
};

/* The numbers are stored. */
enum filesystem_access {
	FILESYSTEM_WRITABLE,
	FILESYSTEM_MOUNTED_READ_ONLY,
	FILESYSTEM_FORCED_READ_ONLY, /* though it was mounted for writing */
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
	FILESYSTEM_DEVICE, /* a dev_t */
	FILESYSTEM_ACCESS,
	FILESYSTEM_ERRORS, /* which only ext4 counts */
	FILESYSTEM_SOURCE, /* what was mounted, such as /dev/sda1 */
	FILESYSTEM_LINE,   /* its place among the mounts */
	/* In a delta only, for their peaks: the shares in use, of FILESYSTEM_WHOLE. */
	FILESYSTEM_SPACE_SHARE,
	FILESYSTEM_INODES_SHARE,
};

#define FILESYSTEM_WHOLE 1e12

enum limits_field {
	LIMITS_FILES,
	LIMITS_MAX_FILES,
	LIMITS_MAX_THREADS,
	LIMITS_MAX_PID,
	LIMITS_INODES,
	LIMITS_UNUSED_DENTRIES,
	LIMITS_TERMINALS,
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
	/* From taskstats. The delays are never stored. */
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
	TASK_ANONYMOUS_KIB, /* memory that no file backs and nobody shares, swapped or not */
	TASK_SENT_BYTES,
	TASK_RECEIVED_BYTES,
	/* Of the children that it has waited for, each for its whole life. */
	TASK_CHILD_USER_TICKS, /* includes guest */
	TASK_CHILD_SYSTEM_TICKS,
	TASK_CHILD_GUEST_TICKS,
	TASK_CHILD_MINOR_FAULTS,
	TASK_CHILD_MAJOR_FAULTS,
	TASK_IGNORES_CHILDREN, /* 1 if it ignores SIGCHLD, and so inherits nothing; otherwise a gap
				*/
	/* The part of its counters of I/O that none of its living threads did. */
	TASK_INHERITED_READ_BYTES,
	TASK_INHERITED_WRITE_BYTES,
	TASK_INHERITED_CANCELLED_BYTES,
	/* In a delta only: what its children did that no row shows, since they ended before the
	 * sample. See heirs.h. */
	TASK_UNSEEN_USER_TICKS,
	TASK_UNSEEN_SYSTEM_TICKS,
	TASK_UNSEEN_READ_BYTES,
	TASK_UNSEEN_WRITE_BYTES,
	TASK_FIELD_COUNT,
};

/* The last processes that were killed for lack of memory. A delta has those of its own time. */
enum victim_field {
	VICTIM_UPTIME_US,
	VICTIM_PID,
	VICTIM_NAME,
	VICTIM_RSS_KIB,
	VICTIM_CGROUP,
	VICTIM_OF_CGROUP,    /* 1 if it met a cgroup's limit, and 0 if the machine's */
	VICTIM_LIMIT_CGROUP, /* which may be above its own */
	VICTIM_LIMIT_KIB,
	/* In a delta only. */
	VICTIM_GUESSED, /* 1 where the kernel's log did not tell */
	VICTIM_NOTICED_NS,
};

/* The files that a process has open on one device. Sizes are those of the files. */
enum file_use_field {
	FILE_USE_PID,
	FILE_USE_DEVICE,
	FILE_USE_NAME,
	FILE_USE_DISKS, /* the kernel's names of the whole disks beneath, with spaces between */
	FILE_USE_READ_KIB,
	FILE_USE_WRITTEN_KIB,  /* open for writing, and changed lately */
	FILE_USE_WRITTEN_PATH, /* the largest of those */
	FILE_USE_DELETED_KIB,
	FILE_USE_DELETED_PATH,
	FILE_USE_FLUSHING, /* how often one of its threads was found waiting for a flush there */
	FILE_USE_WRITABLE_KIB, /* open for writing, changed or not, so that its growth is theirs */
};

/* The first fields of SECTION_CONNECTION and of SECTION_LISTENER. */
enum socket_field {
	SOCKET_COOKIE, /* the kernel's number for it, which is never used again */
	SOCKET_INODE,
	SOCKET_UID,
	SOCKET_PID,
	SOCKET_COMMAND,
	SOCKET_ADDRESS,
	SOCKET_PORT,
	SOCKET_LINK,	   /* that has the address; "lo" if the peer is on this machine too */
	SOCKET_LEFT_OUT,   /* in the (others) row: how many sockets found no room */
	SOCKET_DESCRIPTOR, /* under which that process has it */
	SOCKET_IS_NEW,	   /* 1 if the sample before was cut, and it was not among those left out */
	SOCKET_FIELD_COUNT,
};

/* Of TCP. */
enum connection_field {
	CONNECTION_PEER = SOCKET_FIELD_COUNT,
	CONNECTION_PEER_PORT,
	CONNECTION_ACCEPTED,   /* 1 if its own port is listened on */
	CONNECTION_STATE,      /* the kernel's number */
	CONNECTION_SENT_BYTES, /* and acknowledged */
	CONNECTION_RECEIVED_BYTES,
	CONNECTION_SEGMENTS, /* of data, sent */
	CONNECTION_RETRANSMITS,
	CONNECTION_RTT_US,
	CONNECTION_WINDOW, /* of congestion, in segments */
	CONNECTION_SEND_QUEUE_BYTES,
	CONNECTION_RECEIVE_QUEUE_BYTES,
};

/* A listening TCP socket, whose queue holds connections, or a UDP one, whose queue holds bytes. */
enum listener_field {
	LISTENER_UDP = SOCKET_FIELD_COUNT,
	LISTENER_QUEUE,
	LISTENER_BACKLOG,
	LISTENER_DROPS,
	LISTENER_ALL_DROPS, /* since it was made */
	LISTENER_SEND_QUEUE_BYTES,
};

/* An address and port to which connections have taken many of the ephemeral ports. */
enum destination_field {
	DESTINATION_NAME,
	DESTINATION_PORTS,
	DESTINATION_PID,	    /* of one with that command */
	DESTINATION_COMMAND,	    /* that has the most of them */
	DESTINATION_COMMANDS_PORTS, /* how many it has, at least */
	DESTINATION_CLOSED_PORTS,   /* in TIME_WAIT, which are nobody's */
};

/* What a process asked of a disk since the sample before. */
enum disk_use_field {
	DISK_USE_DISK, /* the kernel's name */
	DISK_USE_PID,
	DISK_USE_COMMAND,
	DISK_USE_READS,
	DISK_USE_READ_BYTES,
	DISK_USE_READ_NS,
	DISK_USE_WRITES,
	DISK_USE_WRITE_BYTES,
	DISK_USE_WRITE_NS,
	DISK_USE_BUFFERED_BYTES, /* of those written: pages that it had dirtied in the cache */
	DISK_USE_FLUSHES,
	DISK_USE_LONGEST_NS,
};

/* The command of a flusher's writes, where it is not known who dirtied the pages. */
#define DISK_USE_UNKNOWN_WRITER "(unknown writer)"

/* The lengths of the requests that ended since the sample before. */
enum disk_latency_field {
	DISK_LATENCY_DISK,
	DISK_LATENCY_READS,
	DISK_LATENCY_WRITES,
	DISK_LATENCY_FLUSHES,
};

/* What a thread is doing with its time. The numbers are stored. */
enum wait_state {
	STATE_RUNNING,
	STATE_RUNNABLE,
	STATE_DISK,
	STATE_MEMORY,
	STATE_LOCK,
	STATE_KERNEL_LOCK,
	STATE_NETWORK,
	STATE_PIPE,
	STATE_POLL,
	STATE_SLEEP,
	STATE_STOPPED,
	STATE_OTHER,
	STATE_COUNT,
};

#define WAIT_STATES                                                                                \
	"running|runnable|disk|memory|lock|kernel-lock|network|pipe|poll|sleep|stopped|other"
/* One of those words; NULL for any other number. */
const char *wait_state_name(int64_t state);

/* Unlike other counters, these hold what happened since the sample before. A key is a gap where it
 * does not apply, or where rows were not kept apart by it. */
enum wait_field {
	WAIT_PID,
	WAIT_TID,
	WAIT_STATE,
	WAIT_IDLE, /* 1 for a wait for work */
	WAIT_PROCESS_NAME,
	WAIT_THREAD_NAME,
	WAIT_CGROUP,
	WAIT_CALL,
	WAIT_OBJECT,
	WAIT_KIND,   /* of lock */
	WAIT_CALLER, /* the kernel's function that wanted one of its own locks */
	WAIT_STACK,  /* the outermost function first, with semicolons between */
	WAIT_WAKER,
	WAIT_TIME_NS,
	/* Of the waits that ended, each at its whole length. */
	WAIT_COUNT,
	WAIT_ENDED_NS,
	WAIT_LENGTHS,
	WAIT_LONGEST_NS,
	WAIT_WAKER_ID,
	WAIT_UNENDED_NS, /* the longest that was still going on at a sample */
	/* Of a file lock, or of a pipe's other end. */
	WAIT_HOLDER,
	WAIT_HOLDER_PID,
};

/* Whether the row of a process or a thread was made from the kernel's notice of its exit. */
static inline bool task_is_last_row(const struct section *tasks, size_t row)
{
	return section_get(tasks, row, TASK_STATE) == 'X';
}
