/* What every probe and its loader both know. */
#pragma once

#include <linux/types.h>

#define PROBE_NAME_BYTES 16
#define PROBE_MAX_CPUS 8192
/* Marks a cgroup's id as one in the first version's hierarchy of the CPU controller. */
#define PROBE_LEGACY_CGROUP (1ULL << 63)
/* Marks an id in the map of chosen tasks as a thread's. */
#define PROBE_CHOSEN_THREAD (1U << 31)

/* The sections of a probe's constants. They are fixed before it is loaded, so the kernel drops the
 * code that they rule out. */
#define PROBE_SCOPE_SECTION ".rodata.scope"
#define PROBE_SETTINGS_SECTION ".rodata.own"

/* From where a probe looks at the machine, and which part of it is chosen. */
struct probe_scope {
	__u64 unified_cgroup, legacy_cgroup; /* the chosen one, by its id in each hierarchy; or 0 */
	__u64 cpus[PROBE_MAX_CPUS / 64];
	__u32 pid_namespace; /* the loader's, by its inode */
	__u8 some_tasks, some_cpus;
	__u8 follows_forks; /* what a chosen task starts is chosen too */
	__u8 has_legacy_cgroups;
};

/* A step of a hash. The factor is 2^64 over the golden ratio. */
static inline __u64 mix(__u64 key, __u64 value)
{
	key = (key ^ value) * 0x9e3779b97f4a7c15ULL;
	return key ^ key >> 32;
}

/* Ids are those of the loader's PID namespace, and 0 for a task outside it. */
struct probe_task {
	__u32 pid, tid;
	char name[PROBE_NAME_BYTES];
};

/* See sums.h. */
struct probe_turn {
	__u64 is_odd;
	__u64 lost; /* what found no room in a map */
};
