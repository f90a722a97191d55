/* The members of the kernel's structures that any probe reads; add what a new one needs. Their
 * places are found at load time, from the kernel's own type information, so the order is free. */
#pragma once

#include "bpf/kernel/shared.h"

#define TASK_DEAD 0x80

enum cgroup_subsys_id {
	cpu_cgrp_id,
};

struct pid_namespace;

struct upid {
	int nr;
	struct pid_namespace *ns;
};

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)

struct ns_common {
	unsigned int inum;
};

struct pid_namespace {
	struct ns_common ns;
};

struct pid {
	unsigned int level;
	struct upid numbers[1];
};

struct kernfs_node {
	__u64 id;
};

struct cgroup_subsys_state {
	struct cgroup *cgroup;
	struct cgroup_subsys_state *parent;
};

struct cgroup {
	struct cgroup_subsys_state self;
	struct kernfs_node *kn;
	int level;
};

struct css_set {
	struct cgroup *dfl_cgrp;
	struct cgroup_subsys_state *subsys[1];
};

struct rq {
	__u64 clock;
	int cpu;
	struct task_struct *curr;
};

struct cfs_rq {
	struct rq *rq;
};

struct sched_entity {
	__u64 sum_exec_runtime;
	struct cfs_rq *cfs_rq;
};

struct sched_info {
	unsigned long pcount;
	unsigned long long run_delay, last_queued;
};

struct pt_regs {
	unsigned long sp;
};

struct mm_struct {
	unsigned long start_stack;
};

/* The thread pointer has a name for each machine. */
struct thread_struct {
	unsigned long fsbase;
	struct {
		unsigned long tp_value;
	} uw;
};

struct task_struct {
	unsigned int __state; /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
	int pid;
	__u64 start_time;
	char comm[PROBE_NAME_BYTES];
	struct task_struct *group_leader, *real_parent;
	struct pid *thread_pid;
	struct sched_entity se;
	struct sched_info sched_info;
	struct css_set *cgroups;
	struct mm_struct *mm;
	struct thread_struct thread;
};

struct bpf_iter_meta {
	struct seq_file *seq;
};

struct bpf_iter__task {
	struct bpf_iter_meta *meta;
	struct task_struct *task;
};

#pragma clang attribute pop
