/* Adding time to rows. There are two maps of them, which take turns: the reader empties that of the
 * epoch before while the probe fills the other. */
#pragma once

#include "snapshot/bucket.h"
#include "wait/kernel/describe.h"
#include "wait/kernel/exact.h"

SETTINGS(struct exact_settings);

MAP(counts, BPF_MAP_TYPE_ARRAY, __u32, struct exact_counts, BPF_F_MMAPABLE);
MAP(even_rows, BPF_MAP_TYPE_HASH, __u64, struct exact_row, 0);
MAP(odd_rows, BPF_MAP_TYPE_HASH, __u64, struct exact_row, 0);

/* Adds to a member of the counts, and gives what it was. */
#define COUNT(member, amount)                                                                      \
	({                                                                                         \
		struct exact_counts *all = bpf_map_lookup_elem(&counts, &(__u32){ 0 });            \
		all ? __sync_fetch_and_add(&all->member, amount) : 0;                              \
	})

/* A stretch of a thread's time with one cause. */
struct stretch {
	const struct exact_slot *slot;
	struct wait_cause cause;
	__u64 time_ns;
	__u64 length_ns; /* of the whole wait, if it ends here; otherwise 0 */
	bool has_waker;
	__u8 turn;
};

static const struct exact_row empty_row;

static __always_inline void label_row(struct exact_row *row, const struct stretch *stretch)
{
	row->owner = stretch->slot->owner;
	row->cause = stretch->cause;
	if (stretch->has_waker)
		row->waker = stretch->slot->waker;
}

static __always_inline void add_to_row(struct exact_row *row, const struct stretch *stretch)
{
	__sync_fetch_and_add(&row->time_ns, stretch->time_ns);
	if (!stretch->length_ns)
		return;
	__sync_fetch_and_add(&row->waits, 1);
	__sync_fetch_and_add(&row->ended_ns, stretch->length_ns);
	if (stretch->length_ns > row->longest_ns) {
		row->longest_ns = stretch->length_ns;
		row->waker.id = stretch->has_waker ? stretch->slot->waker.id : 0;
	}
}

static __always_inline void send(const struct stretch *stretch, enum exact_event_kind kind,
				 __u64 began_ns)
{
	struct exact_event *event = bpf_ringbuf_reserve(&descriptions, sizeof(*event), 0);

	if (!event) {
		COUNT(dropped_events, 1);
		return;
	}
	event->row = (struct exact_row){ 0 };
	label_row(&event->row, stretch);
	add_to_row(&event->row, stretch);
	event->no_key = 0;
	event->began_ns = began_ns;
	event->sent_ns = bpf_ktime_get_ns();
	event->kind = kind;
	event->turn = stretch->turn;
	event->pid = stretch->slot->pid;
	event->tid = stretch->slot->tid;
	bpf_ringbuf_submit(event, BPF_RB_NO_WAKEUP);
}

static __always_inline __u64 row_key(const struct stretch *stretch)
{
	const __u64 *name = (const void *)stretch->slot->waker.name;
	__u64 key = cause_key(stretch->slot->owner_key, &stretch->cause);

	if (stretch->has_waker)
		key = mix(mix(key, name[0]), name[1]);
	return settings.by_length && stretch->length_ns
		       ? mix(key, bucket_of(stretch->length_ns) + 1)
		       : key;
}

/* Objects have no bound, so the last quarter of a map is kept for rows without one. */
static __always_inline void add_to_new_row(void *rows, struct stretch *stretch)
{
	if (COUNT(rows[stretch->turn & 1], 0) > settings.row_count / 4 * 3 &&
	    stretch->cause.object) {
		stretch->cause.object = KEY_OF_OTHERS;
		COUNT(unnamed_waits, 1);
	}

	__u64 key = row_key(stretch);
	struct exact_row *row = bpf_map_lookup_elem(rows, &key);

	if (!row) {
		if (bpf_map_update_elem(rows, &key, &empty_row, BPF_NOEXIST) == 0)
			COUNT(rows[stretch->turn & 1], 1);
		if ((row = bpf_map_lookup_elem(rows, &key)))
			label_row(row, stretch);
	}
	if (row)
		add_to_row(row, stretch);
	else
		COUNT(unsorted_ns[stretch->turn & 1], stretch->time_ns);
}

static __always_inline void enter(struct stretch *stretch)
{
	if (settings.streams && stretch->cause.manner > MANNER_RUNNABLE) {
		send(stretch, EVENT_PART, stretch->slot->began_ns);
		return;
	}

	void *rows = stretch->turn ? (void *)&odd_rows : (void *)&even_rows;
	struct exact_row *row = bpf_map_lookup_elem(rows, &(__u64){ row_key(stretch) });

	if (row)
		add_to_row(row, stretch);
	else
		add_to_new_row(rows, stretch);
}

/* Books the time between two moments, each part in its own epoch. `began_ns` is when the wait that
 * ends at `to_ns` began, or 0 for time that is no wait. */
static __always_inline void book(struct stretch *stretch, __u64 began_ns, __u64 from_ns,
				 __u64 to_ns)
{
	const struct wait_epoch *now = this_epoch();
	__u64 start_ns = now ? *(const volatile __u64 *)&now->start_ns : 0;

	if (from_ns < start_ns && from_ns < to_ns && !settings.slower_ns) {
		stretch->time_ns = (to_ns < start_ns ? to_ns : start_ns) - from_ns;
		stretch->length_ns = 0;
		stretch->turn = !(start_ns & 1);
		enter(stretch);
		from_ns = start_ns;
	}
	stretch->time_ns = to_ns > from_ns ? to_ns - from_ns : 0;
	stretch->length_ns = began_ns && to_ns > began_ns ? to_ns - began_ns : 0;
	stretch->turn = start_ns & 1;
	if (!settings.slower_ns)
		enter(stretch);
	else if (stretch->length_ns >= settings.slower_ns)
		send(stretch, EVENT_SLOW, began_ns);
}
