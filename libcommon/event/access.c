#include "event/access.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "base/file.h"
#include "base/scan.h"
#include "cli/capability.h"

int access_open(const struct perf_event_attr *attr, struct place place, int group_fd)
{
	struct perf_event_attr sized = *attr;
	bool cgroup = place.cgroup_fd >= 0;

	sized.size = sizeof(sized);
	return (int)syscall(SYS_perf_event_open, &sized, cgroup ? place.cgroup_fd : place.tid,
			    place.cpu, group_fd,
			    PERF_FLAG_FD_CLOEXEC | (cgroup ? PERF_FLAG_PID_CGROUP : 0));
}

static bool under_hypervisor(void)
{
#if defined(__x86_64__) || defined(__i386__)
	unsigned eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	return ecx >> 31;
#else
	return false;
#endif
}

static int64_t kprobe_type(const struct event_list *list)
{
	LIST_EACH(pmu, &list->pmus)
		if (strcmp(pmu->name, "kprobe") == 0)
			return pmu->type;
	return GAP;
}

struct access access_inspect(const struct event_list *list)
{
	return (struct access){
		.paranoid = file_read_number(AT_FDCWD, "/proc/sys/kernel/perf_event_paranoid"),
		.privileged = capability_held(CAP_PERFMON) || capability_held(CAP_SYS_ADMIN),
		.filtered = prctl(PR_GET_SECCOMP) > 0,
		/* Without sysfs there is no telling, and the kernel's own answer has to do. */
		.has_pmu = list->core_pmus || !list->pmus.count,
		.virtual = under_hypervisor(),
		.kprobe_type = kprobe_type(list),
	};
}

PRINTF_LIKE(3, 4)
static struct refusal refuse(bool unsupported, const char *remedy, const char *format, ...)
{
	struct refusal refusal = { .unsupported = unsupported };
	va_list args;

	va_start(args, format);
	vsnprintf(refusal.reason, sizeof(refusal.reason), format, args);
	va_end(args);
	snprintf(refusal.remedy, sizeof(refusal.remedy), "%s", remedy);
	return refusal;
}

static struct refusal refuse_by_paranoid(const struct access *access, int allowing,
					 const char *what)
{
	struct refusal refusal =
		refuse(false, "", "kernel.perf_event_paranoid is %" PRId64 ", which %s",
		       access->paranoid, what);

	/* Debian's and Ubuntu's levels above 2 give way to CAP_SYS_ADMIN alone, on many kernels. */
	snprintf(refusal.remedy, sizeof(refusal.remedy),
		 "run as root%s, or allow it: sysctl kernel.perf_event_paranoid=%d",
		 access->paranoid > 2 ? "" : " or with CAP_PERFMON", allowing);
	return refusal;
}

struct refusal access_explain_user_only(const struct access *access)
{
	return refuse_by_paranoid(access, 1, "hides what happens in the kernel");
}

static bool is_others_task(struct place place)
{
	char path[48];

	snprintf(path, sizeof(path), "/proc/%d/environ", place.tid);
	return place.tid > 0 && access(path, R_OK) != 0 && errno == EACCES;
}

static struct refusal explain_denial(const struct access *access,
				     const struct perf_event_attr *attr, struct place place,
				     int code)
{
	/* The kernel's own checks give EACCES; container runtimes' filters give EPERM. */
	if (access->filtered && code != EACCES)
		return refuse(false,
			      "in a container, add CAP_PERFMON or allow the call in its profile",
			      "a seccomp filter blocks perf_event_open");
	if (geteuid() != 0 && attr->type >= PERF_TYPE_MAX && attr->uprobe_path &&
	    attr->probe_offset)
		return refuse(false, "run as root", "uprobes need privilege");
	if (!access->privileged && attr->type == access->kprobe_type)
		return refuse(false, "run as root", "kprobes need privilege");
	if (!access->privileged && place.tid < 0 && access->paranoid > 0)
		return refuse_by_paranoid(access, 0, "forbids counting whole CPUs");
	if (access->paranoid > 2 && geteuid() != 0)
		return refuse_by_paranoid(access, 2, "forbids all counting");
	if (!access->privileged && !attr->exclude_kernel && access->paranoid > 1)
		return access_explain_user_only(access);
	if (!access->privileged && is_others_task(place))
		return refuse(false, "run as its owner, as root or with CAP_PERFMON",
			      "task %d is not yours to inspect", place.tid);
	if (!access->privileged)
		return refuse(false, "run as root or with CAP_PERFMON",
			      "this event needs privilege");
	return refuse(false,
		      "look for a denial by SELinux, AppArmor or lockdown in the kernel's log",
		      "the kernel refuses it in spite of CAP_PERFMON");
}

static struct refusal explain_file_limit(void)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	return refuse(false, "raise it with ulimit -n, or count fewer events, threads or CPUs",
		      "each counter takes a descriptor, and the limit of %ju is reached",
		      (uintmax_t)limit.rlim_cur);
}

static bool needs_core_pmu(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE ||
	       attr->type == PERF_TYPE_RAW;
}

static struct refusal explain_kprobe(int code)
{
	if (code == EADDRNOTAVAIL)
		return refuse(false, "run as root, with kernel.kptr_restrict below 2",
			      "several functions have that name, and their addresses are hidden");
	return refuse(false, "probe a function that calls it, or one that it calls",
		      "the kernel allows no probe in that function");
}

static struct refusal explain_breakpoint(const struct perf_event_attr *attr, int code)
{
	if (code == ENOSPC)
		return refuse(false,
			      "watch fewer addresses at once, or end a debugger that watches some",
			      "the CPU's debug registers are all taken");
	if (attr->bp_addr >> 63 && (attr->exclude_kernel || code == EPERM))
		return refuse(false, "run as root, without the modifier u",
			      "that address is the kernel's");
	return refuse(
		false,
		"give an address that is a multiple of the length; on x86, use rw for r, and no length with x",
		"the CPU cannot watch that address in that way");
}

struct refusal access_explain(const struct access *access, const struct perf_event_attr *attr,
			      struct place place, int code)
{
	if (needs_core_pmu(attr) && !access->has_pmu)
		return refuse(true,
			      access->virtual ? "its host would have to pass a PMU through" : "",
			      "this %smachine has no hardware counters (no PMU)",
			      access->virtual ? "virtual " : "");
	/* The kernel attaches perf_event to the unified hierarchy along with the first other
	 * controller. */
	if (code == ENOENT && place.cgroup_fd >= 0 && attr->type == PERF_TYPE_SOFTWARE)
		return refuse(
			false,
			"enable any controller, as by: echo +pids >/sys/fs/cgroup/cgroup.subtree_control",
			"the cgroup has no perf_event controller");
	if (attr->type == access->kprobe_type &&
	    (code == EINVAL || code == ENOENT || code == EILSEQ || code == EADDRNOTAVAIL))
		return explain_kprobe(code);
	if (attr->type == PERF_TYPE_BREAKPOINT &&
	    (code == EINVAL || code == EOPNOTSUPP || code == ENOSPC ||
	     (code == EPERM && !access->filtered)))
		return explain_breakpoint(attr, code);
	switch (code) {
	case ENOSYS:
		if (access->paranoid == GAP)
			return refuse(true, "", "this kernel was built without perf events");
		return explain_denial(access, attr, place, code);
	case EACCES:
	case EPERM:
		return explain_denial(access, attr, place, code);
	case EMFILE:
	case ENFILE:
		return explain_file_limit();
	case EBUSY:
		return refuse(false, "stop the other profiler",
			      "another user has the PMU to itself");
	case ENOENT:
	case ENODEV:
	case ENXIO:
	case EOPNOTSUPP:
	case EINVAL:
		if (attr->precise_ip)
			return refuse(true, "leave out the modifier p",
				      "this PMU is not that precise");
		return refuse(true, "", "%s does not have it",
			      needs_core_pmu(attr) ? "this CPU's PMU" : "this kernel or PMU");
	default:
		return refuse(false, "", "perf_event_open failed: %s", strerror(code));
	}
}

bool access_opens(const struct perf_event_attr *attr, struct place place)
{
	int fd = access_open(attr, place, -1);
	bool opened = fd >= 0;

	file_close(&fd);
	return opened;
}
