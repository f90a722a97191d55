/* The kernel's side of a task_filter. The loader fills it in. */
#pragma once

#include "bpf/kernel/task.h"

#define MAX_CGROUP_DEPTH 32

/* The ids of processes, and those of threads with PROBE_CHOSEN_THREAD. */
MAP(chosen_tasks, BPF_MAP_TYPE_HASH, __u32, __u8, 0);

static __always_inline bool cgroup_is_within(struct cgroup *cgroup, __u64 ancestor_id)
{
	for (int i = 0; ancestor_id && cgroup && i < MAX_CGROUP_DEPTH; i++) {
		if (BPF_CORE_READ(cgroup, kn, id) == ancestor_id)
			return true;
		cgroup = BPF_CORE_READ(cgroup, self.parent, cgroup);
	}
	return false;
}

static __always_inline bool filter_has_cgroup(void)
{
	return scope.unified_cgroup || scope.legacy_cgroup;
}

static __always_inline bool filter_chooses_cgroup(struct task_struct *task)
{
	return !filter_has_cgroup() ||
	       cgroup_is_within(BPF_CORE_READ(task, cgroups, dfl_cgrp), scope.unified_cgroup) ||
	       cgroup_is_within(task_legacy_cgroup(task), scope.legacy_cgroup);
}

/* `about` is from task_identify. A task outside our PID namespace is never chosen. This is too slow
 * for every event, and does not know a command's descendants: a probe remembers both in its
 * task table. */
static __always_inline bool filter_chooses_task(struct task_struct *task,
						const struct probe_task *about)
{
	if (!about->tid ||
	    (scope.some_tasks && !bpf_map_lookup_elem(&chosen_tasks, &about->pid) &&
	     !bpf_map_lookup_elem(&chosen_tasks, &(__u32){ about->tid | PROBE_CHOSEN_THREAD })))
		return false;
	return filter_chooses_cgroup(task);
}

static __always_inline bool filter_chooses_cpu(__u32 cpu)
{
	return !scope.some_cpus || (cpu < PROBE_MAX_CPUS &&
				    scope.cpus[cpu / 64 % (PROBE_MAX_CPUS / 64)] >> cpu % 64 & 1);
}
