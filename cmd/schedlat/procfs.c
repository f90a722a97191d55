/* The back end that needs no privilege: each thread's schedstat, read often enough that little of
 * those that end is missed. */
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "proc/proc.h"
#include "schedlat.h"
#include "snapshot/delta.h"

/* Of the calls between reports, every so many scan a whole machine. */
#define WHOLE_MACHINE_EVERY 5

struct procfs {
	struct schedlat *self;
	struct proc *proc;
	struct idset pids; /* to read; or, of a command, those in its tree */
	struct snapshot snapshots[2];
	size_t taken, calls;
	struct delta delta;
};

/* A parent's pid may be above its child's, so one pass may not find them all. Orphans come to
 * us. */
static void find_descendants(struct procfs *procfs, const struct section *processes)
{
	struct idset tree = { 0 };
	pid_t us = getpid();

	for (bool grew = true; grew;) {
		grew = false;
		for (size_t row = 0; row < processes->rows; row++) {
			int64_t pid = section_get(processes, row, TASK_PID),
				parent = section_get(processes, row, TASK_PARENT);

			if (parent == us && pid != procfs->self->workload.pid &&
			    section_get(processes, row, TASK_STATE) == 'Z')
				waitpid((pid_t)pid, NULL, WNOHANG);
			if (!idset_has(&tree, pid) &&
			    (parent == us || idset_has(&procfs->pids, pid) ||
			     idset_has(&tree, parent))) {
				idset_add(&tree, (int)pid);
				grew = true;
			}
		}
	}
	idset_free(&procfs->pids);
	procfs->pids = tree;
}

static bool is_watched(const struct procfs *procfs, const struct owner *owner)
{
	const struct schedlat *self = procfs->self;

	if (self->follows_command)
		return idset_has(&procfs->pids, owner->pid);
	return (!procfs->pids.word_count || idset_has(&self->pids, owner->pid) ||
		idset_has(&self->tids, owner->tid)) &&
	       (!self->cpus.word_count || idset_has(&self->cpus, owner->cpu)) &&
	       (!self->cgroup || file_is_within(owner->cgroup, self->cgroup));
}

static void add_thread(struct procfs *procfs, size_t row)
{
	const struct section *threads = &procfs->delta.sections[SECTION_THREAD];
	int64_t pid = section_get(threads, row, TASK_PID);
	bool own = procfs->self->tally.by == BY_THREAD;
	const struct section *named = own ? threads : &procfs->delta.sections[SECTION_PROCESS];
	size_t named_row = own ? row : section_find(named, pid);
	struct owner owner = { pid,
			       section_get(threads, row, TASK_TID),
			       section_get(named, named_row, TASK_START),
			       section_get(threads, row, TASK_CPU),
			       section_string(named, named_row, TASK_NAME),
			       section_string(threads, row, TASK_CGROUP) };
	double wait_ns = delta_value(threads, row, TASK_WAIT_NS);
	struct figures figures = { delta_value(threads, row, TASK_RUN_NS),
				   delta_value(threads, row, TASK_TIMESLICES), wait_ns, wait_ns };

	if (owner.name && !isnan(figures.run_ns + figures.switches + wait_ns) &&
	    is_watched(procfs, &owner))
		tally_add(&procfs->self->tally, &owner, &figures);
}

static bool collect(void *state, bool for_report, struct error *error)
{
	struct procfs *procfs = state;

	if (!for_report && !procfs->pids.word_count && ++procfs->calls % WHOLE_MACHINE_EVERY)
		return true;

	const struct snapshot *before =
		procfs->taken ? &procfs->snapshots[procfs->taken % 2] : NULL;
	struct snapshot *now = &procfs->snapshots[++procfs->taken % 2];

	if (!proc_sample(procfs->proc, NULL, before, now, error))
		return false;
	if (!before)
		return true;
	if (procfs->self->follows_command)
		find_descendants(procfs, &now->sections[SECTION_PROCESS]);
	/* Living threads come again at each reading, so there has to be room for them all. */
	procfs->self->tally.limit =
		MAX(procfs->self->tally.limit, now->sections[SECTION_THREAD].rows);
	delta_between(&procfs->delta, before, now);
	for (size_t row = 0; row < procfs->delta.sections[SECTION_THREAD].rows; row++)
		add_thread(procfs, row);
	return true;
}

static void stop(void *state)
{
	struct procfs *procfs = state;

	delta_free(&procfs->delta);
	snapshot_free(&procfs->snapshots[0]);
	snapshot_free(&procfs->snapshots[1]);
	proc_free(procfs->proc);
	idset_free(&procfs->pids);
	free(procfs);
}

static bool has_schedstat(const struct section *threads, struct error *error)
{
	for (size_t row = 0; row < threads->rows; row++)
		if (section_get(threads, row, TASK_RUN_NS) > 0)
			return true;
	return !threads->rows ||
	       fail(error, "cannot read waits: this kernel keeps no /proc/PID/schedstat");
}

static void *start(struct schedlat *self, struct error *error)
{
	if (!proc_has_our_ids()) {
		fail(error, "cannot read waits: /proc is not that of this PID namespace");
		fail_remedy(error, "mount one, as unshare --mount-proc does");
		return NULL;
	}

	struct procfs *procfs = mem_alloc(1, sizeof(*procfs));
	struct proc_request request = { { NEED(SECTION_THREAD),
					  DETAIL_TASK_WAIT | DETAIL_TASK_TIMESLICES },
					NEED(SECTION_PROCESS) };

	procfs->self = self;
	IDSET_EACH(pid, &self->pids)
		idset_add(&procfs->pids, pid);
	IDSET_EACH(tid, &self->tids) {
		int64_t pid = proc_process_of(NULL, tid);

		idset_add(&procfs->pids, pid == GAP ? tid : (int)pid);
	}
	request.pids = procfs->pids.word_count ? &procfs->pids : NULL;
	if (self->follows_command) {
		idset_add(&procfs->pids, self->workload.pid);
		prctl(PR_SET_CHILD_SUBREAPER, 1);
	}
	if (self->cgroup || self->tally.by == BY_CGROUP)
		request.needs.details |= DETAIL_TASK_CGROUP;
	if (self->cpus.word_count || self->tally.by == BY_CPU)
		notice("without BPF, a thread's waits go to the CPU that it was last seen on");
	procfs->proc = proc_new(&request);
	snapshot_init(&procfs->snapshots[0]);
	snapshot_init(&procfs->snapshots[1]);
	delta_init(&procfs->delta);
	if (collect(procfs, true, error) &&
	    has_schedstat(&procfs->snapshots[1].sections[SECTION_THREAD], error))
		return procfs;
	stop(procfs);
	return NULL;
}

const struct backend proc_backend = { "proc", false, start, collect, stop };
