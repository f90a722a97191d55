/* perf.data: its samples, with their callers from whichever kind of stack they carry. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "event/event.h"
#include "profile/machine.h"
#include "space/callers.h"

#define MAX_UNWOUND 1024
#define BRANCH_BYTES 24

static inline void add_place(struct machine *machine, uint64_t ip, uint32_t mode, bool returning)
{
	*LIST_ADD(&machine->places) =
		(struct stack_address){ .ip = ip, .mode = mode, .returning = returning };
}

static uint32_t mode_of(uint64_t context)
{
	if (context == (uint64_t)PERF_CONTEXT_KERNEL)
		return PERF_RECORD_MISC_KERNEL;
	return context == (uint64_t)PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER
						      : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
}

/* The sample's own address is there already, and may be more exact than the first of its chain. */
static void add_chain(struct machine *machine, struct cursor chain, uint32_t own_mode,
		      bool kernel_only)
{
	uint32_t mode = own_mode, returning = false;
	size_t count = cursor_left(&chain) / sizeof(uint64_t);
	uint32_t repeated_mode = own_mode; /* none, after the first address */
	/* This is the reader's hottest loop, so bounds are checked and room is made once. */
	struct stack_address *next = LIST_RESERVE(&machine->places, count + 1);

	for (size_t i = 0; i < count; i++) {
		uint64_t ip;

		memcpy(&ip, chain.at + i * sizeof(ip), sizeof(ip));
		if (__builtin_expect(chain.swapped, false))
			ip = bswap_64(ip);
		if (ip >= (uint64_t)PERF_CONTEXT_MAX) {
			if (ip == CONTEXT_USER_DEFERRED ||
			    (ip == (uint64_t)PERF_CONTEXT_USER && kernel_only))
				break;
			mode = mode_of(ip);
			returning = false;
			continue;
		}
		if (mode != repeated_mode)
			*next++ = (struct stack_address){ .ip = ip,
							  .mode = mode,
							  .returning = returning };
		repeated_mode = UINT32_MAX;
		returning = true;
	}
	machine->places.count = (size_t)(next - machine->places.items);
}

/* The same for a chain that is the whole stack, less the callers that need no second look. Returns
 * how many those are. */
static size_t add_new_calls(struct machine *machine, const struct space_process *process,
			    const struct recorded_sample *sample, uint32_t own_mode)
{
	struct cursor head = sample->chain;
	size_t known = machine_known_callers(machine, process, sample->tid, head);

	head.end -= known * sizeof(uint64_t);
	add_chain(machine, head, own_mode, false);
	if (!known || is_user_caller(&machine->places.items[machine->places.count - 1]))
		return known;
	machine->places.count = 1;
	add_chain(machine, sample->chain, own_mode, false);
	return 0;
}

/* They start with where the task left its own code, which a sample taken there has already. */
static void add_later_callers(struct machine *machine, struct cursor callers, uint32_t own_mode)
{
	for (bool first = true; cursor_left(&callers); first = false) {
		uint64_t ip = cursor_u64(&callers);

		if (!first || own_mode != PERF_RECORD_MISC_USER)
			add_place(machine, ip, PERF_RECORD_MISC_USER, !first);
	}
}

/* The hardware's stack of calls: each is where it was made from, and where it went. */
static void add_branches(struct machine *machine, struct cursor branches, uint32_t own_mode)
{
	for (bool first = true; cursor_left(&branches); first = false) {
		struct cursor branch = cursor_take(&branches, BRANCH_BYTES);
		uint64_t from = cursor_u64(&branch), to = cursor_u64(&branch);

		if (first && own_mode != PERF_RECORD_MISC_USER)
			add_place(machine, to, PERF_RECORD_MISC_USER, false);
		add_place(machine, from, PERF_RECORD_MISC_USER, false);
	}
}

static void add_unwound(struct machine *machine, const struct space_process *process,
			const struct perf_event_attr *attr, const struct recorded_sample *sample,
			uint32_t own_mode)
{
	const char *architecture = machine->file.machine ? machine->file.machine : "x86_64";
	struct caller_walk walk = { .space = &machine->space, .process = process };
	const struct unwinder *unwinder = &walk.unwinder;

	if (!unwind_start(&walk.unwinder, architecture, attr->sample_regs_user, sample->registers,
			  sample->stack)) {
		if (!unwinder->architecture && !machine->told_of_unwinding)
			import_warn(machine->import,
				    "stack dumps of %s cannot be unwound, so callers are missing",
				    architecture);
		machine->told_of_unwinding |= !unwinder->architecture;
		return;
	}
	if (own_mode != PERF_RECORD_MISC_USER)
		add_place(machine, unwinder->pc, PERF_RECORD_MISC_USER, false);
	walk_locate(&walk);
	for (int depth = 0; depth < MAX_UNWOUND && walk_step(&walk) == UNWIND_CALLER; depth++)
		add_place(machine, unwinder->pc, PERF_RECORD_MISC_USER, !unwinder->exact);
}

static uint32_t stack_of(struct machine *machine, const struct record *record,
			 const struct recorded_sample *sample, struct cursor later_callers)
{
	const struct profile_options *options = machine->import->options;
	const struct perf_event_attr *attr = &machine->file.events.items[record->event].attr;
	struct space_process *process = space_process(&machine->space, sample->pid);
	uint32_t mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	bool branches = attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK &&
			cursor_left(&sample->branches);
	bool dump = cursor_left(&sample->stack) && cursor_left(&sample->registers);
	struct compiled *compiled = process->data;

	if (compiled && compiled->stale_ns && record->time_ns > compiled->stale_ns)
		machine_follow_jit(machine, process);
	if (compiled && jit_advance(&compiled->jit, record->time_ns + compiled->clock_offset_ns))
		space_invalidate(&machine->space, process);
	machine->places.count = 0;
	add_place(machine, sample->ip, mode, false);
	/* The Python function that ran is among the callers. */
	if (!options->callers && !machine->python_functions.count && !options->focus.given &&
	    !options->ignore.given && !(machine->has_switches && offcpu_is_leaving(attr)))
		return machine_stack(machine, process, sample->tid, 0);
	if (!branches && !dump && !cursor_left(&later_callers))
		return machine_stack(machine, process, sample->tid,
				     add_new_calls(machine, process, sample, mode));
	add_chain(machine, sample->chain, mode, branches || dump);
	add_later_callers(machine, later_callers, mode);
	if (branches)
		add_branches(machine, sample->branches, mode);
	else if (dump)
		add_unwound(machine, process, attr, sample, mode);
	return machine_stack(machine, process, sample->tid, 0);
}

/* Faults and tracepoints are told where they happen. A counter or a timer has to interrupt. */
static bool is_exact(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE
		       ? !event_is_cpu_time(attr->type, attr->config)
		       : attr->type == PERF_TYPE_TRACEPOINT || attr->precise_ip >= 2;
}

static bool offer(struct machine *machine, struct sample *sample, size_t event, uint64_t period)
{
	while (machine->events.count <= event)
		*LIST_ADD(&machine->events) = 0;
	if (!machine->events.items[event]) {
		const struct recorded_event *recorded = &machine->file.events.items[event];
		uint32_t number = profile_event(machine->profile, recorded->name);

		machine->profile->events.items[number].exact = is_exact(&recorded->attr);
		machine->events.items[event] = number + 1;
	}
	sample->event = machine->events.items[event] - 1;
	sample->file_event = event;
	sample->period = period;
	return import_offer(machine->import, sample);
}

static bool take_sample(struct machine *machine, const struct record *record,
			struct recorded_sample *taken, struct cursor later_callers)
{
	uint64_t type = machine->file.events.items[record->event].attr.sample_type, period;
	size_t event;
	struct sample sample = { .event = 0,
				 .stack = stack_of(machine, record, taken, later_callers),
				 .comm = machine_comm(
					 machine,
					 space_thread(&machine->space, taken->pid, taken->tid)),
				 .pid = taken->pid,
				 .tid = taken->tid,
				 .cpu = taken->cpu,
				 .time_ns = type & PERF_SAMPLE_TIME ? record->time_ns : GAP,
				 .count = 1,
				 .has_chain = type & PERF_SAMPLE_CALLCHAIN,
				 .file = &machine->file,
				 .raw = taken->raw };

	if (!cursor_left(&taken->counts))
		return offer(machine, &sample, record->event, taken->period) &&
		       (!machine->has_switches || offcpu_take_sample(machine, &sample));
	while (perfdata_next_count(&machine->file, record, &taken->counts, &event, &period))
		if (!offer(machine, &sample, event, period))
			return false;
	return true;
}

static bool take_completed(void *context, const struct record *record, struct cursor callers)
{
	struct machine *machine = context;
	struct recorded_sample taken;

	return !perfdata_sample(&machine->file, record, &taken) ||
	       take_sample(machine, record, &taken, callers);
}

static bool take_record(void *context, const struct record *record)
{
	struct machine *machine = context;
	struct recorded_sample taken;

	space_advance(&machine->space, record->time_ns);
	while (machine->events_seen < machine->file.events.count)
		machine->has_switches |=
			machine->file.events.items[machine->events_seen++].attr.context_switch;
	if (record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE)
		return offcpu_take_switch(machine, record);
	/* A live recorder tells the time with these. */
	if (record->type == PERF_RECORD_LOST_SAMPLES && machine->has_switches)
		offcpu_catch_up(machine);
	if (record->type == RECORD_CALLCHAIN_DEFERRED)
		return deferred_complete(&machine->deferred, record, take_completed, machine);
	if (record->type != PERF_RECORD_SAMPLE)
		machine_take(machine, record);
	else if (!perfdata_sample(&machine->file, record, &taken))
		machine->file.strays++;
	else if (!deferred_keep(&machine->deferred, record, taken.chain))
		return take_sample(machine, record, &taken, cursor_over("", 0));
	return true;
}

static const char *name_kernel_function(void *context, uint64_t *address)
{
	struct machine *machine = context;
	struct symbol *symbol = machine_kernel_symbol(machine, *address);

	if (!symbol)
		return NULL;
	machine_function(machine, machine->kernel_object, symtab_name(&machine->kernel, symbol),
			 &symbol->note);
	*address = symbol->start - machine->kernel_shift;
	return symtab_name(&machine->kernel, symbol);
}

struct machine *recording_open(struct profile_import *import, struct error *error)
{
	struct machine *machine = mem_alloc(1, sizeof(*machine));
	struct perfdata *file = &machine->file;

	machine_init(machine, import);
	if (!perfdata_open(file, &import->input, error)) {
		machine_free(machine);
		free(machine);
		return NULL;
	}
	file->name_function = name_kernel_function;
	file->naming_context = machine;
	machine->stream = perfdata_stream_open(file, take_record, machine);
	return machine;
}

void recording_read(struct machine *machine)
{
	perfdata_stream_advance(machine->stream);
}

static void tell_of_losses(struct profile_import *import, const struct perfdata *file)
{
	/* Later recorders count the same loss in both ways. */
	uint64_t lost = MAX(file->lost_records, file->lost_samples);

	import->damaged = file->damaged;
	if (file->damaged)
		import_warn(import, "%s", file->damage.message);
	if (lost)
		import_warn(import,
			    "%s: the recorder lost %" PRIu64
			    " records, so the shares may be skewed",
			    import->input.name, lost);
}

void recording_finish(struct machine *machine)
{
	struct profile_import *import = machine->import;
	const struct profile_options *options = import->options;

	perfdata_stream_finish(machine->stream);
	deferred_finish(&machine->deferred, take_completed, machine);
	offcpu_catch_up(machine);
	if (options->excerpts)
		machine_put_excerpts(machine, options->excerpts);
	if (options->code)
		machine_hand_over_code(machine, options->code);
	tell_of_losses(import, &machine->file);
	if (options->inspect)
		options->inspect(import->context, &machine->file);
	machine_free(machine);
	free(machine);
}
