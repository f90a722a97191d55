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
	SECTION_RUNQUEUE,
	SECTION_IRQ,
	SECTION_SOFTIRQ,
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
/* For these, a process's figures are the sums of its threads'. */
#define NEED_TASK_SUMS (NEED_TASK_WAIT | NEED_TASK_SWITCHES | NEED_TASK_IO)
/* The rest can change while a task sleeps, so idle tasks have to be read again. */
#define NEED_TASK_IDLE (UINT64_C(1) << 46)
#define NEED_TASK_MEMORY (UINT64_C(1) << 47 | NEED_TASK_IDLE)
#define NEED_TASK_SCHEDULING (UINT64_C(1) << 48 | NEED_TASK_IDLE)
#define NEED_TASK_AFFINITY (UINT64_C(1) << 49 | NEED_TASK_IDLE)
#define NEED_TASK_CGROUP (UINT64_C(1) << 50 | NEED_TASK_IDLE)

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
	/* Of processes only. */
	TASK_UID,
	TASK_USER_NAME,
	TASK_CMDLINE,
};
