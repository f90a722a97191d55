/* What the probe and its reader both know. */
#pragma once

#include "bpf/kernel/shared.h"
#include "snapshot/bucket.h"

struct runqueue_settings {
	__u64 slower_ns; /* 0 for no events */
	__u32 slot_count;
	__u8 by_cpu, by_cgroup, by_process;
};

struct runqueue_counts {
	__u64 slots_taken; /* for the first time; it may pass their number */
	__u64 slots_ended;
	__u64 missed_switches, dropped_events;
};

/* The sums of one thread, or of one CPU. schedlat maps these, and takes the maximum and the buckets
 * away as it reads them. */
struct runqueue_slot {
	__u64 ended; /* the program is done with it */
	__u64 start_ns, cgroup;
	struct probe_task task;
	__u64 run_ns, wait_ns;
	__u64 max_ns, max_at_ns;
	__u32 buckets[BUCKET_COUNT];
};

struct runqueue_wait {
	__u64 at_ns, wait_ns;
	struct probe_task task, holder;
	__u32 cpu;
};

/* What a task has not yet added to its slot, and what the slot held at that instant. */
struct runqueue_pending {
	struct runqueue_wait wait;
	__u64 run_ns;
	__u64 slot_run_ns, slot_wait_ns;
	__u32 slot;
};
