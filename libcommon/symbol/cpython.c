#include "symbol/cpython.h"

#include <stdio.h>

#define FIRST_PUBLISHING_MINOR 13
#define DEBUG_COOKIE "xdebugpy"
#define DEBUG_FREE_THREADED_AT 16

/* tests/python.bats checks these against each version's own headers. From 3.13 the interpreter
 * publishes its offsets, in a table at the start of _PyRuntime. Those rows say where in that table
 * each is. */
static const struct cpython_layout layouts[] = {
	{ .minor = 9,
	  .first_interpreter = 32,
	  .next_interpreter = 0,
	  .first_thread = 8,
	  .next_thread = 8,
	  .thread_id = 176,
	  .current = 24,
	  .frame_previous = 24,
	  .frame_code = 32,
	  .frame_instruction = 104,
	  .code_name = 112,
	  .code_file = 104,
	  .code_lines = 120,
	  .code_first_line = 40,
	  .ascii_header = 48,
	  .wide_header = 72 },
	{ .minor = 10,
	  .first_interpreter = 32,
	  .next_interpreter = 0,
	  .first_thread = 8,
	  .next_thread = 8,
	  .thread_id = 176,
	  .current = 24,
	  .frame_previous = 24,
	  .frame_code = 32,
	  .frame_instruction = 96,
	  .code_name = 112,
	  .code_file = 104,
	  .code_lines = 120,
	  .code_first_line = 40,
	  .ascii_header = 48,
	  .wide_header = 72 },
	{ .minor = 11,
	  .first_interpreter = 40,
	  .next_interpreter = 0,
	  .first_thread = 16,
	  .next_thread = 8,
	  .thread_id = 152,
	  .current = 56,
	  .cframe_current = 8,
	  .cframe_previous = 16,
	  .frame_previous = 48,
	  .frame_code = 32,
	  .frame_instruction = 56,
	  .frame_mark = 68,
	  .code_name = 128,
	  .code_file = 112,
	  .code_lines = 136,
	  .code_first_line = 72,
	  .code_instructions = 184,
	  .ascii_header = 48,
	  .wide_header = 72 },
	{ .minor = 12,
	  .first_interpreter = 40,
	  .next_interpreter = 0,
	  .first_thread = 72,
	  .next_thread = 8,
	  .thread_id = 136,
	  .current = 56,
	  .cframe_current = 0,
	  .cframe_previous = 8,
	  .frame_previous = 8,
	  .frame_code = 0,
	  .frame_instruction = 56,
	  .frame_mark = 70,
	  .code_name = 128,
	  .code_file = 112,
	  .code_lines = 136,
	  .code_first_line = 68,
	  .code_instructions = 192,
	  .ascii_header = 40,
	  .wide_header = 56 },
	{ .minor = 13,
	  .first_interpreter = 40,
	  .next_interpreter = 64,
	  .first_thread = 72,
	  .next_thread = 168,
	  .thread_id = 192,
	  .current = 184,
	  .frame_previous = 232,
	  .frame_code = 240,
	  .frame_instruction = 248,
	  .frame_mark = 264,
	  .code_name = 296,
	  .code_file = 280,
	  .code_lines = 304,
	  .code_first_line = 312,
	  .code_instructions = 344,
	  .ascii_header = 40,
	  .wide_header = 56 },
	{ .minor = 14,
	  .first_interpreter = 40,
	  .next_interpreter = 64,
	  .first_thread = 72,
	  .next_thread = 192,
	  .thread_id = 216,
	  .current = 208,
	  .frame_previous = 256,
	  .frame_code = 264,
	  .frame_instruction = 272,
	  .frame_mark = 288,
	  .code_name = 336,
	  .code_file = 320,
	  .code_lines = 344,
	  .code_first_line = 352,
	  .code_instructions = 384,
	  .ascii_header = 40,
	  .wide_header = 56 },
};

_Static_assert(ARRAY_LEN(layouts) == CPYTHON_NEWEST_MINOR - CPYTHON_OLDEST_MINOR + 1,
	       "a row for each version");

static uint64_t word_at(const struct binary *binary, uint64_t address)
{
	struct cursor bytes = binary_bytes(binary, address, sizeof(uint64_t));

	return cursor_u64(&bytes);
}

static bool take_published_offsets(const struct binary *binary, struct cpython *python)
{
	struct cpython_layout *layout = &python->layout;
	__u16 *offsets[] = {
		&layout->first_interpreter, &layout->next_interpreter, &layout->first_thread,
		&layout->next_thread,	    &layout->thread_id,	       &layout->current,
		&layout->frame_previous,    &layout->frame_code,       &layout->frame_instruction,
		&layout->frame_mark,	    &layout->code_name,	       &layout->code_file,
		&layout->code_lines,	    &layout->code_first_line,  &layout->code_instructions
	};

	for (size_t i = 0; i < ARRAY_LEN(offsets); i++)
		*offsets[i] = (__u16)word_at(binary, python->runtime + *offsets[i]);
	return cursor_equals(binary_bytes(binary, python->runtime, strlen(DEBUG_COOKIE)),
			     DEBUG_COOKIE);
}

/* No symbol that stripping leaves names the cold part. It is where most of the loop's conditional
 * jumps go that leave it, which on x86-64 are 0f 8x and a distance. gcc splits nothing on arm64. */
static struct address_range find_cold_loop(struct binary *binary, struct address_range loop)
{
	struct cursor code = binary_bytes(binary, loop.start, loop.end - loop.start);
	const struct symbol *leader = NULL;
	size_t lead = 0;

	for (uint64_t next = loop.start + 6; cursor_left(&code) >= 6;
	     cursor_take(&code, 1), next++) {
		struct cursor jump = code;

		if ((cursor_u16(&jump) & 0xf0ff) != 0x800f)
			continue;

		uint64_t target = next + (uint64_t)(int32_t)cursor_u32(&jump);
		const struct symbol *function = binary_bounds_at(binary, target);

		if (!function || (target >= loop.start && target < loop.end))
			continue;
		leader = lead ? leader : function;
		lead = function == leader ? lead + 1 : lead - 1;
	}
	return (struct address_range){ .start = leader ? leader->start : 0,
				       .end = leader ? leader->start + leader->size : 0 };
}

bool cpython_describe(struct binary *binary, struct cpython *python)
{
	enum {
		ANY,
		LOOP,
		RUNTIME,
		CODE_TYPE,
		VERSION,
		FROM_3_10,
		FROM_3_9
	};
	struct export exports[] = { [ANY] = { .name = "PyEval_EvalFrameEx" },
				    [LOOP] = { .name = "_PyEval_EvalFrameDefault" },
				    [RUNTIME] = { .name = "_PyRuntime" },
				    [CODE_TYPE] = { .name = "PyCode_Type" },
				    [VERSION] = { .name = "Py_Version" },
				    [FROM_3_10] = { .name = "PyIter_Send" },
				    [FROM_3_9] = { .name = "PyCMethod_New" } };

	binary_find_exports(binary, "Py", exports, ARRAY_LEN(exports));
	if (!exports[ANY].address && !exports[LOOP].address)
		return false;

	/* Before 3.11 only a function tells the version, but each added to the interface. */
	uint64_t version = exports[VERSION].address
				   ? word_at(binary, exports[VERSION].address) >> 16
			   : exports[FROM_3_10].address ? 0x30a
			   : exports[FROM_3_9].address	? 0x309
							: 0;
	unsigned major = version >> 8 & 0xff, minor = version & 0xff;
	bool is_free_threaded =
		minor >= FIRST_PUBLISHING_MINOR &&
		word_at(binary, exports[RUNTIME].address + DEBUG_FREE_THREADED_AT) == 1;

	*python =
		(struct cpython){ .version = "older than 3.9",
				  .runtime = exports[RUNTIME].address,
				  .code_type = exports[CODE_TYPE].address,
				  .loop = { .start = exports[LOOP].address,
					    .end = exports[LOOP].address + exports[LOOP].bytes } };
	if (version)
		snprintf(python->version, sizeof(python->version), "%u.%u%s", major, minor,
			 is_free_threaded ? " without the GIL" : "");
	if (major != 3 || minor < CPYTHON_OLDEST_MINOR || minor > CPYTHON_NEWEST_MINOR ||
	    is_free_threaded || !python->runtime || !python->code_type)
		return true;
	python->layout = layouts[minor - CPYTHON_OLDEST_MINOR];
	python->is_understood =
		minor < FIRST_PUBLISHING_MINOR || take_published_offsets(binary, python);
	python->cold_loop = find_cold_loop(binary, python->loop);
	return true;
}

bool cpython_is_loop(const struct cpython *python, uint64_t address)
{
	return (address >= python->loop.start && address < python->loop.end) ||
	       (address >= python->cold_loop.start && address < python->cold_loop.end);
}
