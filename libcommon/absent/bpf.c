/* No probe starts, so the functions that take one are never called. */
#include "absent/absent.h"
#include "bpf/probe.h"
#include "cli/capability.h"

struct probe *probe_start(const struct probe_spec *spec, struct error *error)
{
	absent_refuse("use BPF", "libbpf", error);
	return NULL;
}

void probe_stop(struct probe *probe)
{
}

bool probes_drop_capabilities(uint64_t also, struct error *error)
{
	capabilities_use(also);
	return capabilities_keep(also, error);
}

size_t probe_possible_cpus(void)
{
	return 1;
}

void probe_find_missing(const char *const *tracepoints, string_list *unused)
{
}

NEVER(bool probe_set(const struct probe *probe, const char *map, const void *key,
		     const void *value))
NEVER(void probe_copy_map(const struct probe *probe, const struct probe *from, const char *map))
NEVER(int probe_program_fd(const struct probe *probe, const char *program))
NEVER(void *probe_map_memory(const struct probe *probe, const char *map))
NEVER(void probe_drain(struct probe *probe))
NEVER(void probe_empty_map(const struct probe *probe, const char *map, probe_row_taker *take,
			   void *context))
NEVER(uint64_t probe_take_sums(const struct probe *probe, probe_row_taker *take, void *context))
NEVER(bool probe_iterate(const struct probe *probe, const char *program, struct buf *out,
			 struct error *error))
NEVER(int64_t probe_now_ns(const struct probe *probe))
NEVER(int64_t probe_wall_offset_ns(const struct probe *probe))
NEVER(const char *probe_cgroup_name(struct probe *probe, uint64_t id))
