/* One thing that a check found wrong, as data: what it is, how bad, and the figures that show it.
 * The words for it are in words/. */
#pragma once

#include "check/thresholds.h"

/* From best to worst. */
enum verdict {
	VERDICT_OK,
	VERDICT_UNKNOWN,
	VERDICT_BUSY,
	VERDICT_SATURATED,
	VERDICT_ERRORS,
};

/* Each comment says what the figure is, and which member of the union has more. */
enum finding_kind {
	FINDING_MACHINE_CHECKS,	   /* exceptions */
	FINDING_THERMAL_THROTTLES, /* times slowed down */
	FINDING_CPU_STEAL,	   /* % of the time */
	FINDING_CPU_SATURATED,	   /* runnable tasks for each CPU, or % stalled; `cpus` */
	FINDING_CPU_BUSY,	   /* % of the usable CPUs; `cpus` */
	FINDING_QUOTA_THROTTLED,   /* % of our own cgroup's periods */
	FINDING_QUOTA_BUSY,	   /* % of our own quota; `cpus` */
	FINDING_HOT_CPU,	   /* % of that CPU; `machine_busy_pct` */
	FINDING_QUEUE_BESIDE_IDLE, /* % stalled */
	FINDING_HOT_THREAD,	   /* % of a CPU; `threads` */
	FINDING_CPU_UNSEEN,	   /* % of a CPU; `forks_per_s` */

	FINDING_OOM_KILLS,	/* processes */
	FINDING_MEMORY_ERRORS,	/* errors; `ecc` */
	FINDING_MEMORY_STALLS,	/* % stalled */
	FINDING_SWAPPING,	/* KiB/s */
	FINDING_THRASHING,	/* KiB/s read back */
	FINDING_DIRECT_RECLAIM, /* pages scanned a second */
	FINDING_MEMORY_FULL,	/* % not available; `stock` in KiB */
	/* Of any growth, the figure is the % of its size or of the room; `growth` has the rest. */
	FINDING_PROCESS_GROWS, /* in KiB */
	FINDING_SLABS_GROW,    /* in KiB */

	FINDING_DISK_ERRORS,  /* commands; `timeouts` */
	FINDING_DISK_STUCK,   /* requests in flight */
	FINDING_DISK_BUSY,    /* % of the time; `await_ms` */
	FINDING_DISK_STALLS,  /* % stalled, on a disk that is less than busy */
	FINDING_DISK_FLUSHES, /* % of the time, or flushes a second; `flushes` */
	FINDING_IO_STALLS,    /* % stalled, which no disk explains */

	FINDING_LINK_ERRORS,	  /* errors; `link_errors` */
	FINDING_LINK_DROPS,	  /* drops a second; `packets_per_s` */
	FINDING_LINK_BUSY,	  /* % of its speed; `speed_mbit` */
	FINDING_LISTEN_OVERFLOWS, /* connections a second; `connections` in all */
	FINDING_RETRANSMITS,	  /* % of segments */
	FINDING_UDP_DROPS,	  /* datagrams a second; `udp_drops` */
	FINDING_BACKLOG_DROPS,	  /* packets a second */
	FINDING_CONNTRACK_FULL,	  /* % of its table; `stock` */
	FINDING_PORTS_FULL,	  /* % of the ephemeral ones; `stock` */
	FINDING_TCP_MEMORY_FULL,  /* % of tcp_mem; `stock` in KiB */
	FINDING_UDP_MEMORY_FULL,  /* % of udp_mem; `stock` in KiB */

	FINDING_FILESYSTEM_ERRORS,    /* errors */
	FINDING_FILESYSTEM_READ_ONLY, /* 1; `forced` */
	FINDING_FILESYSTEM_GROWS,     /* in KiB */
	FINDING_DELETED_FILES,	      /* KiB */
	FINDING_FILESYSTEM_HUNG,      /* it has no figure */
	FINDING_FILESYSTEM_FULL,      /* % of the space; `stock` in KiB */
	FINDING_INODES_FULL,	      /* % of them; `stock` */
	FINDING_TASKS_STUCK,	      /* seconds; `processes` */
	FINDING_PIDS_FULL,	      /* % of kernel.pid_max; `stock` */
	FINDING_THREADS_FULL,	      /* % of kernel.threads-max; `stock` */
	FINDING_FILES_FULL,	      /* % of fs.file-max; `stock` */
	FINDING_DESCRIPTORS_FULL,     /* % of one process's limit; `stock` */
	FINDING_DESCRIPTORS_GROW,

	FINDING_CGROUP_OOM_KILLS,     /* processes; `limit_kib` */
	FINDING_CGROUP_MEMORY_STALLS, /* % stalled; `limit_kib` */
	FINDING_CGROUP_THRASHING,     /* KiB/s read back; `limit_kib` */
	FINDING_CGROUP_GROWS,	      /* in KiB */
	FINDING_CGROUP_THROTTLED,     /* % of its periods, or if busy their number; `quota` */
	FINDING_CGROUP_TASKS_FULL,    /* % of pids.max; `stock` */

	FINDING_COUNT,
};

/* Something that can run out. A reserve may be neither used nor available. */
struct stock {
	double used, available, total;
};

/* A level that has been rising steadily, in the unit that its finding gives. */
struct growth {
	double from, to, seconds;
	double room;	/* that was left at the end; NaN if there is no limit */
	double limit;	/* NaN where the room is what the machine has available */
	bool has_ended; /* the process or cgroup, before the run did */
};

struct finding {
	enum finding_kind kind;
	enum verdict verdict;
	/* The cause of the verdict: this figure reached that threshold. */
	double figure;
	enum threshold_id threshold;
	bool is_peak;	    /* the figure is that of the fullest sample, and the mean was less */
	bool mostly_closed; /* of ports: most are in TIME_WAIT */

	/* NaN where unknown. */
	union {
		struct {
			double usable, runnable;
		} cpus;
		struct {
			double corrected, uncorrected;
		} ecc;
		struct {
			double received, sent;
		} link_errors;
		struct {
			double cpus, periods, throttled_periods;
		} quota;
		struct {
			double per_s, each_ms;
		} flushes;
		struct {
			double received, sent;
		} udp_drops;
		struct stock stock;
		struct growth growth;
		bool forced;
		double machine_busy_pct, threads, await_ms, packets_per_s, speed_mbit, limit_kib,
			processes, forks_per_s, timeouts, connections;
	};
};
