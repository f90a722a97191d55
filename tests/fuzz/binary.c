/* A program that was profiled: its symbols, Go's tables, and the rules by which its frames unwind.
 * The file's own bytes stand in for a thread's stack. */
#include "fuzz.h"

#include "symbol/cpython.h"
#include "symbol/unwind.h"

#define MOST_FUNCTIONS 32
#define MOST_STEPS 8
#define STACK_START 0x7000

static void unwind_from(struct binary *binary, uint64_t address)
{
	struct unwinder unwinder;

	unwind_start_at(&unwinder, address, STACK_START, STACK_START + 64, address,
			binary_file(binary));
	unwind_is_in_system_call(&unwinder, binary, address);
	for (int step = 0; step < MOST_STEPS; step++)
		if (unwind_step(&unwinder, binary, unwinder.pc) != UNWIND_CALLER)
			break;
}

static void look_into(struct binary *binary, uint64_t address)
{
	const struct symbol *function = binary_function_at(binary, address);
	struct source_place place;

	if (function)
		free(binary_function_name(binary, function));
	go_place_at(binary, address, &place);
	binary_bounds_at(binary, address);
	if (UNWIND_OWN_REGISTERS)
		unwind_from(binary, address);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct input input = fuzz_input(bytes, length);
	char *path = mem_format("/proc/self/fd/%d", input.fd);
	struct binary *binary = binary_open(
		&(struct binary_request){ .path = "", .pinned = path, .symfs = "/nonexistent" });
	struct symtab variables = { 0 };

	for (size_t i = 0; i < binary->functions.symbols.count && i < MOST_FUNCTIONS; i++) {
		struct symbol function = binary->functions.symbols.items[i];

		look_into(binary, function.start);
		look_into(binary, function.start + function.size / 2);
	}
	if (binary->code) {
		binary_read_variables(binary, &variables);
		cpython_describe(binary, &(struct cpython){ 0 });
	}
	symtab_free(&variables);
	binary_close(binary);
	free(path);
	input_close(&input);
	return 0;
}
