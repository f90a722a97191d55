/* Between our terms and the kernel's: namespaces, clocks, cgroups' ids, and the filter. */
#include <bpf/bpf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"
#include "bpf/internal.h"

#define CHOSEN_TASKS "chosen_tasks"

bool scope_find_pid_namespace(uint32_t *inode, struct error *error)
{
	struct stat space;

	if (stat("/proc/self/ns/pid", &space) != 0)
		return fail_errno(error, errno, "cannot use BPF: /proc/self/ns/pid");
	*inode = (uint32_t)space.st_ino;
	return true;
}

static struct probe_scope scope_of(const struct task_filter *filter, uint32_t pid_namespace)
{
	struct probe_scope scope = {
		.unified_cgroup = filter->cgroup ? cgroup_id("", filter->cgroup) : 0,
		.legacy_cgroup = filter->cgroup ? cgroup_id("cpu", filter->cgroup) : 0,
		.pid_namespace = pid_namespace,
		.some_tasks = filter->family || task_filter_has_ids(filter),
		.some_cpus = filter->cpus.word_count > 0,
		.follows_forks = task_filter_follows_forks(filter),
		.has_legacy_cgroups = cgroup_id("cpu", "/") > 0,
	};

	IDSET_EACH(cpu, &filter->cpus)
		if (cpu < PROBE_MAX_CPUS)
			scope.cpus[cpu / 64] |= 1ULL << cpu % 64;
	return scope;
}

bool scope_prepare(struct bpf_object *object, const struct task_filter *filter,
		   uint32_t pid_namespace)
{
	struct probe_scope scope = scope_of(filter, pid_namespace);
	struct bpf_map *constants = bpf_object__find_map_by_name(object, PROBE_SCOPE_SECTION);
	struct bpf_map *chosen = bpf_object__find_map_by_name(object, CHOSEN_TASKS);
	size_t ids = idset_count(&filter->pids) + idset_count(&filter->tids) + 1;

	return constants && bpf_map__set_initial_value(constants, &scope, sizeof(scope)) == 0 &&
	       (!chosen || bpf_map__set_max_entries(chosen, (__u32)ids) == 0);
}

static bool choose(int map, __u32 id)
{
	return bpf_map_update_elem(map, &id, &(__u8){ 1 }, BPF_ANY) == 0;
}

bool scope_choose_tasks(const struct bpf_object *object, const struct task_filter *filter)
{
	int map = bpf_object__find_map_fd_by_name(object, CHOSEN_TASKS);
	bool ok = !filter->family || choose(map, (__u32)filter->family);

	IDSET_EACH(pid, &filter->pids)
		ok = ok && choose(map, (__u32)pid);
	IDSET_EACH(tid, &filter->tids)
		ok = ok && choose(map, (__u32)tid | PROBE_CHOSEN_THREAD);
	return ok;
}

int64_t scope_time_namespace_offset_ns(void)
{
	struct buf text = { 0 };
	const char *offsets = file_read(AT_FDCWD, "/proc/self/timens_offsets", &text);
	const char *p = scan_find_key(offsets ? offsets : "", "monotonic");
	int64_t seconds = scan_signed(&p), ns = scan_signed(&p);

	buf_free(&text);
	return ns == GAP ? 0 : seconds * NS_PER_S + ns;
}

int64_t probe_now_ns(const struct probe *probe)
{
	return clock_monotonic_ns() - probe->namespace_offset_ns;
}

int64_t probe_wall_offset_ns(const struct probe *probe)
{
	return clock_now_ns(CLOCK_REALTIME) - probe_now_ns(probe);
}

const char *probe_cgroup_name(struct probe *probe, uint64_t id)
{
	uint64_t number = id & ~PROBE_LEGACY_CGROUP;

	if (!id)
		return NULL;

	const char *name = id == number ? cgroup_names_find(&probe->unified_names, "", number)
					: cgroup_names_find(&probe->legacy_names, "cpu", number);

	if (name)
		return name;
	snprintf(probe->gone_cgroup, sizeof(probe->gone_cgroup), "(gone, id %" PRIu64 ")", number);
	return probe->gone_cgroup;
}
