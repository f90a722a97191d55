#include "proc/task_filter.h"

#include <stdlib.h>

#include "proc/proc.h"
#include "proc/runtimes.h"
#include "proc/topology.h"

void task_filter_free(struct task_filter *filter)
{
	idset_free(&filter->pids);
	idset_free(&filter->tids);
	idset_free(&filter->cpus);
	free(filter->cgroup);
}

static bool check_cpus(const struct idset *cpus, struct error *error)
{
	struct idset online = { 0 };
	int offline = -1;

	topology_online_cpus(&online);
	IDSET_EACH(cpu, cpus)
		if (offline < 0 && !idset_has(&online, cpu))
			offline = cpu;
	idset_free(&online);
	return offline < 0 ||
	       fail(error, "cannot watch CPU %d: it is offline or does not exist", offline);
}

static bool find_cgroup(struct task_filter *filter, struct error *error)
{
	char *path = runtimes_find_cgroup(filter->cgroup, error);

	free(filter->cgroup);
	filter->cgroup = path;
	return path;
}

bool task_filter_check(struct task_filter *filter, struct error *error)
{
	return proc_check_ids(&filter->pids, &filter->tids, "watch", error) &&
	       (!filter->cgroup || find_cgroup(filter, error)) && check_cpus(&filter->cpus, error);
}

static bool any_alive(const struct idset *ids, bool processes)
{
	IDSET_EACH(id, ids)
		if (proc_is_alive(id, processes))
			return true;
	return false;
}

bool task_filter_has_ended(const struct task_filter *filter)
{
	return task_filter_has_ids(filter) && !any_alive(&filter->pids, true) &&
	       !any_alive(&filter->tids, false);
}
