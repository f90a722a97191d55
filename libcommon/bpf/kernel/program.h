/* What the kernel's side of every probe starts with.
 *
 * Prefer __always_inline. The verifier of Linux 6.1 can lose track of a flag that is kept across a
 * call between a probe's own functions, and then silently removes one side of the branch on it. */
#pragma once

#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "bpf/kernel/types.h"

/* The kernel lends its structures only to programs that may be used under the GPL. */
char licence[] SEC("license") = "Dual MIT/GPL";

const volatile struct probe_scope scope SEC(PROBE_SCOPE_SECTION);

/* Declares `settings`, which the reader fills through its probe_spec. */
#define SETTINGS(type) const volatile type settings SEC(PROBE_SETTINGS_SECTION)

/* A map has one entry, unless the reader's probe_spec gives it another size. */
#define MAP(name, kind, key_type, value_type, flags)                                               \
	struct {                                                                                   \
		__uint(type, kind);                                                                \
		__uint(max_entries, 1);                                                            \
		__uint(map_flags, flags);                                                          \
		__type(key, key_type);                                                             \
		__type(value, value_type);                                                         \
	} name SEC(".maps") /* NOLINT(bugprone-macro-parentheses) */

/* A ring buffer of events for the reader, which has to give its size in bytes. */
#define RING(name)                                                                                 \
	struct {                                                                                   \
		__uint(type, BPF_MAP_TYPE_RINGBUF);                                                \
	} name SEC(".maps") /* NOLINT(bugprone-macro-parentheses) */
