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

static bool check_process(int pid, struct error *error)
{
	int64_t owner = proc_process_of(NULL, pid);

	if (owner == GAP)
		return fail(error, "cannot watch process %d: there is no such process", pid);
	if (owner == pid)
		return true;
	fail(error, "cannot watch process %d: that is a thread of process %d", pid, (int)owner);
	return fail_remedy(error, "use -t %d", pid);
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
	IDSET_EACH(pid, &filter->pids)
		if (!check_process(pid, error))
			return false;
	IDSET_EACH(tid, &filter->tids)
		if (proc_process_of(NULL, tid) == GAP)
			return fail(error, "cannot watch thread %d: there is no such thread", tid);
	return (!filter->cgroup || find_cgroup(filter, error)) && check_cpus(&filter->cpus, error);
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
