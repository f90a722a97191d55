/* Functions by address. All zero is empty. */
#pragma once

#include "base/input.h"

enum symbol_rank {
	SYMBOL_NAMELESS, /* only its bounds are known */
	SYMBOL_WEAK,
	SYMBOL_LOCAL,
	SYMBOL_GLOBAL,
};

struct symbol {
	uint64_t start;
	uint32_t size; /* 0 if it reaches to the next */
	uint32_t name;
	uint32_t note; /* for the table's user; 0 at first */
	uint8_t rank;
};

struct symtab {
	LIST(struct symbol) symbols;
	struct buf names;
};

void symtab_add(struct symtab *table, uint64_t start, uint64_t size, enum symbol_rank rank,
		const char *name, size_t length);
/* After the last. Of several names for one address it keeps the one that perf would. */
void symtab_finish(struct symtab *table);
struct symbol *symtab_find(const struct symtab *table, uint64_t address);
/* Its size, or how far it reaches. */
uint64_t symtab_extent(const struct symtab *table, const struct symbol *symbol);
void symtab_free(struct symtab *table);

static inline const char *symtab_name(const struct symtab *table, const struct symbol *symbol)
{
	return table->names.data + symbol->name;
}

/* Fills and finishes it from the format of /proc/kallsyms. Returns the address of the symbol
 * `anchor`, or 0. */
uint64_t symtab_read_kallsyms(struct symtab *table, struct input *input, const char *anchor);
/* The same for variables, which only a kernel with KALLSYMS_ALL lists. */
void symtab_read_kernel_variables(struct symtab *table, struct input *input);

/* demangle.c: a name of C++ or Rust as its source has it, without parameters; any other as it is.
 * The caller frees it. */
char *symbol_demangle(const char *name);
