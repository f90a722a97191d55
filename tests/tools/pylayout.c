/* pylayout BINARY: the offsets that precord would use for that Python, as NAME=OFFSET lines. */
#include <stdio.h>

#include "symbol/cpython.h"

#define SHOW(member) printf(#member "=%d\n", python.layout.member)

int main(int argc, char **argv)
{
	struct binary *binary = binary_open(&(struct binary_request){ .path = argv[argc - 1] });
	struct cpython python = { 0 };
	bool understood = binary->code && cpython_describe(binary, &python) && python.is_understood;

	SHOW(first_interpreter);
	SHOW(next_interpreter);
	SHOW(first_thread);
	SHOW(next_thread);
	SHOW(thread_id);
	SHOW(current);
	SHOW(cframe_current);
	SHOW(cframe_previous);
	SHOW(frame_previous);
	SHOW(frame_code);
	SHOW(frame_instruction);
	SHOW(frame_mark);
	SHOW(code_name);
	SHOW(code_file);
	SHOW(code_lines);
	SHOW(code_first_line);
	SHOW(code_instructions);
	SHOW(ascii_header);
	SHOW(wide_header);
	binary_close(binary);
	return !understood;
}
