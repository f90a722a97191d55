/* Rows that a probe adds to, and that its reader takes with probe_take_sums. There are two maps of
 * them, which take turns. Before this file, declare `struct sum_key` and `struct sum`. */
#pragma once

#include "bpf/kernel/program.h"

MAP(turn, BPF_MAP_TYPE_ARRAY, __u32, struct probe_turn, BPF_F_MMAPABLE);
MAP(even_rows, BPF_MAP_TYPE_HASH, struct sum_key, struct sum, 0);
MAP(odd_rows, BPF_MAP_TYPE_HASH, struct sum_key, struct sum, 0);

#define ADD(member, amount) __sync_fetch_and_add(&(member), amount)

static const struct sum empty_sum;

/* NULL if there is no room. A new row is all zero, and *is_new is then set. */
static __always_inline struct sum *sum_of(const struct sum_key *key, bool *is_new)
{
	struct probe_turn *now = bpf_map_lookup_elem(&turn, &(__u32){ 0 });

	if (!now)
		return 0;

	void *rows = now->is_odd ? (void *)&odd_rows : (void *)&even_rows;
	struct sum *sum = bpf_map_lookup_elem(rows, key);

	if (sum)
		return sum;
	*is_new = true;
	bpf_map_update_elem(rows, key, &empty_sum, BPF_NOEXIST);
	sum = bpf_map_lookup_elem(rows, key);
	if (!sum)
		ADD(now->lost, 1);
	return sum;
}
