#include "loader.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/capability.h"
#include "proc/cgroup.h"

#define LONG_WAITS_BYTES (1 << 20)

/* The build says in which folder the assembler finds it. */
__asm__(".section .rodata\n.balign 8\nprobe_start:\n.incbin \"probe.o\"\nprobe_end:\n.previous");
extern const char probe_start[] __attribute__((visibility("hidden")));
extern const char probe_end[] __attribute__((visibility("hidden")));

PRINTF_LIKE(2, 0)
static int print_message(enum libbpf_print_level level, const char *format, va_list args)
{
	return level == LIBBPF_DEBUG ? 0 : vfprintf(stderr, format, args);
}

static bool configure(struct probe_config *config, const struct schedlat *self, struct error *error)
{
	enum grouping by = self->tally.by;
	struct stat space;

	if (stat("/proc/self/ns/pid", &space) != 0)
		return fail_errno(error, errno, "cannot use BPF: /proc/self/ns/pid");
	*config = (struct probe_config){
		.slower_ns = (__u64)self->slower_ns,
		.unified_cgroup = self->cgroup ? cgroup_id("", self->cgroup) : 0,
		.legacy_cgroup = self->cgroup ? cgroup_id("cpu", self->cgroup) : 0,
		.pid_namespace = (__u32)space.st_ino,
		.slot_count =
			(__u32)(by == BY_CPU ? libbpf_num_possible_cpus() : self->max_threads),
		.some_tasks =
			self->follows_command || self->pids.word_count || self->tids.word_count,
		.some_cpus = self->cpus.word_count > 0,
		.by_cpu = by == BY_CPU,
		.by_cgroup = by == BY_CGROUP,
		.by_process = by == BY_PROCESS || by == BY_COMMAND,
		.follow_forks = self->follows_command,
		.has_legacy_cgroups = cgroup_id("cpu", "/") > 0,
	};
	IDSET_EACH(cpu, &self->cpus)
		if (cpu < PROBE_MAX_CPUS)
			config->cpus[cpu / 64] |= 1ULL << cpu % 64;
	return true;
}

static struct bpf_map *map_of(const struct probe *probe, const char *name)
{
	return bpf_object__find_map_by_name(probe->object, name);
}

static bool resize(const struct probe *probe, const char *name, size_t entries)
{
	return bpf_map__set_max_entries(map_of(probe, name), (__u32)entries) == 0;
}

static bool load(struct probe *probe, const struct probe_config *config,
		 const struct schedlat *self)
{
	probe->slot_count = config->slot_count;
	probe->object = bpf_object__open_mem(probe_start,
					     (uintptr_t)probe_end - (uintptr_t)probe_start, NULL);
	return probe->object &&
	       bpf_map__set_initial_value(map_of(probe, ".rodata"), config, sizeof(*config)) == 0 &&
	       resize(probe, "seats", 1 << PROBE_SEAT_BITS) &&
	       resize(probe, "standing", (size_t)self->max_threads) &&
	       resize(probe, "slots", probe->slot_count) &&
	       resize(probe, "turns", (size_t)libbpf_num_possible_cpus()) &&
	       resize(probe, "free_slots", probe->slot_count) &&
	       resize(probe, "chosen", idset_count(&self->pids) + idset_count(&self->tids) + 1) &&
	       resize(probe, "long_waits",
		      self->slower_ns ? LONG_WAITS_BYTES : (size_t)getpagesize()) &&
	       bpf_program__set_autoload(bpf_object__find_program_by_name(probe->object, "on_fork"),
					 self->follows_command) == 0 &&
	       bpf_object__load(probe->object) == 0;
}

static bool choose(const struct probe *probe, __u32 id)
{
	return bpf_map_update_elem(bpf_map__fd(map_of(probe, "chosen")), &id, &(__u8){ 1 },
				   BPF_ANY) == 0;
}

static bool choose_tasks(const struct probe *probe, const struct schedlat *self)
{
	bool ok = !self->follows_command || choose(probe, (__u32)self->workload.pid);

	IDSET_EACH(pid, &self->pids)
		ok = ok && choose(probe, (__u32)pid);
	IDSET_EACH(tid, &self->tids)
		ok = ok && choose(probe, (__u32)tid | PROBE_CHOSEN_THREAD);
	return ok;
}

static void *share(const struct probe *probe, const char *name, size_t bytes)
{
	void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED,
			    bpf_map__fd(map_of(probe, name)), 0);

	return memory == MAP_FAILED ? NULL : memory;
}

static struct bpf_link *attach(const struct probe *probe, const char *name)
{
	return bpf_program__attach(bpf_object__find_program_by_name(probe->object, name));
}

static bool connect_to(struct probe *probe, const struct schedlat *self)
{
	probe->free_slots = bpf_map__fd(map_of(probe, "free_slots"));
	probe->long_waits = bpf_map__fd(map_of(probe, "long_waits"));
	return (probe->slots = share(probe, "slots", probe->slot_count * sizeof(*probe->slots))) &&
	       (probe->counts = share(probe, "counts", sizeof(*probe->counts))) &&
	       (probe->survey = attach(probe, "on_survey")) &&
	       (!self->follows_command || (probe->forks = attach(probe, "on_fork"))) &&
	       (probe->switches = attach(probe, "on_switch"));
}

static bool explain(int cause, struct error *error)
{
	if (access("/sys/kernel/btf/vmlinux", R_OK) != 0)
		return fail(
			error,
			"cannot use BPF: the kernel does not describe its types in /sys/kernel/btf/vmlinux");
	if (cause == EPERM || cause == ENOSYS)
		return fail(error,
			    "cannot use BPF: seccomp, lockdown or a security module forbids it");
	fail_errno(error, cause, "cannot use BPF");
	if (cause == ENOMEM || cause == E2BIG)
		return fail_remedy(error, "lower --max-threads");
	return fail_remedy(
		error,
		"it takes Linux 5.14 with SCHED_INFO and FAIR_GROUP_SCHED; -v shows what the kernel said");
}

static bool load_with_privilege(struct probe *probe, const struct schedlat *self,
				struct error *error)
{
	struct probe_config config;

	if (!capability_held(CAP_SYS_ADMIN) &&
	    !(capability_held(CAP_BPF) && capability_held(CAP_PERFMON))) {
		fail(error, "cannot use BPF: it takes CAP_BPF and CAP_PERFMON");
		return fail_remedy(error, "run as root, outside any user namespace");
	}
	libbpf_set_print(self->verbose ? print_message : NULL);
	return configure(&config, self, error) &&
	       ((load(probe, &config, self) && choose_tasks(probe, self) &&
		 connect_to(probe, self)) ||
		explain(errno, error));
}

bool probe_load(struct probe *probe, const struct schedlat *self, struct error *error)
{
	capabilities_raise();
	if (!load_with_privilege(probe, self, error)) {
		capabilities_drop();
		return false;
	}

	/* Before Linux 5.19, even the use of what is loaded may take CAP_BPF. */
	capabilities_keep_only(CAP_BPF, false);
	int trial = bpf_iter_create(bpf_link__fd(probe->survey));
	if (trial >= 0) {
		close(trial);
		capabilities_keep_only(CAPABILITY_NONE, false);
	} else {
		capabilities_keep_only(CAP_BPF, true);
	}
	return true;
}

void probe_unload(struct probe *probe)
{
	bpf_link__destroy(probe->switches);
	bpf_link__destroy(probe->forks);
	bpf_link__destroy(probe->survey);
	if (probe->slots)
		munmap(probe->slots, probe->slot_count * sizeof(*probe->slots));
	if (probe->counts)
		munmap(probe->counts, sizeof(*probe->counts));
	bpf_object__close(probe->object);
}
