#include "record/sleepers.h"

#include <stdlib.h>
#include <sys/uio.h>

#include "proc/cgroup.h"
#include "record/kernel/sleepers.h"
#include "space/callers.h"

PROBE_EMBED(sleepers);

#define RING_BYTES (8 << 20)
/* The least size of a page. A read ends at the first piece that is not mapped. */
#define PIECE_BYTES 4096

struct telling {
	struct stacks *stacks;
	struct synthesizer *synthesizer;
	int64_t time_ns;
	struct buf listed, memory;
};

/* A code object is far larger than any description. */
static void take_event(void *context, const void *event, size_t bytes)
{
	struct stacks *stacks = ((struct telling *)context)->stacks;
	struct cursor message = cursor_over(event, bytes);

	if (bytes <= sizeof(struct wait_description)) {
		namer_learn(stacks->companion.namer, event);
		return;
	}
	cursor_u32(&message);
	python_names_learn(&stacks->python_names, message);
}

static struct cursor read_stack(struct telling *telling, const struct sleeper *sleeper)
{
	struct iovec pieces[DEEPEST_STACK_BYTES / PIECE_BYTES];
	struct iovec whole = { buf_reserve(&telling->memory, DEEPEST_STACK_BYTES),
			       DEEPEST_STACK_BYTES };
	uint64_t address = sleeper->stack_pointer;

	for (size_t i = 0; i < ARRAY_LEN(pieces); address += pieces[i++].iov_len)
		pieces[i] = (struct iovec){
			(void *)(uintptr_t)address, /* NOLINT(performance-no-int-to-ptr) */
			PIECE_BYTES - address % PIECE_BYTES
		};

	ssize_t got = sleeper->pc ? process_vm_readv((pid_t)sleeper->tid, &whole, 1, pieces,
						     ARRAY_LEN(pieces), 0)
				  : 0;

	return cursor_over(whole.iov_base, got > 0 ? (size_t)got : 0);
}

static void tell_of(struct telling *telling, const struct sleeper *sleeper,
		    const struct python_stack *python)
{
	struct stacks *stacks = telling->stacks;
	address_list *chain = &stacks->chain;
	struct unwinder start;

	chain->count = 0;
	*LIST_ADD(chain) = (uint64_t)PERF_CONTEXT_KERNEL;
	for (size_t i = 0; i < SLEEPER_KERNEL_FRAMES && sleeper->kernel_frames[i]; i++)
		*LIST_ADD(chain) = sleeper->kernel_frames[i];

	uint64_t label =
		companion_label(&stacks->companion, &sleeper->cause, &stacks->python_names);

	unwind_start_at(&start, sleeper->pc, sleeper->stack_pointer, sleeper->frame_pointer,
			sleeper->link, read_stack(telling, sleeper));
	stacks_add_callers(stacks, sleeper->pid, &start, python);
	synthesize_switch(telling->synthesizer, sleeper->pid, sleeper->tid, telling->time_ns,
			  label ? label : sleeper->kernel_frames[0], chain->items, chain->count);
}

static void tell_of_listed(struct telling *telling)
{
	const char *at = telling->listed.data, *end = at + telling->listed.length;
	const struct python_stack *python = NULL;

	while (at < end) {
		const struct sleeper *sleeper = (const void *)at;

		if (sleeper->message == MESSAGE_WAIT) {
			tell_of(telling, sleeper, python);
			python = NULL;
			at += sizeof(*sleeper);
		} else {
			python = (const void *)at;
			at = (const char *)(python->frames + python->count);
		}
	}
}

/* It takes Linux 5.18. */
static bool tell_by_probe(struct telling *telling, const struct task_filter *filter)
{
	const struct companion *companion = telling->stacks ? &telling->stacks->companion : NULL;
	const struct probe_map_size sizes[] = { PYTHON_MAP_SIZES,
						NAMER_MAP_SIZES(RING_BYTES),
						{ 0 } };
	struct error error;

	if (!companion || !companion->probe)
		return false;

	struct sleepers_settings settings = { .names_waits = companion->namer != NULL };

	if (companion->namer)
		settings.subjects = calls_subjects(&companion->namer->calls);

	struct probe *probe = probe_start(
		&(struct probe_spec){
			.code = &sleepers_code,
			.settings = &settings,
			.settings_bytes = sizeof(settings),
			.sizes = sizes,
			.filter = filter,
			.take_event = take_event,
			.context = telling,
			.kernel_remedy = "",
			.memory_remedy = "",
		},
		&error);

	if (probe)
		probe_copy_map(probe, companion->probe, "processes");

	bool ok = probe && probe_iterate(probe, "list_sleepers", &telling->listed, &error);

	if (ok) {
		probe_drain(probe);
		tell_of_listed(telling);
	}
	probe_stop(probe);
	return ok;
}

static void tell_by_proc(struct telling *telling, const struct task_filter *filter)
{
	struct target tasks = { .pids = filter->pids, .tids = filter->tids };

	tasks.by_thread = tasks.all_cpus = task_filter_is_empty(filter);
	target_relist(&tasks);
	LIST_EACH(place, &tasks.places)
		synthesize_sleep(telling->synthesizer, place->tid, telling->time_ns);
	free(tasks.places.items);
}

static void tell(struct telling *telling, const struct task_filter *filter)
{
	if (!tell_by_probe(telling, filter))
		tell_by_proc(telling, filter);
}

void sleepers_tell(const struct target *target, pid_t command, struct stacks *stacks,
		   struct synthesizer *synthesizer, int64_t time_ns)
{
	struct telling telling = { .stacks = stacks,
				   .synthesizer = synthesizer,
				   .time_ns = time_ns };
	struct task_filter own = { 0 };

	if (target_is_empty(target)) {
		idset_add(&own.pids, command);
		family_add_descendants(&own.pids);
		tell(&telling, &own);
	} else if (!target->cgroups.count) {
		tell(&telling, &(struct task_filter){ .pids = target->pids, .tids = target->tids });
	}
	LIST_EACH(cgroup, &target->cgroups) {
		free(own.cgroup);
		own.cgroup = cgroup_name(cgroup->path ? cgroup->path : cgroup->name);
		tell(&telling, &own);
	}
	task_filter_free(&own);
	buf_free(&telling.listed);
	buf_free(&telling.memory);
}
