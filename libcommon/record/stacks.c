#include "record/stacks.h"

#include <math.h>
#include <stdlib.h>

#include "space/callers.h"
#include "space/records.h"
#include "symbol/kind.h"

/* With Python's frames and the kernel's, that still fits a record. */
#define MAX_NATIVE_FRAMES 4096
#define SAMPLE_ADDRESS_AT (sizeof(struct perf_event_header) + sizeof(uint64_t))
#define LEAST_TO_JUDGE 20
#define ADVISE_BELOW_PCT 90

static struct binary *open_binary(void *context, struct dso *dso, struct binary_request *request)
{
	mapped_mark_sampled(((struct stacks *)context)->mapped, dso->path);
	request->unwinding_only = true;
	return binary_open(request);
}

static void end_process(void *context, struct space_process *process)
{
	struct stacks *stacks = context;

	python_forget(&stacks->python, process);
	java_forget(&stacks->java, process->pid);
}

void stacks_open(struct stacks *stacks, const struct perf_sampler *sampler,
		 struct description *description, struct synthesizer *synthesizer,
		 struct mapped_files *mapped)
{
	*stacks = (struct stacks){
		.space = { .hooks = { .open_binary = open_binary, .process_ends = end_process },
			   .context = stacks,
			   .pinned = &mapped->pinned },
		.mapped = mapped,
		.python.companion = &stacks->companion,
		.python_names.synthesizer = synthesizer,
		.java.mapped = mapped,
		.is_cramped = sampler->ring_shrunk && sampler->plan->stack_bytes < MAX_STACK_BYTES,
	};
	mapped->pinned.all_binaries = true;
	LIST_EACH(event, &description->events) {
		perfdata_declare_event(&stacks->layout, &event->attr);
		LIST_EACH(id, &event->ids)
			perfdata_declare_id(&stacks->layout, *id);
		event->attr.sample_type &=
			~(uint64_t)(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
		event->attr.sample_regs_user = event->attr.sample_stack_user = 0;
	}
	companion_open(&stacks->companion, sampler, &stacks->layout);
}

void stacks_close(struct stacks *stacks)
{
	space_free(&stacks->space);
	companion_close(&stacks->companion);
	python_free(&stacks->python);
	python_names_free(&stacks->python_names);
	java_free(&stacks->java);
	perfdata_close(&stacks->layout);
	free(stacks->native.frames.items);
	free(stacks->chain.items);
	free(stacks->suspect);
	buf_free(&stacks->record);
}

/* What a process had mapped goes with an exec. A reader can do without knowing, but here an old
 * interpreter must not be taken for the new program's. */
static void follow_name(struct stacks *stacks, const struct record *record)
{
	struct cursor body = record->body;
	int64_t pid = (int32_t)cursor_u32(&body), tid = (int32_t)cursor_u32(&body);

	if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
		space_reset_process(&stacks->space, space_process(&stacks->space, pid));
	java_notice_thread(&stacks->java, pid, space_thread(&stacks->space, pid, tid)->name);
}

void stacks_follow(struct stacks *stacks, const struct perf_event_header *header)
{
	struct record record;

	if (!perfdata_place(&stacks->layout, header, &record))
		return;
	space_advance(&stacks->space, record.time_ns);

	struct space_addition added = space_take(&stacks->space, NULL, &record);

	if (record.type == PERF_RECORD_COMM)
		follow_name(stacks, &record);
	/* An interpreter by any other name is found when a stack first has it. */
	if (added.process && added.mapping &&
	    code_is_interpreter(basename(added.mapping->dso->path)))
		python_notice(&stacks->python, &stacks->space, added.process, added.mapping);
}

/* A chain holds return addresses, of which a reader takes 1 off. Only its first is taken as it is.
 */
static struct native_frame *add_frame(struct stacks *stacks, struct space_process *process,
				      const struct caller_walk *walk)
{
	const struct space_mapping *mapping = walk->mapping;
	const struct cpython *python =
		mapping ? python_notice(&stacks->python, &stacks->space, process, mapping) : NULL;
	bool is_first = !stacks->native.frames.count,
	     is_compiled = mapping && mapping->dso->kind == DSO_ANONYMOUS;
	struct native_frame *frame = LIST_RESERVE(&stacks->native.frames, 1);

	*frame = (struct native_frame){ .address = walk->unwinder.pc +
						   (walk->unwinder.exact && !is_first),
					.end = UINT64_MAX,
					.is_interpreter = python,
					.is_loop = python && cpython_is_loop(python, walk->address),
					.is_stub = is_compiled && !is_first && frame[-1].is_loop };
	stacks->native.frames.count++;
	if (is_compiled)
		java_notice_code(&stacks->java, process->pid, walk->unwinder.pc);
	return frame;
}

/* The kernel has followed the frame pointers too, and not only within the copy. That leads on from
 * the system stack of a Go thread to its goroutine's. `callers` is its chain from there. */
static bool borrow_callers(struct stacks *stacks, struct space_process *process,
			   struct caller_walk *walk, struct cursor callers)
{
	walk->unwinder.exact = false;
	while ((walk->unwinder.pc = cursor_u64(&callers)) && walk_locate(walk)) {
		add_frame(stacks, process, walk);
		if (unwind_is_outermost(&walk->unwinder, walk->binary, walk->address))
			return true;
	}
	return false;
}

static void suspect(struct stacks *stacks, const struct space_mapping *mapping)
{
	const char *name = !mapping ? "unknown code"
			   : mapping->dso->kind == DSO_ANONYMOUS
				   ? "code that was compiled as it ran"
				   : mapping->dso->path;

	if (!stacks->suspect_lead) {
		free(stacks->suspect);
		stacks->suspect = mem_string(name);
	}
	stacks->suspect_lead += strcmp(stacks->suspect, name) == 0 ? 1 : UINT64_MAX;
}

/* `callers` are those that the kernel found by frame pointers. */
static enum cut walk_stack(struct stacks *stacks, struct space_process *process,
			   struct caller_walk *walk, struct cursor callers)
{
	struct unwinder *unwinder = &walk->unwinder;
	uint64_t first_frame_pointer = unwind_frame_pointer(unwinder);
	const struct space_mapping *last;
	enum unwind_result result;

	do {
		struct native_frame *frame = add_frame(stacks, process, walk);

		last = walk->mapping;
		result = frame->is_stub ? walk_step_over_stub(walk) : walk_step(walk);
		frame->end = result == UNWIND_CALLER ? unwind_stack_pointer(unwinder) : UINT64_MAX;
		/* A handler returns to the very start of the code that leaves it. */
		frame->address += result == UNWIND_CALLER && unwinder->exact &&
				  frame > stacks->native.frames.items;
	} while (result == UNWIND_CALLER && stacks->native.frames.count < MAX_NATIVE_FRAMES);
	if (result == UNWIND_OUTERMOST)
		return CUT_NONE;

	bool too_deep = result == UNWIND_CALLER || unwinder->past_the_copy;
	size_t followed = result == UNWIND_FAILED && unwinder->by_frame_pointer
				  ? unwind_count_frame_pointers(unwinder, first_frame_pointer)
				  : SIZE_MAX;

	cursor_take(&callers, followed == SIZE_MAX ? UINT64_MAX : followed * sizeof(uint64_t));
	if (borrow_callers(stacks, process, walk, callers))
		return CUT_NONE;
	if (!too_deep)
		suspect(stacks, last);
	return too_deep ? CUT_TOO_DEEP : CUT_NO_RULES;
}

/* In exit and exec, a task has registers and no stack. So has one whose stack is just growing, but
 * that is in a fault. */
static bool has_left_its_stack(const struct caller_walk *walk, const struct recorded_sample *sample)
{
	return !cursor_left(&sample->stack) &&
	       (!walk->binary
			? !walk->mapping
			: unwind_is_in_system_call(&walk->unwinder, walk->binary, walk->address));
}

/* Fills `native`. `user` is the kernel's chain of the process's own code. */
static enum cut find_frames(struct stacks *stacks, const struct record *record,
			    const struct recorded_sample *sample, const struct unwinder *start,
			    struct cursor user, bool hurry)
{
	struct space_process *process = space_process(&stacks->space, sample->pid);
	struct caller_walk walk = { .space = &stacks->space,
				    .process = process,
				    .unwinder = *start };
	bool in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;

	stacks->native.frames.count = 0;
	/* A thread of the kernel's has no registers, and those of a 32-bit process are not read. */
	if (!start->pc) {
		while (cursor_left(&user))
			LIST_ADD(&stacks->native.frames)->address = cursor_u64(&user);
		return stacks->native.frames.count ? CUT_NO_RULES : CUT_NONE;
	}
	if (hurry) {
		LIST_ADD(&stacks->native.frames)->address = walk.unwinder.pc;
		return CUT_HURRIED;
	}
	walk_locate(&walk);
	if (in_kernel && has_left_its_stack(&walk, sample))
		return CUT_NONE;
	cursor_take(&user, sizeof(uint64_t));
	return walk_stack(stacks, process, &walk, user);
}

/* Copies the kernel's part of a chain, and returns the process's. */
static struct cursor take_kernel_chain(address_list *chain, struct cursor addresses)
{
	chain->count = 0;
	for (uint64_t address; cursor_left(&addresses) &&
			       (address = cursor_u64(&addresses)) != (uint64_t)PERF_CONTEXT_USER;)
		*LIST_ADD(chain) = address;
	return addresses;
}

/* The chain is the last part but for a tracepoint's fields, once registers and stack have gone. A
 * label takes the place of the sample's own address, which at a switch is always the scheduler's.
 */
static const struct perf_event_header *rewrite(struct stacks *stacks, const struct record *record,
					       const struct recorded_sample *sample, uint64_t label)
{
	struct buf *out = &stacks->record;

	out->length = 0;
	record_begin(out, PERF_RECORD_SAMPLE, record->misc);
	buf_add(out, record->body.at,
		(size_t)(sample->chain.at - record->body.at) - sizeof(uint64_t));
	if (label)
		memcpy(out->data + SAMPLE_ADDRESS_AT, &label, sizeof(label));
	buf_u64(out, stacks->chain.count);
	buf_add(out, stacks->chain.items, stacks->chain.count * sizeof(uint64_t));
	if (cursor_left(&sample->raw))
		buf_add(out, sample->chain.end, (size_t)(sample->raw.end - sample->chain.end));
	record_end(out, 0);
	return (const void *)out->data;
}

static void add_woven(struct stacks *stacks, enum cut cut, const struct python_stack *python)
{
	stacks->native.is_whole = cut == CUT_NONE;
	if (stacks->native.frames.count)
		*LIST_ADD(&stacks->chain) = (uint64_t)PERF_CONTEXT_USER;
	if (!weave(&stacks->chain, &stacks->native, python, &stacks->python_names)) {
		*LIST_ADD(&stacks->chain) = TRUNCATED_ADDRESS;
		cut = cut ? cut : CUT_TOO_DEEP;
	}
	stacks->cuts[cut]++;
}

const struct perf_event_header *stacks_unwind(struct stacks *stacks,
					      const struct perf_event_header *header, bool hurry)
{
	struct recorded_sample sample;
	struct record record;
	struct unwinder start;

	if (!perfdata_place(&stacks->layout, header, &record) ||
	    !perfdata_sample(&stacks->layout, &record, &sample))
		return NULL;
	if (!(stacks->layout.events.items[record.event].attr.sample_type &
	      PERF_SAMPLE_STACK_USER)) {
		companion_take(&stacks->companion, &sample, &stacks->python_names);
		return NULL;
	}
	space_advance(&stacks->space, record.time_ns);
	unwind_start(&start, UNWIND_OWN_MACHINE, UNWIND_OWN_REGISTERS, sample.registers,
		     sample.stack);

	uint64_t label;
	const struct python_stack *python =
		companion_complete(&stacks->companion, &sample, start.stack_start, &label);

	start.stack = sample.stack;

	enum cut cut = find_frames(stacks, &record, &sample, &start,
				   take_kernel_chain(&stacks->chain, sample.chain), hurry);

	add_woven(stacks, cut, python);
	return rewrite(stacks, &record, &sample, label);
}

void stacks_add_callers(struct stacks *stacks, int64_t pid, const struct unwinder *start,
			const struct python_stack *python)
{
	struct space_process *process = space_process(&stacks->space, pid);
	struct caller_walk walk = { .space = &stacks->space,
				    .process = process,
				    .unwinder = *start };

	stacks->native.frames.count = 0;
	if (!start->pc)
		return;
	walk_locate(&walk);
	add_woven(stacks, walk_stack(stacks, process, &walk, cursor_over("", 0)), python);
}

static double pct_of(const struct stacks *stacks, enum cut cut)
{
	uint64_t all = 0;

	for (int kind = 0; kind < CUT_KINDS; kind++)
		all += stacks->cuts[kind];
	return all ? (double)stacks->cuts[cut] / (double)all * 100 : NAN;
}

double stacks_whole_pct(const struct stacks *stacks)
{
	return pct_of(stacks, CUT_NONE);
}

void stacks_advise(const struct stacks *stacks)
{
	enum cut most = CUT_TOO_DEEP;

	python_advise(&stacks->python);
	companion_advise(&stacks->companion);
	java_advise(&stacks->java);
	for (enum cut cut = most; cut < CUT_KINDS; cut++)
		most = stacks->cuts[cut] > stacks->cuts[most] ? cut : most;
	if (stacks_whole_pct(stacks) >= ADVISE_BELOW_PCT || stacks->cuts[most] < LEAST_TO_JUDGE ||
	    stacks->java.without_frame_pointers)
		return;
	if (most == CUT_TOO_DEEP)
		notice("%.0f%% of the stacks are truncated, since they are deeper than what a sample copies%s",
		       pct_of(stacks, most),
		       stacks->is_cramped	  ? "; raise ulimit -l for more"
		       : !stacks->companion.probe ? "; root copies four times as much"
						  : "");
	else if (most == CUT_HURRIED)
		notice("%.0f%% of the stacks are truncated, since samples came faster than they could be unwound; sample less often, or use --call-graph fp",
		       pct_of(stacks, most));
	else
		notice("%.0f%% of the stacks are truncated, most in %s, which has neither readable unwinding tables nor frame pointers",
		       pct_of(stacks, most), stacks->suspect ? stacks->suspect : "32-bit code");
}
