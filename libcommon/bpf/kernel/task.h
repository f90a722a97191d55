/* Who a task is, in the terms of whoever loaded the probe. */
#pragma once

#include "bpf/kernel/program.h"

#define MAX_PID_LEVELS 33
#define FIRST_PID_NAMESPACE 0xEFFFFFFC

/* A number that no other living task has. The verifier lets no pointer be multiplied, but the
 * distance between two is a plain number. */
static __always_inline __u64 task_key(struct task_struct *task)
{
	__u64 distance = (__u64)task - (__u64)&scope;

	barrier_var(distance);
	return distance;
}

/* A task has an id in its own PID namespace and in each above it. 0 if ours is none of those. */
static __always_inline __u32 task_id_in_namespace(struct task_struct *task)
{
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	const struct upid *numbers = (void *)pid + bpf_core_field_offset(pid->numbers);
	__u32 level = BPF_CORE_READ(pid, level);

	for (__u32 i = 0; i <= level && i < MAX_PID_LEVELS; i++) {
		struct upid number = { 0 };

		bpf_probe_read_kernel(&number, sizeof(number), numbers + i);

		struct pid_namespace *space = number.ns;
		if (BPF_CORE_READ(space, ns.inum) == scope.pid_namespace)
			return number.nr;
	}
	return 0;
}

/* The same, and far cheaper if ours is the first namespace. */
static __always_inline __u32 task_quick_id(struct task_struct *task)
{
	return scope.pid_namespace == FIRST_PID_NAMESPACE ? (__u32)task->pid
							  : task_id_in_namespace(task);
}

static __always_inline void task_identify(struct probe_task *about, struct task_struct *task)
{
	about->pid = task_id_in_namespace(BPF_CORE_READ(task, group_leader));
	about->tid = task_id_in_namespace(task);
	bpf_core_read(about->name, sizeof(about->name), &task->comm);
}

/* Where its thread-local storage is; 0 on a machine other than x86-64 and arm64. */
static __always_inline __u64 task_thread_pointer(struct task_struct *task)
{
	if (bpf_core_field_exists(task->thread.fsbase))
		return BPF_CORE_READ(task, thread.fsbase);
	return bpf_core_field_exists(task->thread.uw.tp_value)
		       ? BPF_CORE_READ(task, thread.uw.tp_value)
		       : 0;
}

/* Its cgroup in the first version's hierarchy of the CPU controller. */
static __always_inline struct cgroup *task_legacy_cgroup(struct task_struct *task)
{
	struct css_set *set = BPF_CORE_READ(task, cgroups);
	struct cgroup_subsys_state *state = 0;
	void **states = (void *)set + bpf_core_field_offset(set->subsys);

	bpf_probe_read_kernel(&state, sizeof(void *),
			      states + bpf_core_enum_value(enum cgroup_subsys_id, cpu_cgrp_id));
	return BPF_CORE_READ(state, cgroup);
}

/* The id that probe_cgroup_name takes. As pstat has it, the cgroup is the unified hierarchy's,
 * unless only the CPU controller's says anything. */
static __always_inline __u64 task_cgroup_id(struct task_struct *task)
{
	struct cgroup *legacy = task_legacy_cgroup(task);

	if (scope.has_legacy_cgroups && !BPF_CORE_READ(task, cgroups, dfl_cgrp, level))
		return BPF_CORE_READ(legacy, kn, id) | PROBE_LEGACY_CGROUP;
	return BPF_CORE_READ(task, cgroups, dfl_cgrp, kn, id);
}

/* What the tracepoints sched_switch and sched_process_fork pass to a program. */
struct switch_arguments {
	__u64 preempt;
	struct task_struct *prev, *next;
};

struct fork_arguments {
	struct task_struct *parent, *child;
};
