/* Who may use BPF, and why it was refused. */
#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "bpf/internal.h"
#include "cli/capability.h"

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"

bool access_check_bpf(struct error *error)
{
	if (capability_held(CAP_SYS_ADMIN) ||
	    (capability_held(CAP_BPF) && capability_held(CAP_PERFMON)))
		return true;
	fail(error, "cannot use BPF: it takes CAP_BPF and CAP_PERFMON");
	return fail_remedy(error, "run as root, outside any user namespace");
}

bool access_explain_bpf(const struct probe_spec *spec, int cause, struct error *error)
{
	if (access(KERNEL_BTF, R_OK) != 0)
		return fail(
			error,
			"cannot use BPF: the kernel does not describe its types in " KERNEL_BTF);
	if (cause == EPERM || cause == ENOSYS)
		return fail(error,
			    "cannot use BPF: seccomp, lockdown or a security module forbids it");
	fail_errno(error, cause, "cannot use BPF");
	return fail_remedy(error, "%s",
			   cause == ENOMEM || cause == E2BIG ? spec->memory_remedy
							     : spec->kernel_remedy);
}

/* Before Linux 5.19, kernel.unprivileged_bpf_disabled refuses every bpf() call, and not only those
 * that create something. Such a kernel says EPERM before it looks at the descriptor. */
static bool reading_is_refused(void)
{
	return bpf_iter_create(-1) < 0 && errno == EPERM;
}

bool probes_drop_capabilities(uint64_t also, struct error *error)
{
	capabilities_use(also);
	return capabilities_keep(reading_is_refused() ? also | CAPABILITY(CAP_BPF) : also, error);
}

void probe_find_missing(const char *const *tracepoints, string_list *unused)
{
	libbpf_set_print(NULL);

	struct btf *types = btf__load_vmlinux_btf();

	for (; types && *tracepoints; tracepoints++) {
		char *name = mem_format("btf_trace_%s", *tracepoints);

		if (btf__find_by_name_kind(types, name, BTF_KIND_TYPEDEF) < 0)
			*LIST_ADD(unused) = mem_format("on_%s", *tracepoints);
		free(name);
	}
	btf__free(types);
}
