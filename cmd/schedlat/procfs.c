/* The back end that needs no privilege: each thread's schedstat, read often enough that little of
 * those that end is missed. */
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "collect/procfs.h"
#include "schedlat.h"
#include "snapshot/delta.h"

#define BEAT_NS (100 * NS_PER_MS)
#define WHOLE_MACHINE_BEAT_NS (500 * NS_PER_MS)

struct procfs {
	struct procfs_collector reader;
	struct collector collector; /* follows the reader, and adds up what changed */
	struct schedlat *self;
	struct idset pids; /* to read; or, of a command, those in its tree */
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

	if (self->filter.family)
		return idset_has(&procfs->pids, owner->pid);
	return task_filter_passes_ids(&self->filter, owner->pid, owner->tid) &&
	       task_filter_passes_cpu(&self->filter, owner->cpu) &&
	       (!self->filter.cgroup || file_is_within(owner->cgroup, self->filter.cgroup));
}

static void add_thread(struct procfs *procfs, size_t row)
{
	const struct section *threads = &procfs->delta.sections[SECTION_THREAD];
	int64_t pid = section_get(threads, row, TASK_PID);
	bool own = procfs->self->by == BY_THREAD;
	const struct section *named = own ? threads : &procfs->delta.sections[SECTION_PROCESS];
	size_t named_row = own ? row : section_find(named, pid);
	struct owner owner = { .pid = pid,
			       .tid = section_get(threads, row, TASK_TID),
			       .start = section_get(named, named_row, TASK_START),
			       .cpu = section_get(threads, row, TASK_CPU),
			       .name = section_string(named, named_row, TASK_NAME),
			       .cgroup = section_string(threads, row, TASK_CGROUP) };
	struct figures figures = {
		.run_ns = section_get(threads, row, TASK_RUN_NS),
		.switches = section_get(threads, row, TASK_TIMESLICES),
		.wait_ns = section_get(threads, row, TASK_WAIT_NS),
		.ended_ns = section_get(threads, row, TASK_WAIT_NS),
	};

	if (owner.name && figures.run_ns != GAP && figures.switches != GAP &&
	    figures.wait_ns != GAP && is_watched(procfs, &owner))
		groups_add(&procfs->self->groups, &owner, &figures);
}

static bool has_schedstat(const struct section *threads, struct error *error)
{
	for (size_t row = 0; row < threads->rows; row++)
		if (section_get(threads, row, TASK_RUN_NS) > 0)
			return true;
	return !threads->rows ||
	       fail(error, "cannot read waits: this kernel keeps no /proc/PID/schedstat");
}

static bool fill(void *state, const struct sample_in_hand *sample, struct error *error)
{
	struct procfs *procfs = state;
	struct aggregation *sums = &procfs->self->groups.sums;
	const struct section *threads = &sample->now->sections[SECTION_THREAD];

	if (!sample->before)
		return has_schedstat(threads, error);
	if (procfs->self->filter.family)
		find_descendants(procfs, &sample->now->sections[SECTION_PROCESS]);
	/* Living threads come again at each reading, so there has to be room for them all. */
	sums->limit = MAX(sums->limit, threads->rows);
	delta_between(&procfs->delta, sample->before, sample->now);
	for (size_t row = 0; row < procfs->delta.sections[SECTION_THREAD].rows; row++)
		add_thread(procfs, row);
	return true;
}

static void stop(void *state)
{
	struct procfs *procfs = state;

	delta_free(&procfs->delta);
	idset_free(&procfs->pids);
}

static void choose_tasks(struct procfs *procfs, const struct task_filter *filter)
{
	proc_list_owners(&filter->pids, &filter->tids, &procfs->pids);
	procfs->reader.request.pids = procfs->pids.word_count ? &procfs->pids : NULL;
	if (filter->family) {
		idset_add(&procfs->pids, filter->family);
		prctl(PR_SET_CHILD_SUBREAPER, 1);
	}
}

static int64_t add(struct schedlat *self, struct sampler *sampler, struct error *error)
{
	if (!proc_has_our_ids()) {
		fail(error, "cannot read waits: /proc is not that of this PID namespace");
		fail_remedy(error, "mount one, as unshare --mount-proc does");
		return 0;
	}

	struct procfs *procfs = self->backend_state = mem_alloc(1, sizeof(*procfs));
	bool cgroups = self->filter.cgroup || self->by == BY_CGROUP;

	procfs->self = self;
	procfs->collector = (struct collector){ .self = procfs, .fill = fill, .stop = stop };
	procfs->reader.request = (struct proc_request){
		.needs = { .sections = NEED(SECTION_THREAD),
			   .details = DETAIL_TASK_WAIT | DETAIL_TASK_TIMESLICES |
				      (cgroups ? DETAIL_TASK_CGROUP : 0) },
		.essential = NEED(SECTION_PROCESS),
	};
	choose_tasks(procfs, &self->filter);
	delta_init(&procfs->delta);
	if (self->filter.cpus.word_count || self->by == BY_CPU)
		notice("without BPF, a thread's waits go to the CPU that it was last seen on");
	if (!sampler_add(sampler, procfs_collector(&procfs->reader), error) ||
	    !sampler_add(sampler, &procfs->collector, error))
		return 0;
	return procfs->pids.word_count ? BEAT_NS : WHOLE_MACHINE_BEAT_NS;
}

const struct backend proc_backend = { .name = "proc", .add = add };
