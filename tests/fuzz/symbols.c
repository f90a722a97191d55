/* A jitdump; or else a perf map and kallsyms, each of which skips what is not its own. Any bytes
 * also pass for a table of Python's lines. */
#include "fuzz.h"

#include "symbol/cpython.h"
#include "symbol/jit.h"
#include "symbol/kind.h"
#include "symbol/symtab.h"

static void read_python_lines(struct cursor table)
{
	for (unsigned minor = CPYTHON_OLDEST_MINOR; minor <= 11; minor++) {
		line_runs runs = { 0 };

		cpython_read_lines(&runs, table, 1, minor);
		cpython_line_at(&runs, (int64_t)cursor_left(&table));
		free(runs.items);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct input input = fuzz_input(bytes, length);
	struct symtab kernel = { 0 };
	struct jit jit = { 0 };

	if (!jit_read_dump(&jit, &input, true)) {
		jit_read_map(&jit, &input);
		input_seek(&input, 0);
		symtab_read_kallsyms(&kernel, &input, "_text");
	}
	jit_advance(&jit, INT64_MAX);
	LIST_EACH(code, &jit.codes) {
		const struct jit_code *found = jit_find(&jit, code->start);

		if (found)
			jit_line_at(&jit, found, code->start, &(const char *){ NULL });
		symtab_find(&kernel, code->start);
		free(code_name_brief(jit.names.data + code->name));
		free(code_name_without_tier(jit.names.data + code->name));
	}
	read_python_lines(cursor_over(bytes, length));
	symtab_free(&kernel);
	jit_free(&jit);
	input_close(&input);
	return 0;
}
