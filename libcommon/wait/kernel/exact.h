/* What the probe that times every wait and its reader both know. */
#pragma once

#include "bpf/kernel/shared.h"
#include "wait/kernel/cause.h"

struct exact_settings {
	__u64 slower_ns; /* a wait of this length is an event too; 0 for none */
	__u32 row_count;
	__u32 own_pid;
	__u8 by_process, by_thread, by_cgroup, by_length; /* what keeps rows apart */
	__u8 kernel_locks; /* only waits for those are timed, and spinning with them */
	__u8 streams;	   /* time asleep goes out as events, and not into rows */
	struct call_subjects subjects;
};

struct exact_counts {
	__u64 slots_taken;    /* for the first time; it may pass their number */
	__u64 rows[2];	      /* in each epoch's map */
	__u64 unsorted_ns[2]; /* for which that had no room */
	__u64 unnamed_waits;  /* booked without their object, since it was filling up */
	__u64 unwatched_threads, missed_switches, dropped_events;
};

/* What does not keep rows apart is 0. */
struct exact_owner {
	__u32 pid, tid;
	__u64 cgroup;
	char process[PROBE_NAME_BYTES], thread[PROBE_NAME_BYTES];
};

struct exact_waker {
	char name[PROBE_NAME_BYTES]; /* empty if the wait has not ended */
	__u32 id, unused;
};

/* Some of a thread's time, or the sum of such. */
struct exact_row {
	struct exact_owner owner;
	struct wait_cause cause;
	struct exact_waker waker; /* with the id of whoever ended the longest */
	__u64 time_ns;
	__u64 waits, ended_ns, longest_ns; /* of those that ended, at their whole length */
};

enum exact_event_kind {
	EVENT_SLOW,
	EVENT_PART,    /* of a wait, in place of a row */
	EVENT_UNENDED, /* likewise, from the reader itself */
};

/* It shares the ring of the descriptions. */
struct exact_event {
	__u64 no_key; /* 0 */
	struct exact_row row;
	__u64 began_ns, sent_ns;
	__u32 kind, turn; /* the second is the lowest bit of its epoch */
	__u32 pid, tid;
};

/* What one thread is doing. The reader maps these.
 *
 * Its time up to `mark_ns` has been booked. Whoever moves the mark books the time that it passes:
 * the probe at each switch, and the reader at the end of each epoch. So a wait is split between the
 * intervals that it spans, and is never counted twice. */
struct exact_slot {
	__u64 mark_ns; /* 0 while the slot is free */
	__u64 began_ns;
	__u64 woken_ns; /* if it is since it began, the thread is waiting for a CPU from then on */
	__u64 owner_key;
	struct wait_cause cause;
	__u32 pid, tid;
	struct exact_owner owner;
	struct exact_waker waker;
};

static inline __u64 cause_key(__u64 owner_key, const struct wait_cause *cause)
{
	return mix(mix(mix(owner_key, cause->object), cause->site),
		   (__u64)(__u16)cause->call << 16 | cause->manner << 8 | cause->object_type);
}

/* When the slot's wait gave way to one for a CPU; `otherwise` if that has not been seen. */
static inline __u64 slot_woken_ns(const struct exact_slot *slot, __u64 otherwise)
{
	return slot->woken_ns > slot->began_ns ? slot->woken_ns : otherwise;
}
