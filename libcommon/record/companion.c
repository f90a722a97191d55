#include "record/companion.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/file.h"
#include "bpf/probe.h"
#include "cli/capability.h"

#define MAX_PROCESSES 4096
/* The rest of a sample may take so much from the room for its copy of the stack. */
#define SAMPLE_HEAD_BYTES 2048
/* A smaller ring has no room for deep stacks. */
#define LEAST_RING_BYTES (16 * DEEPEST_STACK_BYTES)

PROBE_EMBED(companion);

/* The id makes sure that what was written for a sample that got lost goes to no other thread's. */
struct extras {
	int64_t tid;
	struct buf python, far_stack;
	uint64_t far_start;
};

/* The probe's records go into the rings of the samples, so that each comes just before its own. */
static bool open_outputs(struct companion *companion, const struct perf_sampler *sampler,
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

		int fd = *LIST_ADD(&companion->outputs) = access_open(
			&attr, (struct place){ .tid = -1, .cpu = cpu, .cgroup_fd = -1 }, -1);

		if (fd < 0 && errno == ENODEV)
			continue;
		if (fd < 0 || ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring) != 0 ||
		    ioctl(fd, PERF_EVENT_IOC_ID, &id) != 0 ||
		    bpf_map_update_elem(probe_map_fd(companion->probe, "output"), &cpu, &fd, 0) !=
			    0)
			return false;
		perfdata_declare_id(layout, id);
	}
	return true;
}

/* A tracepoint takes only probes of its own kind, so its samples go without. */
static void attach(const struct companion *companion, const struct event_set *set)
{
	int program = probe_program_fd(companion->probe, "on_sample");

	for (size_t event = 0; event < set->list.events.count; event++)
		for (size_t place = 0; place < set->places.count; place++)
			for (size_t part = 0; part < set->list.events.items[event].parts.count;
			     part++)
				ioctl(counters_fd(set->counters, event, place, part),
				      PERF_EVENT_IOC_SET_BPF, program);
}

void companion_open(struct companion *companion, const struct perf_sampler *sampler,
		    struct perfdata *layout)
{
	const struct probe_map_size sizes[] = { { "processes", MAX_PROCESSES },
						{ "output", sampler->rings.count },
						{ "told_codes", PYTHON_CODE_SLOTS },
						{ "thread_states", PYTHON_THREAD_SLOTS },
						{ 0 } };
	struct companion_settings settings = { .copied_bytes =
						       sampler->ring_bytes >= LEAST_RING_BYTES
							       ? MAX_STACK_BYTES - SAMPLE_HEAD_BYTES
							       : DEEPEST_STACK_BYTES };

	companion->probe = probe_start(&(struct probe_spec){ .code = &companion_code,
							     .settings = &settings,
							     .settings_bytes = sizeof(settings),
							     .sizes = sizes,
							     .kernel_remedy = "it takes Linux 5.17",
							     .memory_remedy = "raise ulimit -l" },
				       &companion->refusal);
	if (!companion->probe)
		return;
	capabilities_raise();
	if (open_outputs(companion, sampler, layout))
		attach(companion, &sampler->sampled);
	else
		error_set(&companion->refusal, false, errno, "cannot give BPF a buffer");
	capabilities_lower();
}

void companion_close(struct companion *companion)
{
	probe_stop(companion->probe);
	LIST_EACH(fd, &companion->outputs)
		file_close(fd);
	LIST_EACH(extras, &companion->by_cpu) {
		buf_free(&extras->python);
		buf_free(&extras->far_stack);
	}
	free(companion->outputs.items);
	free(companion->by_cpu.items);
	buf_free(&companion->joined);
}

void companion_watch(const struct companion *companion, int64_t pid,
		     const struct python_process *process)
{
	uint32_t key = (uint32_t)pid;

	if (!companion->probe)
		return;
	if (process)
		bpf_map_update_elem(probe_map_fd(companion->probe, "processes"), &key, process,
				    BPF_ANY);
	else
		bpf_map_delete_elem(probe_map_fd(companion->probe, "processes"), &key);
}

static struct extras *extras_for(struct companion *companion, const struct recorded_sample *sample)
{
	while (companion->by_cpu.count <= (size_t)sample->cpu)
		LIST_ADD(&companion->by_cpu)->tid = GAP;

	struct extras *extras = &companion->by_cpu.items[sample->cpu];

	if (extras->tid != sample->tid)
		extras->python.length = extras->far_stack.length = 0;
	extras->tid = sample->tid;
	return extras;
}

static void take_piece(struct extras *extras, struct cursor piece)
{
	uint32_t bytes = cursor_u32(&piece);
	uint64_t address = cursor_u64(&piece);

	if (address != extras->far_start + extras->far_stack.length) {
		extras->far_start = address;
		extras->far_stack.length = 0;
	}
	piece = cursor_take(&piece, bytes);
	buf_add(&extras->far_stack, piece.at, cursor_left(&piece));
}

void companion_take(struct companion *companion, const struct recorded_sample *record,
		    struct python_names *names)
{
	struct extras *extras = extras_for(companion, record);
	struct cursor rest = record->raw;

	switch (cursor_u32(&rest)) {
	case MESSAGE_PYTHON_CODE:
		python_names_learn(names, rest);
		break;
	case MESSAGE_PYTHON_STACK:
		extras->python.length = extras->far_stack.length = 0;
		buf_add(&extras->python, record->raw.at, cursor_left(&record->raw));
		break;
	case MESSAGE_STACK_PIECE:
		take_piece(extras, rest);
		break;
	}
}

const struct python_stack *companion_complete(struct companion *companion,
					      struct recorded_sample *sample,
					      uint64_t stack_pointer)
{
	struct extras *extras = extras_for(companion, sample);
	uint64_t near_bytes = extras->far_start - stack_pointer;
	struct buf *joined = &companion->joined;

	extras->tid = GAP;
	if (extras->far_stack.length && near_bytes == MAX_STACK_BYTES - SAMPLE_HEAD_BYTES &&
	    near_bytes <= cursor_left(&sample->stack)) {
		joined->length = 0;
		buf_add(joined, sample->stack.at, near_bytes);
		buf_add(joined, extras->far_stack.data, extras->far_stack.length);
		sample->stack = cursor_over(joined->data, joined->length);
	}
	return extras->python.length ? (const void *)extras->python.data : NULL;
}
