/* How much CPU the observer may use: its affinity, which a cpuset narrows, and the tightest quota
 * among its cgroup and those above. */
#include <unistd.h>

#include "proc/reader.h"
#include "proc/task_cgroup.h"

static const char *read_in(struct proc *proc, const char *folder, const char *file)
{
	return file_text(proc->root, &proc->scratch, "%s/%s", folder, file);
}

static void lower_to(struct section *section, int field, int64_t limit)
{
	int64_t known = section_get(section, 0, field);

	if (limit > 0 && (known == GAP || limit < known))
		section_set(section, 0, field, limit);
}

static void limit_cpus(struct proc *proc, struct section *section, const char *list)
{
	struct idset allowed = { 0 };
	int64_t online = 0;

	if (idset_scan(&allowed, list, IDSET_MAX_CPU))
		IDSET_EACH(cpu, &allowed)
			online += section_find(&proc->now->sections[SECTION_CPU], cpu) != NO_ROW;
	lower_to(section, CAPACITY_ALLOWED_CPUS, online);
	if (online && online == section_get(section, 0, CAPACITY_ALLOWED_CPUS))
		section_set_substring(section, 0, CAPACITY_CPU_LIST, list, strcspn(list, "\n"));
	idset_free(&allowed);
}

static void limit_by_cgroup(struct proc *proc, struct section *section, const char *folder)
{
	int fd = openat(proc->root, folder, O_PATH | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return;

	int64_t quota = cgroup_quota_millicpus(proc, fd, true);

	lower_to(section, CAPACITY_QUOTA_MILLICPUS,
		 quota == GAP ? cgroup_quota_millicpus(proc, fd, false) : quota);
	file_close(&fd);
	limit_cpus(proc, section, read_in(proc, folder, "cpuset.cpus.effective"));
}

/* A container may have its own cgroup mounted as the root, while the path still names the host's.
 * The folders that are then missing are passed over on the way up. */
static void limit_by_ancestors(struct proc *proc, struct section *section, const char *mount,
			       const char *path)
{
	size_t length = strcspn(path, "\n");
	char *folder = mem_format("%s%.*s", mount, length > 1 ? (int)length : 0, path);

	for (char *slash = folder; slash; slash = strrchr(folder + strlen(mount), '/')) {
		if (slash != folder)
			*slash = '\0';
		limit_by_cgroup(proc, section, folder);
	}
	free(folder);
}

static bool still_holds(const struct proc *proc)
{
	const struct snapshot *before = proc->before;

	return proc->live && !proc->refreshing &&
	       before->sections[SECTION_CPU].rows == proc->now->sections[SECTION_CPU].rows;
}

bool read_capacity(struct proc *proc, struct section *section)
{
	if (still_holds(proc)) {
		section_copy(section, &proc->before->sections[SECTION_CAPACITY]);
		return true;
	}

	section_add_row(section);
	limit_cpus(proc, section,
		   scan_find_key(read_in(proc, "proc/self", "status"), "Cpus_allowed_list:"));

	char *cgroups = mem_string(read_in(proc, "proc/self", "cgroup"));
	const char *legacy = cgroup_path_of(cgroups, "cpu"), *unified = cgroup_path_of(cgroups, "");

	const char *own = legacy ? legacy : unified;

	if (own)
		section_set_substring(section, 0, CAPACITY_CGROUP, own, strcspn(own, "\n"));
	if (legacy) {
		bool alone = faccessat(proc->root, "sys/fs/cgroup/cpu", F_OK, 0) == 0;

		limit_by_ancestors(proc, section,
				   alone ? "sys/fs/cgroup/cpu" : "sys/fs/cgroup/cpu,cpuacct",
				   legacy);
	} else {
		limit_by_ancestors(proc, section, "sys/fs/cgroup", unified ? unified : "");
	}
	free(cgroups);
	return true;
}
