/* Functions that no symbol covers. Stripping leaves .eh_frame, which has the bounds of each. */
#include <inttypes.h>

#include "symbol/binary.h"

/* An entry is its length, a link that is 0 unless it describes a function, and then that
 * function's distance from there and its length. Compilers write all four in 32 bits; what another
 * encoding gives does not lie in the file. */
static void read_bounds(struct binary *binary)
{
	uint64_t address = 0;
	struct cursor entries = binary_section(binary, ".eh_frame", &address);
	const unsigned char *first = entries.at;

	while (cursor_left(&entries)) {
		struct cursor entry = cursor_take(&entries, cursor_u32(&entries));
		bool is_function = cursor_u32(&entry);
		uint64_t here = address + (uint64_t)(entry.at - first),
			 start = here + (uint64_t)(int32_t)cursor_u32(&entry),
			 bytes = cursor_u32(&entry);
		struct cursor code = binary_bytes(binary, start, bytes);

		if (is_function && bytes && cursor_left(&code) == bytes)
			*LIST_ADD(&binary->nameless.symbols) = (struct symbol){
				.start = start, .size = (uint32_t)bytes, .rank = SYMBOL_NAMELESS
			};
	}
	buf_putc(&binary->nameless.names, '\0');
	symtab_finish(&binary->nameless);
}

struct symbol *binary_bounds_at(struct binary *binary, uint64_t address)
{
	if (!binary->nameless.names.length && binary->code)
		read_bounds(binary);
	return symtab_find(&binary->nameless, address);
}

struct symbol *binary_function_at(struct binary *binary, uint64_t address)
{
	struct symbol *symbol = symtab_find(&binary->functions, address);

	return symbol ? symbol : binary_bounds_at(binary, address);
}

char *binary_function_name(const struct binary *binary, const struct symbol *symbol)
{
	if (symbol->rank == SYMBOL_NAMELESS)
		return mem_format("%s+0x%" PRIx64, binary->name, symbol->start);
	return symbol_demangle(symtab_name(&binary->functions, symbol));
}
