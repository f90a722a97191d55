/* What the BPF program and schedlat both know. */
#pragma once

#include <linux/types.h>

#define PROBE_NAME_BYTES 16
#define PROBE_MAX_CPUS 8192
#define PROBE_SEAT_BITS 15
/* Marks a cgroup's id as one in the first version's hierarchy of the CPU controller. */
#define PROBE_LEGACY_CGROUP (1ULL << 63)
/* Marks an id in the map of chosen tasks as a thread's. */
#define PROBE_CHOSEN_THREAD (1U << 31)

/* Eight to an octave, so that a bucket's middle is within 6.25% of all that it holds. The first
 * eight are 16 ns wide, and the last takes everything from 64 s on. */
#define BUCKET_COUNT 240
#define BUCKET_UNIT_BITS 4

static inline __u32 bucket_of(__u64 ns)
{
	__u64 units = ns >> BUCKET_UNIT_BITS;
	__u32 octaves = 0;

	for (__u32 step = 32; step; step /= 2) {
		if (units >> step >= 8) {
			units >>= step;
			octaves += step;
		}
	}
	units += 8ULL * octaves;
	return units < BUCKET_COUNT ? (__u32)units : BUCKET_COUNT - 1;
}

/* Fixed before loading, so that the kernel drops the code that is not needed. */
struct probe_config {
	__u64 slower_ns;		     /* 0 for no events */
	__u64 unified_cgroup, legacy_cgroup; /* the one to watch, by its id in each; or 0 */
	__u64 cpus[PROBE_MAX_CPUS / 64];
	__u32 pid_namespace; /* its inode */
	__u32 slot_count;
	__u8 some_tasks, some_cpus;
	__u8 by_cpu, by_cgroup, by_process;
	__u8 follow_forks, has_legacy_cgroups;
};

struct probe_counts {
	__u64 slots_taken; /* for the first time; it may pass their number */
	__u64 slots_ended;
	__u64 missed_switches, dropped_events;
};

/* Ids are those of schedlat's namespace, and 0 outside it. */
struct probe_task {
	__u32 pid, tid;
	char name[PROBE_NAME_BYTES];
};

/* The sums of one thread, or of one CPU. schedlat maps these, and takes the maximum and the buckets
 * away as it reads them. */
struct probe_slot {
	__u64 ended; /* the program is done with it */
	__u64 start_ns, cgroup;
	struct probe_task task;
	__u64 run_ns, wait_ns;
	__u64 max_ns, max_at_ns;
	__u32 buckets[BUCKET_COUNT];
};

struct probe_wait {
	__u64 at_ns, wait_ns;
	struct probe_task task, holder;
	__u32 cpu;
};

/* What a task has not yet added to its slot, and what the slot held at that instant. */
struct probe_pending {
	struct probe_wait wait;
	__u64 run_ns;
	__u64 slot_run_ns, slot_wait_ns;
	__u32 slot;
};
