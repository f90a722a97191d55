#include "record/companion.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "cli/capability.h"
#include "symbol/kind.h"

#define DESCRIPTIONS_BYTES (4 << 20)
#define EPOCH_NS (2 * NS_PER_S)
/* Past so many functions of our own making, a label has only the state. */
#define MAX_LABELS 100000
/* The rest of a sample may take so much from the room for its copy of the stack. */
#define SAMPLE_HEAD_BYTES 2048
/* A smaller ring has no room for deep stacks. */
#define LEAST_RING_BYTES (16 * DEEPEST_STACK_BYTES)

PROBE_EMBED(companion);

/* The id makes sure that what was written for a sample that got lost goes to no other thread's. */
struct extras {
	int64_t tid;
	struct buf python, far_stack;
	uint64_t far_start, label;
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
		    !probe_set(companion->probe, "output", &cpu, &fd))
			return false;
		perfdata_declare_id(layout, id);
	}
	return true;
}

/* A tracepoint takes only probes of its own kind, so its samples go without. */
static void attach(const struct companion *companion, const struct event_set *set)
{
	for (size_t event = 0; event < set->list.events.count; event++) {
		bool is_switch = counters_attr(set->counters, event, 0).context_switch;
		int program =
			probe_program_fd(companion->probe,
					 is_switch && companion->namer ? "on_switch" : "on_sample");

		for (size_t place = 0; place < set->places.count; place++)
			for (size_t part = 0; part < set->list.events.items[event].parts.count;
			     part++)
				ioctl(counters_fd(set->counters, event, place, part),
				      PERF_EVENT_IOC_SET_BPF, program);
	}
}

static void take_description(void *context, const void *description, size_t bytes)
{
	(void)bytes;
	namer_learn(((struct companion *)context)->namer, description);
}

void companion_open(struct companion *companion, const struct perf_sampler *sampler,
		    struct perfdata *layout)
{
	bool names_waits = sampler->plan->names_waits;
	const struct probe_map_size sizes[] = {
		PYTHON_MAP_SIZES,
		NAMER_MAP_SIZES(names_waits ? DESCRIPTIONS_BYTES : (size_t)getpagesize()),
		{ "output", sampler->rings.count },
		{ 0 }
	};
	struct companion_settings settings = { .copied_bytes =
						       sampler->ring_bytes >= LEAST_RING_BYTES
							       ? MAX_STACK_BYTES - SAMPLE_HEAD_BYTES
							       : DEEPEST_STACK_BYTES };

	if (names_waits) {
		namer_init(companion->namer = mem_alloc(1, sizeof(*companion->namer)));
		settings.subjects = calls_subjects(&companion->namer->calls);
	}
	companion->probe = probe_start(
		&(struct probe_spec){ .code = &companion_code,
				      .settings = &settings,
				      .settings_bytes = sizeof(settings),
				      .sizes = sizes,
				      .unused_programs =
					      names_waits ? NULL
							  : (const char *[]){ "on_switch", NULL },
				      .take_event = take_description,
				      .context = companion,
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
	buf_free(&companion->label);
	if (companion->namer)
		namer_free(companion->namer);
	free(companion->namer);
}

void companion_watch(const struct companion *companion, int64_t pid,
		     const struct python_process *process)
{
	uint32_t key = (uint32_t)pid;

	if (companion->probe)
		probe_set(companion->probe, "processes", &key, process);
}

static struct extras *extras_for(struct companion *companion, const struct recorded_sample *sample)
{
	while (companion->by_cpu.count <= (size_t)sample->cpu)
		LIST_ADD(&companion->by_cpu)->tid = GAP;

	struct extras *extras = &companion->by_cpu.items[sample->cpu];

	if (extras->tid != sample->tid)
		extras->label = extras->python.length = extras->far_stack.length = 0;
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

uint64_t companion_label(struct companion *companion, const struct wait_cause *cause,
			 struct python_names *names)
{
	struct buf *label = &companion->label;

	if (cause->manner <= MANNER_RUNNABLE)
		return 0;
	probe_drain(companion->probe);
	if (clock_monotonic_ns() >= companion->epoch_end_ns) {
		namer_begin_epoch(companion->namer, companion->probe);
		companion->epoch_end_ns = clock_monotonic_ns() + EPOCH_NS;
	}

	struct wait_reason reason = namer_classify(companion->namer, cause);

	namer_name(companion->namer, cause, NULL, &reason);
	label->length = 0;
	buf_printf(label, CODE_WAITING "%s", wait_state_name(reason.state));
	if (reason.object && names->functions.keys.count < MAX_LABELS)
		buf_printf(label, " %s", reason.object);
	buf_putc(label, ']');
	return python_names_add(names, buf_string(label), "");
}

void companion_advise(const struct companion *companion)
{
	const struct error *refusal = &companion->refusal;

	if (companion->namer && refusal->message[0])
		notice("waits are not named: %s", error_words(refusal).text);
}

void companion_take(struct companion *companion, const struct recorded_sample *record,
		    struct python_names *names)
{
	struct extras *extras = extras_for(companion, record);
	struct cursor rest = record->raw;
	struct wait_message wait;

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
	case MESSAGE_WAIT:
		memcpy(&wait, record->raw.at, sizeof(wait));
		extras->label = companion_label(companion, &wait.cause, names);
		break;
	}
}

const struct python_stack *companion_complete(struct companion *companion,
					      struct recorded_sample *sample,
					      uint64_t stack_pointer, uint64_t *label)
{
	struct extras *extras = extras_for(companion, sample);
	uint64_t near_bytes = extras->far_start - stack_pointer;
	struct buf *joined = &companion->joined;

	*label = extras->label;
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
