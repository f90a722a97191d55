/* Which of this machine's tasks a tool watches. All zero is every task. */
#pragma once

#include <sys/types.h>

#include "base/idset.h"

struct task_filter {
	struct idset pids, tids; /* a thread in either is chosen */
	struct idset cpus;
	char *cgroup; /* its path within the hierarchy; those below it count too */
	pid_t family; /* a process that has started nothing yet, with all that it will; or 0 */
	bool with_children; /* what the chosen tasks start is chosen too */
};

void task_filter_free(struct task_filter *filter);

static inline bool task_filter_has_ids(const struct task_filter *filter)
{
	return filter->pids.word_count || filter->tids.word_count;
}

static inline bool task_filter_follows_forks(const struct task_filter *filter)
{
	return filter->family || filter->with_children;
}

static inline bool task_filter_is_empty(const struct task_filter *filter)
{
	return !task_filter_has_ids(filter) && !filter->cpus.word_count && !filter->cgroup &&
	       !filter->family;
}

static inline bool task_filter_passes_ids(const struct task_filter *filter, int64_t pid,
					  int64_t tid)
{
	return !task_filter_has_ids(filter) || idset_has(&filter->pids, pid) ||
	       idset_has(&filter->tids, tid);
}

static inline bool task_filter_passes_cpu(const struct task_filter *filter, int64_t cpu)
{
	return !filter->cpus.word_count || idset_has(&filter->cpus, cpu);
}

/* Fails if it names a task, a cgroup or a CPU that is not there. A cgroup's short name becomes its
 * path. */
bool task_filter_check(struct task_filter *filter, struct error *error);
/* Whether it names tasks, and they have all ended. */
bool task_filter_has_ended(const struct task_filter *filter);
