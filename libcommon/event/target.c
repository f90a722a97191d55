#include "event/target.h"

#include <errno.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "proc/cgroup.h"
#include "proc/proc.h"
#include "proc/runtimes.h"
#include "proc/topology.h"

const struct option_spec target_options[] = {
	HEADING("What to watch, if not the command"),
	OPTION('p', "pid", "PIDS", "watch these running processes, as in 12,34"),
	OPTION(OPT_TARGET_CHILDREN, "with-children", NULL, WITH_CHILDREN_HELP),
	OPTION('t', "tid", "TIDS", "watch these running threads"),
	OPTION('a', "all-cpus", NULL, "watch everything that runs, on every CPU"),
	OPTION('C', "cpu", "CPUS", "watch everything on these CPUs, as in 0,2-3"),
	OPTION('G', "cgroup", "CGROUPS", "watch the tasks in these cgroups"),
	OPTION('i', "no-inherit", NULL, "ignore threads and children that start later"),
	{ 0 },
};

bool target_take_option(void *context, int id, const char *value, struct error *error)
{
	struct target *target = context;

	target->all_cpus |= id == 'a';
	target->no_inherit |= id == 'i';
	target->with_children |= id == OPT_TARGET_CHILDREN;
	if (id == 'p')
		return idset_parse(&target->pids, value, "pid", IDSET_MAX_PID, error);
	if (id == 't')
		return idset_parse(&target->tids, value, "tid", IDSET_MAX_PID, error);
	if (id == 'C')
		return idset_parse(&target->cpus, value, "CPU", IDSET_MAX_CPU, error);
	if (id == 'G') {
		string_list names = string_list_split(value, ",");

		LIST_EACH(name, &names)
			*LIST_ADD(&target->cgroups) =
				(struct target_cgroup){ .name = *name, .fd = -1 };
		free(names.items);
		LIST_EACH(cgroup, &target->cgroups)
			if (!cgroup->name[0])
				return fail_usage(
					error, "bad cgroup '%s': a name is missing; the root is /",
					value);
	}
	return true;
}

void target_free(struct target *target)
{
	LIST_EACH(cgroup, &target->cgroups) {
		free(cgroup->name);
		free(cgroup->path);
		file_close(&cgroup->fd);
	}
	LIST_EACH(watch, &target->watched)
		file_close(&watch->fd);
	free(target->cgroups.items);
	free(target->places.items);
	free(target->watched.items);
	idset_free(&target->pids);
	idset_free(&target->tids);
	idset_free(&target->cpus);
	family_free(&target->family);
}

bool target_has_tasks(const struct target *target)
{
	return target->pids.word_count || target->tids.word_count;
}

bool target_has_cpus(const struct target *target)
{
	return target->all_cpus || target->cpus.word_count || target->cgroups.count;
}

/* The perf_event controller's own hierarchy if it has one, otherwise the unified one. */
static char *find_cgroup_mount(void)
{
	char *own = cgroup_mount("perf_event");

	return own ? own : cgroup_mount("");
}

static bool open_cgroup(struct target_cgroup *cgroup, struct error *error)
{
	char *mount = find_cgroup_mount();

	if (!mount)
		return fail(error, "cannot open cgroup %s: no hierarchy with perf_event is mounted",
			    cgroup->name);

	bool whole = file_is_within(cgroup->name, mount);

	cgroup->path = runtimes_find_cgroup(cgroup->name + (whole ? strlen(mount) : 0), error);

	char *folder = mem_format("%s%s", mount, cgroup->path ? cgroup->path : "");
	bool ok = cgroup->path && ((cgroup->fd = file_open_folder(AT_FDCWD, folder)) >= 0 ||
				   fail_errno(error, errno, "cannot open cgroup %s", folder));

	free(folder);
	free(mount);
	return ok;
}

static void watch(struct target *target, int fd)
{
	*LIST_ADD(&target->watched) = (struct pollfd){ .fd = fd, .events = POLLIN };
}

/* Counters die with their CPU. The kernel's announcements tell when to open new ones. */
static void watch_hotplug(struct target *target)
{
	struct sockaddr_nl kernel = { .nl_family = AF_NETLINK, .nl_groups = 1 };
	int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK,
			NETLINK_KOBJECT_UEVENT);

	if (fd >= 0 && bind(fd, (const struct sockaddr *)&kernel, sizeof(kernel)) != 0)
		file_close(&fd);
	watch(target, fd);
}

void target_take_arrivals(struct target *target, struct idset *cpus)
{
	char message[128];
	ssize_t length;

	if (target_has_tasks(target) || !target->watched.count)
		return;
	while ((length = recv(target->watched.items[0].fd, message, sizeof(message) - 1, 0)) >= 0) {
		const char *p = message;

		message[length] = '\0';

		int64_t cpu = scan_prefix(&p, "online@/devices/system/cpu/cpu")
				      ? scan_whole_number(p)
				      : GAP;

		if (cpu >= 0 && cpu <= IDSET_MAX_CPU)
			idset_add(cpus, (int)cpu);
	}
}

static bool resolve_cpus(struct target *target, struct error *error)
{
	struct idset present = { 0 }, online = { 0 };
	const struct idset *chosen = target->cpus.word_count ? &target->cpus : &present;
	bool ok = true;

	watch_hotplug(target);
	topology_read_cpus("/sys/devices/system/cpu/present", &present);
	topology_online_cpus(&online);
	IDSET_EACH(cpu, &target->cpus)
		if (ok && !idset_has(&online, cpu))
			ok = fail(error, "cannot measure CPU %d: it is offline or does not exist",
				  cpu);
	LIST_EACH(cgroup, &target->cgroups) {
		ok = ok && open_cgroup(cgroup, error);
		IDSET_EACH(cpu, chosen)
			*LIST_ADD(&target->places) =
				(struct place){ .tid = -1, .cpu = cpu, .cgroup_fd = cgroup->fd };
	}
	if (!target->cgroups.count)
		IDSET_EACH(cpu, chosen)
			*LIST_ADD(&target->places) =
				(struct place){ .tid = -1, .cpu = cpu, .cgroup_fd = -1 };
	idset_free(&present);
	idset_free(&online);
	return ok;
}

bool target_relist(struct target *target)
{
	struct idset everyone = { 0 }, threads = { 0 }, known = { 0 };
	bool grew = false;

	if (target->by_thread && target->all_cpus)
		proc_list_processes(&everyone);
	IDSET_EACH(pid, everyone.word_count ? &everyone : &target->pids)
		proc_list_threads(pid, &threads);
	idset_add_all(&threads, &target->tids);
	LIST_EACH(place, &target->places)
		idset_add(&known, place->tid);
	target->places.count = 0;
	IDSET_EACH(tid, &threads) {
		*LIST_ADD(&target->places) =
			(struct place){ .tid = tid, .cpu = -1, .cgroup_fd = -1 };
		grew |= !idset_has(&known, tid);
	}
	idset_free(&everyone);
	idset_free(&threads);
	idset_free(&known);
	return grew;
}

static bool resolve_tasks(struct target *target, struct error *error)
{
	if (!proc_check_ids(&target->pids, &target->tids, "measure", error))
		return false;
	IDSET_EACH(pid, &target->pids)
		watch(target, (int)syscall(SYS_pidfd_open, pid, 0));
	target_relist(target);
	return true;
}

bool target_resolve(struct target *target, struct error *error)
{
	if (target_has_tasks(target) && target_has_cpus(target))
		return fail_usage(error,
				  "cannot use -p or -t with -a, -C or -G: choose tasks or CPUs");
	if (!(target_has_cpus(target) && !target->by_thread ? resolve_cpus : resolve_tasks)(target,
											    error))
		return false;
	/* A child that ends meanwhile is no reason to fail, so they come after the check. */
	target->family.sees_new = !target->no_inherit;
	if (!family_begin(&target->family, &target->pids, target->with_children, error))
		return false;
	if (target->with_children)
		target_relist(target);
	return true;
}

bool target_has_ended(struct target *target)
{
	bool ended = target_has_tasks(target);

	/* That of a process that has ended would wake every sleep. */
	LIST_EACH(each, &target->watched)
		if (ended && each->revents)
			file_close(&each->fd);
	IDSET_EACH(pid, &target->pids)
		ended = ended && !proc_is_alive(pid, true);
	IDSET_EACH(tid, &target->tids)
		ended = ended && !proc_is_alive(tid, false);
	return ended;
}

char *target_thread_name(pid_t tid)
{
	char *path = mem_format("/proc/%d/comm", tid);
	struct buf name = { 0 };

	if (file_read_record(AT_FDCWD, path, &name) && name.length)
		name.length--;
	free(path);
	return buf_string(&name);
}
