/* Python's frames in a recording: their names, and the interpreter's frames that they stand for. */
#include <stdlib.h>

#include "profile/machine.h"

#define MAX_FUNCTIONS (1 << 24)

bool machine_take_python_name(struct machine *machine, const struct record *record)
{
	struct profile *profile = machine->profile;
	struct cursor body = record->body;
	uint64_t number = (cursor_u64(&body) - PYTHON_ADDRESSES) / PYTHON_FUNCTION_ADDRESSES;

	if (record->type != PERF_RECORD_KSYMBOL || number >= MAX_FUNCTIONS)
		return false;
	/* They are numbered as they come. */
	if (number != machine->python_functions.count)
		return true;
	cursor_take(&body, 8);

	char *name = cursor_string(body);

	cursor_take(&body, strlen(name) + 1);

	char *file = cursor_string(body);

	*LIST_ADD(&machine->python_functions) = (struct python_function){
		.function = profile_function(
			profile,
			code_is_waiting(name)
				? machine->kernel_object
				: profile_object_from_path(profile, PYTHON_OBJECT, NULL),
			name),
		.file = profile_string(profile, file)
	};
	free(name);
	free(file);
	return true;
}

bool machine_find_python(struct machine *machine, uint64_t address, struct profile_frame *frame)
{
	const struct profile_options *options = machine->import->options;
	uint64_t number = (address - PYTHON_ADDRESSES) / PYTHON_FUNCTION_ADDRESSES;
	uint32_t line = (uint32_t)(address % PYTHON_FUNCTION_ADDRESSES);

	if (number >= machine->python_functions.count)
		return false;

	const struct python_function *python = &machine->python_functions.items[number];

	*frame = (struct profile_frame){ .function = python->function };
	if (python->file && (options->lines || options->addresses)) {
		frame->file = python->file;
		frame->line = line;
	}
	frame->address = options->addresses ? address : 0;
	return true;
}

static enum code_role role_of_frame(const struct profile *profile, uint32_t frame)
{
	return profile->functions.items[profile->frames.items[frame].function].role;
}

static enum code_role role_on_top(const struct profile *profile, uint32_t stack)
{
	return role_of_frame(profile, profile->stacks.items[stack].frame);
}

/* Between two Python functions, or one and an extension, the interpreter only passes the call on.
 * Above the last one it may do real work, so there only its loop and known dispatch go. */
uint32_t machine_push_past_interpreter(struct machine *machine, uint32_t stack, uint32_t frame,
				       bool top_is_new)
{
	struct profile *profile = machine->profile;
	enum code_role role = role_of_frame(profile, frame);
	uint32_t below = stack;

	if (role_on_top(profile, stack) == ROLE_PYTHON && role != ROLE_PYTHON &&
	    (top_is_new || role == ROLE_DISPATCH))
		return stack;
	while ((role == ROLE_PYTHON || role == ROLE_EXTENSION) &&
	       (role_on_top(profile, below) == ROLE_INTERPRETER ||
		role_on_top(profile, below) == ROLE_DISPATCH))
		below = profile->stacks.items[below].caller;
	if (role == ROLE_PYTHON || role_on_top(profile, below) == ROLE_PYTHON)
		stack = below;
	return profile_push(profile, stack, frame);
}
