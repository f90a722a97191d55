/* /proc and /sys, of this machine or under another root, read into snapshots. What cannot be read
 * is a gap or a section that is not collected. */
#pragma once

#include "base/idset.h"
#include "snapshot/snapshot.h"

/* The parent of the kernel's threads. */
#define KTHREADD_PID 2

struct proc_request {
	struct needs needs;
	uint64_t essential;	  /* the sections without which sampling fails */
	const struct idset *pids; /* NULL for all; borrowed */
	/* Tasks will be shown only for intervals in which they were active. The rows of others may
	 * then lack their labels, and are not fit to be stored. */
	bool active_only;
	int64_t network_pid; /* whose network namespace is read; 0 for ours */
	bool alone; /* a run may have no other sample, so each tells what it can of the time before
		     */
	bool recorded; /* take the time from the tree, not from our clocks */
};

struct proc;

struct proc *proc_new(const struct proc_request *request);
void proc_free(struct proc *proc);

/* `root` is NULL for this machine. `before` is the snapshot that the last call filled, or NULL:
 * what cannot have changed since is copied from it and not read. */
bool proc_sample(struct proc *proc, const char *root, const struct snapshot *before,
		 struct snapshot *snapshot, struct error *error);

/* The process that a task belongs to, or GAP if there is no such task. */
int64_t proc_process_of(const char *root, int64_t tid);
/* Whether /proc is mounted for our own PID namespace. */
bool proc_has_our_ids(void);
/* Whether a thread of this machine, or any thread of a process, has yet to end. */
bool proc_is_alive(int64_t id, bool process);
/* The folder in /proc of one of this machine's processes, or -1. */
int proc_open_process(int64_t pid);
/* The name of the process that has that folder, which the caller holds; or NULL. */
struct text *proc_process_name(int dir);
/* Adds this machine's processes to the set. */
void proc_list_processes(struct idset *pids);
/* Adds those that are in that cgroup or below it. */
void proc_list_members(const char *cgroup, struct idset *pids);
/* Adds the threads of one. */
void proc_list_threads(int pid, struct idset *tids);
/* Fails unless each is a process, or a thread, of this machine. The message says "cannot VERB". */
bool proc_check_ids(const struct idset *pids, const struct idset *tids, const char *verb,
		    struct error *error);
/* Adds those processes, and the process of each of those threads. A thread that has gone stands for
 * itself. */
void proc_list_owners(const struct idset *pids, const struct idset *tids, struct idset *owners);
