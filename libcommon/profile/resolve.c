/* From addresses to frames. An answer stands until its process has a new generation. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/spread.h"
#include "profile/machine.h"

#define MAX_INLINED 64

/* All that an address is, before it becomes frames. */
struct found {
	uint32_t function;
	uint64_t function_start;
	const struct space_mapping *mapping; /* NULL if none is known */
	struct binary *binary;
	uint64_t address; /* in the binary */
	const char *file;
	uint32_t line;
	const void *body_key; /* NULL if it is in no known body */
	struct body body;
};

uint32_t machine_function(struct machine *machine, uint32_t object, const char *name,
			  uint32_t *note)
{
	if (!*note) {
		char *plain = symbol_demangle(name);

		*note = profile_function(machine->profile, object, plain) + 1;
		free(plain);
	}
	return *note - 1;
}

static void find_in_kernel(struct machine *machine, uint64_t ip, struct found *found)
{
	struct profile *profile = machine->profile;

	found->mapping = maps_find(&machine->space.modules, ip);
	if (!found->mapping)
		found->mapping = maps_find(&machine->space.kernel, ip);

	uint32_t object = machine_object(machine, found->mapping);

	if (object && found->mapping->dso->kind == DSO_KERNEL_FUNCTION) {
		found->function = profile_function(profile, object, found->mapping->dso->path);
		return;
	}

	struct symbol *symbol = object ? machine_kernel_symbol(machine, ip) : NULL;

	if (symbol) {
		found->function = machine_function(
			machine, object, symtab_name(&machine->kernel, symbol), &symbol->note);
		found->function_start = symbol->start - machine->kernel_shift;
		found->body_key = symbol;
		found->body = (struct body){ .function = found->function,
					     .start = symbol->start,
					     .bytes = symtab_extent(&machine->kernel, symbol) };
		return;
	}
	found->function = profile_function(profile, object, "");
	if (object)
		profile->objects.items[object].trouble =
			object != machine->kernel_object && machine->kernel_shift
				? "modules have moved since the recording"
				: machine->kernel_trouble;
}

/* A dump also names code within the runtime's own binary. A map has no times, so it is trusted only
 * where there is no file. */
static bool find_compiled(struct machine *machine, struct space_process *process, uint64_t ip,
			  struct found *found)
{
	uint32_t object = machine_object(machine, found->mapping);
	bool anonymous = object && found->mapping->dso->kind == DSO_ANONYMOUS;

	if (anonymous && !process->data)
		machine_load_map(machine, process);

	struct compiled *compiled = process->data;
	struct jit_code *code = compiled && (anonymous || !object || compiled->from_dump)
					? jit_find(&compiled->jit, ip)
					: NULL;

	if (!code)
		return false;

	const char *name = compiled->jit.names.data + code->name;

	found->function = machine_function(machine, compiled->object,
					   name[0] ? name : "[anonymous]", &code->note);
	found->function_start = code->start;
	found->body_key = code;
	found->body = (struct body){ .function = found->function,
				     .start = code->start,
				     .bytes = code->bytes,
				     .binary = NULL,
				     .jit = &compiled->jit,
				     .compiled = code };
	found->line = machine->import->options->lines
			      ? jit_line_at(&compiled->jit, code, ip, &found->file)
			      : 0;
	return true;
}

static void find_in_process(struct machine *machine, struct space_process *process, uint64_t ip,
			    struct found *found)
{
	found->mapping = maps_find(&process->maps, ip);
	if (find_compiled(machine, process, ip, found))
		return;

	uint32_t object = machine_object(machine, found->mapping);
	struct binary *binary = found->binary =
		space_binary_at(&machine->space, found->mapping, ip, &found->address);
	struct symbol *symbol = binary ? binary_function_at(binary, found->address) : NULL;

	if (!symbol) {
		found->function = profile_function(
			machine->profile, object,
			!object && ip == TRUNCATED_ADDRESS - 1 ? CODE_TRUNCATED : "");
		return;
	}
	if (!symbol->note) {
		char *name = binary_function_name(binary, symbol);

		symbol->note = profile_function(machine->profile, object, name) + 1;
		free(name);
	}
	found->function = symbol->note - 1;
	found->function_start = ip - (found->address - symbol->start);
	found->body_key = symbol;
	found->body = (struct body){ .function = found->function,
				     .start = symbol->start,
				     .bytes = symtab_extent(&binary->functions, symbol),
				     .binary = binary };
}

static void add_places(struct machine *machine, struct profile_frame frame,
		       const struct found *found, struct answer *answer)
{
	const struct profile_options *options = machine->import->options;
	struct profile *profile = machine->profile;
	uint32_t object = profile->functions.items[found->function].object;
	struct source_place places[MAX_INLINED];
	size_t count = binary_places(found->binary, found->address, places,
				     options->inlines ? MAX_INLINED : 1);

	answer->first = (uint32_t)machine->chains.count;
	for (answer->count = (uint32_t)count; count--; frame.inlined = 1) {
		if (places[count].inlined)
			frame.function = machine_function(machine, object, places[count].inlined,
							  &(uint32_t){ 0 });
		frame.file = options->lines && places[count].file
				     ? profile_string(profile, places[count].file)
				     : 0;
		frame.line = frame.file ? (uint32_t)places[count].line : 0;
		*LIST_ADD(&machine->chains) = profile_frame(profile, &frame);
	}
	if (answer->count == 1)
		answer->first = machine->chains.items[--machine->chains.count];
}

static void work_out(struct machine *machine, struct space_process *process, struct answer *answer)
{
	const struct profile_options *options = machine->import->options;
	uint64_t ip = answer->place.ip - answer->place.returning;
	struct found found = { 0 };
	struct profile_frame frame;

	if (machine_find_python(machine, ip, &frame)) {
		answer->count = 1;
		answer->first = profile_frame(machine->profile, &frame);
		return;
	}
	if (answer->place.mode == PERF_RECORD_MISC_KERNEL)
		find_in_kernel(machine, ip, &found);
	else if (answer->place.mode == PERF_RECORD_MISC_USER)
		find_in_process(machine, process, ip, &found);
	frame = (struct profile_frame){
		.address = 0,
		.function = found.function,
		.file = found.file ? profile_string(machine->profile, found.file) : 0,
		.line = found.line
	};

	if (options->addresses) {
		frame.address = answer->place.ip;
		frame.offset = found.function_start
				       ? (uint32_t)(answer->place.ip - found.function_start)
				       : 0;
		frame.mapping = machine_mapping(machine, found.mapping);
	}
	if (options->code && found.body_key)
		frame.body = code_add_body(options->code, found.body_key, &found.body);
	if (!found.binary || !found.binary->code || (!options->lines && !options->inlines)) {
		answer->count = 1;
		answer->first = profile_frame(machine->profile, &frame);
		return;
	}

	/* Reading DWARF is too slow to do again in each generation. */
	uint64_t key[] = { machine_object(machine, found.mapping), found.address, frame.address,
			   frame.mapping };
	size_t number = intern_add(&machine->detailed, key, sizeof(key));

	if (number == machine->detailed_answers.count)
		add_places(machine, frame, &found, LIST_ADD(&machine->detailed_answers));
	answer->count = machine->detailed_answers.items[number].count;
	answer->first = machine->detailed_answers.items[number].first;
}

static bool same_place(const struct stack_address *a, const struct stack_address *b)
{
	return memcmp(a, b, sizeof(*a)) == 0;
}

static uint32_t push_place(struct machine *machine, struct space_process *process, uint32_t stack,
			   const struct stack_address *place, bool top_is_new)
{
	struct answer *answer =
		&machine->answers[spread(place->ip + (uint64_t)process->pid, ANSWER_BITS)];

	if (answer->generation != process->generation || !same_place(&answer->place, place)) {
		*answer = (struct answer){ .place = *place, .generation = process->generation };
		work_out(machine, process, answer);
	}

	const uint32_t *frames =
		answer->count == 1 ? &answer->first : &machine->chains.items[answer->first];
	bool hides = machine->profile->has_python && !machine->import->options->interpreter_frames;

	for (uint32_t i = 0; i < answer->count; i++)
		stack = hides ? machine_push_past_interpreter(machine, stack, frames[i], top_is_new)
			      : profile_push(machine->profile, stack, frames[i]);
	return stack;
}

size_t machine_known_callers(const struct machine *machine, const struct space_process *process,
			     int64_t tid, struct cursor chain)
{
	const struct recent *recent = &machine->recent[(uint64_t)tid % RECENT_STACKS];
	size_t most = MIN(recent->user_callers, cursor_left(&chain) / sizeof(uint64_t)), same = 0;

	if (recent->generation != process->generation || chain.swapped)
		return 0;
	while (same < most &&
	       memcmp(&recent->steps.items[same].place.ip,
		      chain.end - (same + 1) * sizeof(uint64_t), sizeof(uint64_t)) == 0)
		same++;
	return same ? same - 1 : 0;
}

uint32_t machine_stack(struct machine *machine, struct space_process *process, int64_t tid,
		       size_t known_callers)
{
	struct recent *recent = &machine->recent[(uint64_t)tid % RECENT_STACKS];
	const struct stack_address *place = machine->places.items + machine->places.count;
	size_t depth = known_callers + machine->places.count, known = 0, at = known_callers;

	if (!machine->answers)
		machine->answers = mem_alloc(1 << ANSWER_BITS, sizeof(*machine->answers));
	if (recent->generation == process->generation)
		known = MIN(recent->steps.count, depth);
	recent->generation = process->generation;
	recent->steps.count = 0;

	struct recent_step *steps = LIST_RESERVE(&recent->steps, depth);

	for (; at < known && same_place(&steps[at].place, place - 1); at++)
		place--;

	uint32_t stack = at ? steps[at - 1].stack : PROFILE_NONE;

	for (; at < depth; at++) {
		stack = push_place(machine, process, stack, --place,
				   at < 2 || stack != steps[at - 2].stack);
		steps[at] = (struct recent_step){ .place = *place, .stack = stack };
	}
	for (at = known_callers; at < depth && is_user_caller(&steps[at].place);)
		at++;
	recent->user_callers = at;
	recent->steps.count = depth;
	return stack;
}
