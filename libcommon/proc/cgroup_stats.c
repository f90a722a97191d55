/* The figures of every cgroup. Where the first version has a hierarchy for each controller, the
 * cgroups of one name make one row. */
#include <errno.h>
#include <unistd.h>

#include "proc/cgroup.h"
#include "proc/cgroup_io.h"

/* The first version writes "no limit" as a number near 2^63. */
#define NO_LIMIT_BYTES (INT64_C(1) << 62)

struct visit;

struct hierarchy {
	const char *mount;
	void (*read)(struct visit *visit);
	uint64_t details; /* it is read if one of these is needed; 0 for always */
};

struct visit {
	struct proc *proc;
	struct section *section;
	struct intern names; /* numbered as the rows are */
	struct stacked_devices stacked;
	const struct hierarchy *hierarchy;
	int folder;
	size_t row;
};

/* "" if it is not there. */
static const char *text_of(struct visit *visit, const char *file)
{
	const char *text = file_read_record(visit->folder, file, &visit->proc->scratch);

	return text ? text : "";
}

static int64_t number_in(struct visit *visit, const char *file)
{
	const char *text = text_of(visit, file);

	return scan_number(&text);
}

static void set(struct visit *visit, int field, int64_t value, int64_t divisor)
{
	if (value != GAP)
		section_set(visit->section, visit->row, field, value / divisor);
}

static bool has(const struct visit *visit, int field)
{
	return section_get(visit->section, visit->row, field) != GAP;
}

static bool wants(const struct visit *visit, uint64_t details)
{
	return visit->proc->request.needs.details & details;
}

int64_t cgroup_quota_millicpus(struct proc *proc, int folder, bool unified)
{
	const char *p =
		file_read_record(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", &proc->scratch);
	int64_t quota_us = p ? scan_number(&p) : GAP;

	if (quota_us <= 0 || quota_us >= INT64_MAX / 1000)
		return GAP;

	int64_t period_us =
		unified ? scan_number(&p) : file_read_number(folder, "cpu.cfs_period_us");

	return period_us > 0 ? quota_us * 1000 / period_us : GAP;
}

static void read_quota(struct visit *visit, bool unified)
{
	set(visit, CGROUP_QUOTA_MILLICPUS,
	    cgroup_quota_millicpus(visit->proc, visit->folder, unified), 1);
}

static void set_memory_limit(struct visit *visit, int64_t bytes)
{
	set(visit, CGROUP_MEMORY_LIMIT_KIB, bytes < NO_LIMIT_BYTES ? bytes : GAP, 1024);
}

static void read_pids(struct visit *visit)
{
	set(visit, CGROUP_TASKS, number_in(visit, "pids.current"), 1);
	if (has(visit, CGROUP_TASKS))
		set(visit, CGROUP_TASK_LIMIT, number_in(visit, "pids.max"), 1);
}

static void read_unified_cpu(struct visit *visit)
{
	const char *text = text_of(visit, "cpu.stat");

	set(visit, CGROUP_USAGE_US, scan_keyed_number(text, "usage_usec"), 1);
	set(visit, CGROUP_PERIODS, scan_keyed_number(text, "nr_periods"), 1);
	set(visit, CGROUP_THROTTLED_PERIODS, scan_keyed_number(text, "nr_throttled"), 1);
	set(visit, CGROUP_THROTTLED_US, scan_keyed_number(text, "throttled_usec"), 1);
	if (has(visit, CGROUP_PERIODS))
		read_quota(visit, true);
}

static int64_t sum_of_keys(const char *text, const char *const *keys)
{
	int64_t sum = GAP;

	for (; *keys; keys++) {
		int64_t value = scan_keyed_number(text, *keys);

		if (value != GAP && value < NO_LIMIT_BYTES / 4)
			sum = sum == GAP ? value : sum + value;
	}
	return sum;
}

static bool is_near_limit(const struct visit *visit)
{
	int64_t limit_kib = section_get(visit->section, visit->row, CGROUP_MEMORY_LIMIT_KIB);

	return limit_kib != GAP &&
	       section_get(visit->section, visit->row, CGROUP_MEMORY_KIB) >= limit_kib / 2;
}

/* True if the cgroup has as many MiB as it had, and so keeps its cache from then. */
static bool keep_cache(struct visit *visit)
{
	const struct section *before = &visit->proc->before->sections[SECTION_CGROUP];
	size_t old = section_find_string(before,
					 section_string(visit->section, visit->row, CGROUP_NAME));
	bool is_same = section_get(before, old, CGROUP_MEMORY_KIB) / 1024 ==
		       section_get(visit->section, visit->row, CGROUP_MEMORY_KIB) / 1024;

	if (is_same)
		section_copy_field(visit->section, visit->row, CGROUP_CACHE_KIB, before, old);
	return is_same;
}

/* The kernel has to sum this file over CPUs, so it is read only where it may matter. Shared memory
 * counts as "file", but is not on the lists of files' pages. */
static void read_memory_kinds(struct visit *visit, bool unified)
{
	static const char *const cache[][4] = {
		{ "total_active_file ", "total_inactive_file " },
		{ "active_file ", "inactive_file ", "slab_reclaimable " },
	};
	static const char *const refaults[][4] = {
		{ "total_workingset_refault_file ", "total_workingset_refault_anon " },
		{ "workingset_refault_file ", "workingset_refault_anon ", "workingset_refault " },
	};

	if (!is_near_limit(visit) && !wants(visit, DETAIL_CGROUP_CACHE) &&
	    (!wants(visit, DETAIL_CGROUP_CACHE_MOVES) || keep_cache(visit)))
		return;

	const char *text = file_read(visit->folder, "memory.stat", &visit->proc->scratch);

	if (!text)
		return;

	int64_t bytes = sum_of_keys(text, cache[unified]);

	set(visit, CGROUP_CACHE_KIB, bytes == GAP ? scan_keyed_number(text, "file ") : bytes, 1024);
	set(visit, CGROUP_REFAULTS, sum_of_keys(text, refaults[unified]), 1);
}

static void read_unified_memory(struct visit *visit)
{
	set(visit, CGROUP_MEMORY_KIB, number_in(visit, "memory.current"), 1024);
	if (!has(visit, CGROUP_MEMORY_KIB))
		return;

	/* At the first it is killed, and at the second held back. */
	int64_t most = number_in(visit, "memory.max"), high = number_in(visit, "memory.high");

	set_memory_limit(visit, high != GAP && (most == GAP || high < most) ? high : most);

	const char *events = text_of(visit, "memory.events");

	set(visit, CGROUP_OOM_KILLS, scan_keyed_number(events, "oom_kill "), 1);
	set(visit, CGROUP_LIMIT_OOMS, scan_keyed_number(events, "oom "), 1);
	read_memory_kinds(visit, true);
}

/* False if there is no such file. */
static bool read_io(struct visit *visit, const char *file, bool unified)
{
	const char *text = file_read(visit->folder, file, &visit->proc->scratch);

	if (!text)
		return false;

	struct cgroup_io io = cgroup_io_parse(visit->proc, &visit->stacked, text, unified);

	set(visit, CGROUP_READ_BYTES, io.read_bytes, 1);
	set(visit, CGROUP_WRITE_BYTES, io.write_bytes, 1);
	return true;
}

static int64_t stalled_us(struct visit *visit, const char *file)
{
	return pressure_total_us(scan_find_key(text_of(visit, file), "some"));
}

static void read_pressures(struct visit *visit)
{
	set(visit, CGROUP_CPU_STALL_US, stalled_us(visit, "cpu.pressure"), 1);
	if (!has(visit, CGROUP_CPU_STALL_US))
		return;
	set(visit, CGROUP_MEMORY_STALL_US, stalled_us(visit, "memory.pressure"), 1);
	set(visit, CGROUP_IO_STALL_US, stalled_us(visit, "io.pressure"), 1);
}

/* Beside hierarchies of the first version, it has no controllers. */
static void read_bare_unified(struct visit *visit)
{
	if (wants(visit, DETAIL_CGROUP_CPU))
		read_unified_cpu(visit);
	if (wants(visit, DETAIL_CGROUP_PRESSURE))
		read_pressures(visit);
}

static void read_unified(struct visit *visit)
{
	read_bare_unified(visit);
	if (wants(visit, DETAIL_CGROUP_MEMORY))
		read_unified_memory(visit);
	if (wants(visit, DETAIL_CGROUP_IO))
		read_io(visit, "io.stat", true);
	if (wants(visit, DETAIL_CGROUP_TASKS))
		read_pids(visit);
}

static void read_cpu(struct visit *visit)
{
	const char *text = text_of(visit, "cpu.stat");

	set(visit, CGROUP_PERIODS, scan_keyed_number(text, "nr_periods"), 1);
	set(visit, CGROUP_THROTTLED_PERIODS, scan_keyed_number(text, "nr_throttled"), 1);
	set(visit, CGROUP_THROTTLED_US, scan_keyed_number(text, "throttled_time"), 1000);
	read_quota(visit, false);
}

static void read_cpuacct(struct visit *visit)
{
	set(visit, CGROUP_USAGE_US, number_in(visit, "cpuacct.usage"), 1000);
}

static void read_memory_controller(struct visit *visit)
{
	set(visit, CGROUP_MEMORY_KIB, number_in(visit, "memory.usage_in_bytes"), 1024);
	set_memory_limit(visit, number_in(visit, "memory.limit_in_bytes"));
	set(visit, CGROUP_OOM_KILLS,
	    scan_keyed_number(text_of(visit, "memory.oom_control"), "oom_kill "), 1);
	read_memory_kinds(visit, false);
}

static void read_blkio(struct visit *visit)
{
	if (!read_io(visit, "blkio.throttle.io_service_bytes_recursive", false))
		read_io(visit, "blkio.throttle.io_service_bytes", false);
}

static void visit_cgroup(void *context, int folder, const char *name, uint64_t inode)
{
	struct visit *visit = context;

	visit->folder = folder;
	visit->row = intern_string(&visit->names, name);
	if (visit->row == visit->section->rows) {
		section_set_string(visit->section, section_add_row(visit->section), CGROUP_NAME,
				   name);
		/* A copied tree has inodes of its own. */
		if (!visit->proc->request.recorded)
			set(visit, CGROUP_ID, (int64_t)(inode & INT64_MAX), 1);
	}
	visit->hierarchy->read(visit);
}

static bool walk(struct visit *visit, const struct hierarchy *hierarchy)
{
	visit->hierarchy = hierarchy;
	return (!hierarchy->details || wants(visit, hierarchy->details)) &&
	       cgroup_walk(visit->proc->root, hierarchy->mount, visit_cgroup, visit);
}

bool read_cgroups(struct proc *proc, struct section *section)
{
	static const struct hierarchy unified = { .mount = "sys/fs/cgroup", .read = read_unified };
	/* Each has a second place, for a copy of the tree that lacks the links. */
	static const struct hierarchy several[][2] = {
		{ { .mount = "sys/fs/cgroup/unified", .read = read_bare_unified } },
		{ { .mount = "sys/fs/cgroup/cpu", .read = read_cpu },
		  { .mount = "sys/fs/cgroup/cpu,cpuacct", .read = read_cpu } },
		{ { "sys/fs/cgroup/cpuacct", read_cpuacct, DETAIL_CGROUP_CPU },
		  { "sys/fs/cgroup/cpu,cpuacct", read_cpuacct, DETAIL_CGROUP_CPU } },
		{ { "sys/fs/cgroup/memory", read_memory_controller, DETAIL_CGROUP_MEMORY } },
		{ { "sys/fs/cgroup/blkio", read_blkio, DETAIL_CGROUP_IO } },
		{ { "sys/fs/cgroup/pids", read_pids, DETAIL_CGROUP_TASKS } },
	};
	struct visit visit = { .proc = proc, .section = section };

	if (faccessat(proc->root, "sys/fs/cgroup/cgroup.controllers", F_OK, 0) == 0 ||
	    (!proc->live && faccessat(proc->root, "sys/fs/cgroup/cpu.stat", F_OK, 0) == 0))
		walk(&visit, &unified);
	else
		for (size_t i = 0; i < ARRAY_LEN(several); i++)
			if (!walk(&visit, &several[i][0]) && several[i][1].mount)
				walk(&visit, &several[i][1]);
	intern_free(&visit.names);
	intern_free(&visit.stacked.numbers);
	proc->last_path = "sys/fs/cgroup";
	proc->last_errno = section->rows ? 0 : ENOENT;
	return section->rows > 0;
}
