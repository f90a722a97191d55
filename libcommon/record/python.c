#include "record/python.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/file.h"
#include "bpf/probe.h"
#include "cli/capability.h"

#define MAX_PROCESSES 4096
/* A dso's note is this, or else the number of its interpreter plus 2. */
#define NO_INTERPRETER 1

PROBE_EMBED(python);

struct interpreter {
	struct cpython about;
	char *path;
};

/* The probe's records go into the rings of the samples, so that each comes just before its own. */
static bool open_outputs(struct python *python, const struct perf_sampler *sampler,
			 struct perfdata *layout)
{
	struct perf_event_attr attr = plan_common_attr(
		sampler->plan, (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
							 .config = PERF_COUNT_SW_BPF_OUTPUT,
							 .sample_period = 1 });

	attr.sample_type |= PERF_SAMPLE_RAW;
	perfdata_declare_event(layout, &attr);
	for (int cpu = 0; cpu < (int)sampler->rings.count; cpu++) {
		int ring = sampler->rings.items[cpu].fd;
		uint64_t id;

		if (ring < 0)
			continue;

		int fd = *LIST_ADD(&python->outputs) = access_open(
			&attr, (struct place){ .tid = -1, .cpu = cpu, .cgroup_fd = -1 }, -1);

		if (fd < 0 && errno == ENODEV)
			continue;
		if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring) != 0 ||
		    ioctl(fd, PERF_EVENT_IOC_ID, &id) != 0 ||
		    bpf_map_update_elem(probe_map_fd(python->probe, "output"), &cpu, &fd, 0) != 0)
			return false;
		perfdata_declare_id(layout, id);
	}
	return true;
}

/* A tracepoint takes only probes of its own kind, so its samples go without. */
static void attach(const struct python *python, const struct event_set *set)
{
	int program = probe_program_fd(python->probe, "on_sample");

	for (size_t event = 0; event < set->list.events.count; event++)
		for (size_t place = 0; place < set->places.count; place++)
			for (size_t part = 0; part < set->list.events.items[event].parts.count;
			     part++)
				ioctl(counters_fd(set->counters, event, place, part),
				      PERF_EVENT_IOC_SET_BPF, program);
}

void python_open(struct python *python, const struct perf_sampler *sampler, struct perfdata *layout)
{
	const struct probe_map_size sizes[] = { { "processes", MAX_PROCESSES },
						{ "output", sampler->rings.count },
						{ "told_codes", PYTHON_CODE_SLOTS },
						{ "thread_states", PYTHON_THREAD_SLOTS },
						{ 0 } };

	python->probe = probe_start(&(struct probe_spec){ .code = &python_code,
							  .sizes = sizes,
							  .kernel_remedy = "it takes Linux 5.17",
							  .memory_remedy = "raise ulimit -l" },
				    &python->refusal);
	if (!python->probe)
		return;
	capabilities_raise();
	if (open_outputs(python, sampler, layout))
		attach(python, &sampler->sampled);
	else
		error_set(&python->refusal, false, errno, "cannot give BPF a buffer");
	capabilities_lower();
}

void python_close(struct python *python)
{
	probe_stop(python->probe);
	LIST_EACH(fd, &python->outputs)
		file_close(fd);
	LIST_EACH(interpreter, &python->interpreters)
		free(interpreter->path);
	LIST_EACH(stack, &python->stacks)
		buf_free(stack);
	free(python->outputs.items);
	free(python->interpreters.items);
	free(python->stacks.items);
	intern_free(&python->binaries);
	python_names_free(&python->names);
}

static uint32_t examine(struct python *python, const struct dso *dso, struct binary *binary)
{
	struct cpython about;

	if (!binary || !binary->code || !cpython_describe(binary, &about))
		return NO_INTERPRETER;

	char *key = mem_format("%s %s", binary->id.hex, dso->path);
	size_t number = intern_string(&python->binaries, key);

	free(key);
	if (number == python->interpreters.count)
		LIST_ADD(&python->interpreters)->path = mem_string(dso->path);
	python->interpreters.items[number].about = about;
	return (uint32_t)number + 2;
}

static void watch(struct python *python, struct space_process *process, const struct cpython *about,
		  uint64_t shift)
{
	struct python_process entry = { .runtime = about->runtime + shift,
					.code_type = about->code_type + shift,
					.layout = about->layout };

	process->data = python;
	if (python->probe && about->is_understood)
		bpf_map_update_elem(probe_map_fd(python->probe, "processes"),
				    &(uint32_t){ (uint32_t)process->pid }, &entry, BPF_ANY);
}

const struct cpython *python_notice(struct python *python, struct space *space,
				    struct space_process *process,
				    const struct space_mapping *mapping)
{
	struct dso *dso = mapping->dso;
	uint64_t address;

	if (!dso->note)
		dso->note = examine(python, dso,
				    space_binary_at(space, mapping, mapping->start, &address));
	if (dso->note == NO_INTERPRETER)
		return NULL;

	const struct cpython *about = &python->interpreters.items[dso->note - 2].about;

	if (process->data)
		return about;

	uint64_t offset = binary_offset(space_binary_at(space, mapping, mapping->start, &address),
					about->loop.start) -
			  mapping->offset;

	if (offset < mapping->end - mapping->start)
		watch(python, process, about, mapping->start + offset - about->loop.start);
	return about;
}

void python_forget(struct python *python, struct space_process *process)
{
	if (process->data && python->probe)
		bpf_map_delete_elem(probe_map_fd(python->probe, "processes"),
				    &(uint32_t){ (uint32_t)process->pid });
	process->data = NULL;
}

/* Each starts with the thread's id, so that a stack whose sample was lost goes to no other's. */
static struct buf *stack_of_cpu(struct python *python, int64_t cpu)
{
	while (python->stacks.count <= (size_t)cpu)
		LIST_ADD(&python->stacks)->length = 0;
	return &python->stacks.items[cpu];
}

void python_take(struct python *python, const struct recorded_sample *record)
{
	struct cursor raw = record->raw;
	struct buf *stack = stack_of_cpu(python, record->cpu);

	if (cursor_u32(&raw) == PYTHON_CODE) {
		python_names_learn(&python->names, record->raw);
		return;
	}
	stack->length = 0;
	buf_u64(stack, (uint64_t)record->tid);
	buf_add(stack, record->raw.at, cursor_left(&record->raw));
}

const struct python_stack *python_stack_of(struct python *python,
					   const struct recorded_sample *sample)
{
	struct buf *stack = stack_of_cpu(python, sample->cpu);
	struct cursor kept = cursor_over(stack->data, stack->length);

	stack->length = 0;
	return (int64_t)cursor_u64(&kept) == sample->tid && !kept.failed ? (const void *)kept.at
									 : NULL;
}

void python_advise(const struct python *python)
{
	const struct error *refusal = &python->refusal;
	bool told = false;

	LIST_EACH(interpreter, &python->interpreters) {
		if (!interpreter->about.is_understood)
			notice("Python functions are missing: %s is Python %s, and only 3.%d to 3.%d with the GIL are understood",
			       interpreter->path, interpreter->about.version, CPYTHON_OLDEST_MINOR,
			       CPYTHON_NEWEST_MINOR);
		else if (refusal->message[0] && !told)
			notice("Python functions are missing: %s%s%s%s", refusal->message,
			       refusal->remedy[0] ? "; " : "", refusal->remedy,
			       interpreter->about.layout.minor >= 12
				       ? ", or start python with -X perf"
				       : "");
		told |= interpreter->about.is_understood;
	}
}
