#include "symbol/symtab.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/scan.h"
#include "proc/kallsyms.h"

#define MAX_NAME_BYTES 65536
#define MAX_NAMES_BYTES (1 << 30)
/* How far the last symbol reaches if it has no size. */
#define LAST_REACH 4096

void symtab_add(struct symtab *table, uint64_t start, uint64_t size, enum symbol_rank rank,
		const char *name, size_t length)
{
	if (!length || table->names.length > MAX_NAMES_BYTES)
		return;
	*LIST_ADD(&table->symbols) = (struct symbol){ .start = start,
						      .size = (uint32_t)MIN(size, UINT32_MAX),
						      .name = (uint32_t)table->names.length,
						      .note = 0,
						      .rank = (uint8_t)rank };
	buf_add(&table->names, name, MIN(length, MAX_NAME_BYTES));
	buf_putc(&table->names, '\0');
}

/* A radix sort takes a fifth of qsort's time on the hundred thousand symbols of a large program. */
static void sort_by_start(struct symtab *table)
{
	enum {
		BITS = 11,
		MASK = (1 << BITS) - 1
	};
	size_t count = table->symbols.count;
	uint64_t varying = 0;
	bool sorted = true;

	for (size_t i = 1; i < count; i++) {
		varying |= table->symbols.items[i].start ^ table->symbols.items[0].start;
		sorted &= table->symbols.items[i].start >= table->symbols.items[i - 1].start;
	}
	if (sorted)
		return;

	struct symbol *spare = mem_resize(NULL, table->symbols.capacity = count, sizeof(*spare));

	for (int shift = 0; shift < 64 && varying >> shift; shift += BITS) {
		size_t places[MASK + 2] = { 0 };

		LIST_EACH(symbol, &table->symbols)
			places[(symbol->start >> shift & MASK) + 1]++;
		for (size_t i = 1; i <= MASK; i++)
			places[i] += places[i - 1];
		LIST_EACH(symbol, &table->symbols)
			spare[places[symbol->start >> shift & MASK]++] = *symbol;
		SWAP(spare, table->symbols.items);
	}
	free(spare);
}

static bool is_better(const struct symtab *table, const struct symbol *a, const struct symbol *b)
{
	const char *left = symtab_name(table, a), *right = symtab_name(table, b);
	int order = COMPARE(a->size > 0, b->size > 0);

	if (!order)
		order = COMPARE(a->rank, b->rank);
	if (!order)
		order = COMPARE(strspn(right, "_"), strspn(left, "_"));
	return (order ? order : COMPARE(strlen(left), strlen(right))) > 0;
}

void symtab_finish(struct symtab *table)
{
	size_t distinct = 0;

	sort_by_start(table);
	LIST_EACH(symbol, &table->symbols) {
		struct symbol *last = distinct ? &table->symbols.items[distinct - 1] : NULL;

		if (!last || last->start != symbol->start)
			table->symbols.items[distinct++] = *symbol;
		else if (is_better(table, symbol, last))
			*last = *symbol;
	}
	table->symbols.count = distinct;
}

struct symbol *symtab_find(const struct symtab *table, uint64_t address)
{
	size_t low = 0, high = table->symbols.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (table->symbols.items[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	/* A small symbol may lie within a large one. */
	for (size_t back = 1; back <= low && back <= 4; back++) {
		struct symbol *symbol = &table->symbols.items[low - back];
		uint64_t reach = symbol->size || back > 1     ? symbol->size
				 : low < table->symbols.count ? UINT64_MAX
							      : LAST_REACH;

		if (address - symbol->start < reach)
			return symbol;
	}
	return NULL;
}

uint64_t symtab_extent(const struct symtab *table, const struct symbol *symbol)
{
	if (symbol->size)
		return symbol->size;
	return symbol + 1 < table->symbols.items + table->symbols.count
		       ? symbol[1].start - symbol->start
		       : LAST_REACH;
}

void symtab_free(struct symtab *table)
{
	free(table->symbols.items);
	buf_free(&table->names);
	*table = (struct symtab){ 0 };
}

static uint64_t read_kallsyms(struct symtab *table, struct input *input, const char *anchor,
			      const char *types)
{
	struct kallsyms_line line;
	uint64_t anchor_address = 0;

	for (const char *p; (p = input_line(input, MAX_NAME_BYTES));) {
		if (!kallsyms_scan(p, &line) || !line.address)
			continue;
		if (!anchor_address && kallsyms_names(&line, anchor))
			anchor_address = line.address;
		if (strchr(types, line.type) && line.name[0] != '$')
			symtab_add(table, line.address, 0,
				   line.type == 'T'   ? SYMBOL_GLOBAL
				   : line.type == 't' ? SYMBOL_LOCAL
						      : SYMBOL_WEAK,
				   line.name, line.length);
	}
	symtab_finish(table);
	return anchor_address;
}

uint64_t symtab_read_kallsyms(struct symtab *table, struct input *input, const char *anchor)
{
	return read_kallsyms(table, input, anchor, KALLSYMS_FUNCTIONS);
}

void symtab_read_kernel_variables(struct symtab *table, struct input *input)
{
	read_kallsyms(table, input, "", KALLSYMS_VARIABLES);
}
