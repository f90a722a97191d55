/* What precord --embed stores, out of its compression: each entry's value, by its kind. */
#include "fuzz.h"

#include "profile/machine.h"
#include "symbol/excerpt.h"

static void take_binary(struct cursor value)
{
	struct binary *binary = binary_open(&(struct binary_request){ .path = "" });
	struct buf code = { 0 };

	excerpt_take_binary(binary, value);
	LIST_EACH(symbol, &binary->functions.symbols) {
		struct cursor bytes = binary_bytes(binary, symbol->start, symbol->size % 4096);

		code.length = 0;
		buf_add(&code, bytes.at, cursor_left(&bytes));
	}
	buf_free(&code);
	binary_close(binary);
}

static void take_jit(struct cursor value)
{
	struct jit jit = { 0 };
	struct buf code = { 0 };

	excerpt_take_jit(&jit, value);
	jit_advance(&jit, INT64_MAX);
	LIST_EACH(each, &jit.codes) {
		jit_line_at(&jit, each, each->start, &(const char *){ NULL });
		jit_put_instructions(&jit, each, &code);
	}
	buf_free(&code);
	jit_free(&jit);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	for (struct cursor annex = cursor_over(bytes, length); cursor_left(&annex);) {
		uint64_t kind = cursor_varint(&annex);

		cursor_counted(&annex);
		(kind == EXCERPT_JIT ? take_jit : take_binary)(cursor_counted(&annex));
	}
	return 0;
}
