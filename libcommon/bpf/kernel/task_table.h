/* A few words for each task, cheap enough to find at every context switch, and never allocated
 * while the probe runs.
 *
 * A hash map's look-up would double the cost of a switch. So the table is an array, indexed by a
 * hash of the task's key, and only a task whose place is taken goes into the map `task_overflow`.
 * The reader sizes that for the number of tasks to be tracked.
 *
 * Define `struct task_entry` before including this. Its first member is `__u64 key`, a task_key. */
#pragma once

#include "bpf/kernel/task.h"

#define TASK_TABLE_BITS 15
/* In place of a task's key. */
#define TASK_KEY_FREE 0
#define TASK_KEY_RESERVED 1 /* while the entry is filled in */

struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(max_entries, 1 << TASK_TABLE_BITS);
	__type(key, __u32);
	__type(value, struct task_entry);
} task_table SEC(".maps");

MAP(task_overflow, BPF_MAP_TYPE_HASH, __u64, struct task_entry, 0);

/* The factor is 2^64 over the golden ratio, which spreads evenly spaced addresses well. */
static __always_inline struct task_entry *task_table_place(__u64 key)
{
	return bpf_map_lookup_elem(&task_table,
				   &(__u32){ key * 0x9e3779b97f4a7c15 >> (64 - TASK_TABLE_BITS) });
}

static __always_inline struct task_entry *task_table_find(__u64 key)
{
	struct task_entry *place = task_table_place(key);

	return place && place->key == key ? place : bpf_map_lookup_elem(&task_overflow, &key);
}

/* False if there is no room, or another CPU has just added the task. It spoils `fresh->key`. */
static __always_inline bool task_table_add(struct task_entry *fresh)
{
	struct task_entry *place = task_table_place(fresh->key);
	__u64 key = fresh->key;

	if (!place || place->key == key)
		return false;
	if (__sync_val_compare_and_swap(&place->key, TASK_KEY_FREE, TASK_KEY_RESERVED) !=
	    TASK_KEY_FREE)
		return bpf_map_update_elem(&task_overflow, &key, fresh, BPF_NOEXIST) == 0;
	fresh->key = TASK_KEY_RESERVED;
	*place = *fresh;
	return __sync_val_compare_and_swap(&place->key, TASK_KEY_RESERVED, key) ==
	       TASK_KEY_RESERVED;
}

/* Of several CPUs that try at once, it is true for one. */
static __always_inline bool task_table_remove(__u64 key)
{
	struct task_entry *place = task_table_place(key);

	return (place && __sync_val_compare_and_swap(&place->key, key, TASK_KEY_FREE) == key) ||
	       bpf_map_delete_elem(&task_overflow, &key) == 0;
}
