/* A jitdump; or else a perf map and kallsyms, each of which skips what is not its own. */
#include "fuzz.h"

#include "symbol/jit.h"
#include "symbol/kind.h"
#include "symbol/symtab.h"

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
	symtab_free(&kernel);
	jit_free(&jit);
	input_close(&input);
	return 0;
}
