/* The members of the kernel's structures that any probe reads; add what a new one needs. Their
 * places are found at load time, from the kernel's own type information, so the order is free. */
#pragma once

#include "bpf/kernel/shared.h"

#define TASK_DEAD 0x80
#define PF_KTHREAD 0x200000

enum cgroup_subsys_id {
	cpu_cgrp_id,
};

/* The places of a block request's flags, which change between versions. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
enum req_flag_bits {
	__REQ_SYNC,
	__REQ_PREFLUSH,
};
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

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

/* The first line has those of x86-64, and the others those of arm64. */
struct pt_regs {
	unsigned long sp, ip, bp, orig_ax, di, si, dx;
	__u64 regs[31], pc, orig_x0;
	__s32 syscallno;
};

struct rw_semaphore {
	int unread;
};

struct mm_struct {
	unsigned long start_stack;
	struct rw_semaphore mmap_lock;
};

struct qstr {
	__u64 hash_len;
	const unsigned char *name;
};

struct dentry {
	struct dentry *d_parent;
	struct qstr d_name;
};

struct vfsmount {
	struct dentry *mnt_root;
};

struct mount {
	struct mount *mnt_parent;
	struct dentry *mnt_mountpoint;
	struct vfsmount mnt;
};

struct path {
	struct vfsmount *mnt;
	struct dentry *dentry;
};

struct super_block {
	unsigned long s_magic;
};

struct inode {
	unsigned short i_mode;
	unsigned long i_ino;
	__u32 i_rdev;
	struct super_block *i_sb;
};

struct file {
	struct path f_path;
	struct inode *f_inode;
	unsigned int f_mode;
	void *private_data;
};

struct fdtable {
	unsigned int max_fds;
	struct file **fd;
};

struct files_struct {
	struct fdtable *fdt;
};

struct fs_struct {
	struct path root;
};

struct rb_node {
	struct rb_node *rb_left;
};

struct rb_root_cached {
	struct rb_node *rb_leftmost;
};

struct address_space {
	struct rb_root_cached i_mmap;
};

/* A folio starts as its first page does. */
struct page {
	struct address_space *mapping;
	unsigned long index;
};

struct folio {
	unsigned long index;
};

struct gendisk {
	int major, first_minor;
	char disk_name[32];
};

struct block_device {
	struct gendisk *bd_disk;
};

struct bio_vec {
	struct page *bv_page;
};

struct bvec_iter {
	unsigned int bi_size, bi_idx;
};

struct bio {
	struct block_device *bi_bdev;
	unsigned int bi_opf;
	struct bvec_iter bi_iter;
	struct bio_vec *bi_io_vec;
};

struct request_queue {
	struct gendisk *disk;
};

struct request {
	struct request_queue *q;
	struct gendisk *rq_disk; /* up to Linux 5.16 */
	unsigned int cmd_flags;
	unsigned int
		__data_len; /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
	struct bio *bio;
	__u64 start_time_ns;
};

struct vm_area_struct {
	struct file *vm_file;
	struct {
		struct rb_node rb;
	} shared;
};

struct in6_addr {
	__u8 unread[16];
};

/* A struct sock starts with this, and a struct unix_sock with a struct sock. */
struct sock_common {
	__be32 skc_daddr;
	__be16 skc_dport;
	__u16 skc_num, skc_family;
	unsigned char skc_state;
	struct in6_addr skc_v6_daddr;
};

struct sock {
	struct sock_common
		__sk_common; /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
	__u32 sk_max_ack_backlog;
};

struct socket {
	struct sock *sk;
};

struct sockaddr_un {
	__u16 sun_family;
};

struct unix_address {
	int len;
	struct sockaddr_un name[0];
};

struct unix_sock {
	struct unix_address *addr;
	struct sock *peer;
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
	unsigned int flags, in_iowait : 1;
	unsigned long jobctl;
	int pid, tgid, exit_state, on_cpu;
	__u64 start_time;
	char comm[PROBE_NAME_BYTES];
	struct task_struct *group_leader, *real_parent;
	struct pid *thread_pid;
	struct sched_entity se;
	struct sched_info sched_info;
	struct css_set *cgroups;
	struct mm_struct *mm;
	struct fs_struct *fs;
	struct files_struct *files;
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
