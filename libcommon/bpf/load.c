/* A probe's start and end. The steps leave the cause of a failure in errno, as libbpf does. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "bpf/internal.h"
#include "cli/capability.h"

/* The verifier's log comes as one message of many lines. */
PRINTF_LIKE(2, 0)
static int pass_on_message(enum libbpf_print_level level, const char *format, va_list args)
{
	struct buf message = { 0 };

	if (level == LIBBPF_DEBUG)
		return 0;
	buf_vprintf(&message, format, args);
	for (char *rest = buf_string(&message); rest && *rest;)
		notice("%s", strsep(&rest, "\n"));
	buf_free(&message);
	return 0;
}

static bool set_settings(struct bpf_object *object, const struct probe_spec *spec)
{
	struct bpf_map *map = bpf_object__find_map_by_name(object, PROBE_SETTINGS_SECTION);

	return map && bpf_map__set_initial_value(map, spec->settings, spec->settings_bytes) == 0;
}

static bool set_sizes(struct bpf_object *object, const struct probe_map_size *sizes)
{
	for (; sizes && sizes->name; sizes++) {
		struct bpf_map *map = bpf_object__find_map_by_name(object, sizes->name);

		if (!map || bpf_map__set_max_entries(map, (__u32)sizes->entries) != 0)
			return false;
	}
	return true;
}

static bool leave_out(struct bpf_object *object, const char *const *names)
{
	for (; names && *names; names++) {
		struct bpf_program *program = bpf_object__find_program_by_name(object, *names);

		if (!program || bpf_program__set_autoload(program, false) != 0)
			return false;
	}
	return true;
}

static bool load(struct probe *probe, const struct probe_spec *spec, uint32_t pid_namespace)
{
	const struct task_filter everything = { 0 };
	const struct task_filter *filter = spec->filter ? spec->filter : &everything;
	const struct probe_code *code = spec->code;
	struct bpf_object *object = bpf_object__open_mem(
		code->start, (uintptr_t)code->end - (uintptr_t)code->start, NULL);

	probe->object = object;
	return object && scope_prepare(object, filter, pid_namespace) &&
	       (!spec->settings || set_settings(object, spec)) && set_sizes(object, spec->sizes) &&
	       leave_out(object, spec->unused_programs) && bpf_object__load(object) == 0 &&
	       scope_choose_tasks(object, filter);
}

/* The kernel rounds an array's entries up to whole words. */
static bool map_array(struct probe *probe, const struct bpf_map *map)
{
	size_t bytes = ((size_t)bpf_map__value_size(map) + 7) / 8 * 8 * bpf_map__max_entries(map);
	void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, bpf_map__fd(map), 0);

	if (memory == MAP_FAILED)
		return false;
	*LIST_ADD(&probe->arrays) = (struct mapped_array){ .map = bpf_map__name(map),
							   .memory = memory,
							   .bytes = bytes };
	return true;
}

static int pass_on_event(void *context, void *event, size_t bytes)
{
	const struct probe *probe = context;

	probe->take_event(probe->context, event, bytes);
	return 0;
}

static bool open_ring(struct probe *probe, int fd)
{
	if (probe->rings)
		return ring_buffer__add(probe->rings, fd, pass_on_event, probe) == 0;
	probe->rings = ring_buffer__new(fd, pass_on_event, probe, NULL);
	return probe->rings != NULL;
}

static bool open_maps(struct probe *probe)
{
	struct bpf_map *map;

	bpf_object__for_each_map(map, probe->object) {
		if (bpf_map__type(map) == BPF_MAP_TYPE_RINGBUF &&
		    !open_ring(probe, bpf_map__fd(map)))
			return false;
		if (bpf_map__map_flags(map) & BPF_F_MMAPABLE && !bpf_map__is_internal(map) &&
		    !map_array(probe, map))
			return false;
	}
	return true;
}

static bool attach(struct probe *probe)
{
	struct bpf_program *program;

	bpf_object__for_each_program(program, probe->object) {
		if (!bpf_program__autoload(program) ||
		    bpf_program__type(program) == BPF_PROG_TYPE_PERF_EVENT)
			continue;

		struct bpf_link *link = bpf_program__attach(program);

		if (!link)
			return false;
		*LIST_ADD(&probe->attachments) =
			(struct attachment){ .program = bpf_program__name(program), .link = link };
	}
	return true;
}

struct probe *probe_start(const struct probe_spec *spec, struct error *error)
{
	struct probe *probe = mem_alloc(1, sizeof(*probe));
	uint32_t pid_namespace = 0;

	probe->take_event = spec->take_event;
	probe->context = spec->context;
	probe->namespace_offset_ns = scope_time_namespace_offset_ns();
	libbpf_set_print(spec->verbose ? pass_on_message : NULL);
	capabilities_raise();

	bool ok = access_check_bpf(error) && scope_find_pid_namespace(&pid_namespace, error) &&
		  ((load(probe, spec, pid_namespace) && open_maps(probe) && attach(probe)) ||
		   access_explain_bpf(spec, errno, error));

	capabilities_lower();
	if (ok)
		return probe;
	probe_stop(probe);
	return NULL;
}

void probe_stop(struct probe *probe)
{
	if (!probe)
		return;
	LIST_EACH(attachment, &probe->attachments)
		bpf_link__destroy(attachment->link);
	LIST_EACH(array, &probe->arrays)
		munmap(array->memory, array->bytes);
	ring_buffer__free(probe->rings);
	bpf_object__close(probe->object);
	cgroup_names_free(&probe->unified_names);
	cgroup_names_free(&probe->legacy_names);
	free(probe->attachments.items);
	free(probe->arrays.items);
	free(probe);
}
