/* The three encodings in which CPython has kept a code object's lines. Its source describes them in
 * Objects/lnotab_notes.txt and Objects/locations.md. */
#include "symbol/cpython.h"

#define NO_LINE_3_10 (-128)

/* From 3.11, the four bits under an entry's top bit say what follows. */
enum {
	SAME_LINE_FORMS = 10, /* those below this */
	NO_COLUMNS = 13,
	LONG_FORM,
	NO_LOCATION,
};

static void add_run(line_runs *runs, uint32_t bytes, uint32_t line)
{
	struct line_run *last = runs->count ? &runs->items[runs->count - 1] : NULL;
	struct line_run run = { .end = (last ? last->end : 0) + bytes, .line = line };

	*(last && last->line == line ? last : LIST_ADD(runs)) = run;
}

/* Pairs of a length and a change of the line. In 3.9 the change comes after that length of code,
 * and in 3.10 before it. */
static void read_pairs(line_runs *runs, struct cursor table, uint32_t line, unsigned minor)
{
	while (cursor_left(&table) >= 2) {
		uint32_t bytes = cursor_u8(&table), before = line;
		int change = (cursor_u8(&table) ^ 0x80) - 0x80;
		bool has_line = minor == 9 || change != NO_LINE_3_10;

		line += has_line ? (uint32_t)change : 0;
		add_run(runs, bytes, minor == 9 ? before : has_line ? line : 0);
	}
	if (minor == 9)
		add_run(runs, INT32_MAX, line);
}

/* Six bits to a byte, with the sign in the lowest. */
static uint32_t take_change(struct cursor *table)
{
	uint32_t value = 0;

	for (unsigned shift = 0, byte = 0x40; byte & 0x40 && shift < 32; shift += 6)
		value |= ((byte = cursor_u8(table)) & 0x3f) << shift;
	return value & 1 ? -(value >> 1) : value >> 1;
}

static void read_locations(line_runs *runs, struct cursor table, uint32_t line)
{
	while (cursor_left(&table)) {
		unsigned head = cursor_u8(&table), form = head >> 3 & 15;

		/* The rest of an entry, which has columns. */
		if (!(head & 0x80))
			continue;
		if (form == NO_COLUMNS || form == LONG_FORM)
			line += take_change(&table);
		else if (form >= SAME_LINE_FORMS && form != NO_LOCATION)
			line += form - SAME_LINE_FORMS;
		add_run(runs, 2 * ((head & 7) + 1), form == NO_LOCATION ? 0 : line);
	}
}

void cpython_read_lines(line_runs *runs, struct cursor table, uint32_t first_line, unsigned minor)
{
	if (minor >= 11)
		read_locations(runs, table, first_line);
	else
		read_pairs(runs, table, first_line, minor);
}

uint32_t cpython_line_at(const line_runs *runs, int64_t offset)
{
	size_t low = 0, high = runs->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (runs->items[middle].end <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return offset >= 0 && low < runs->count ? runs->items[low].line : 0;
}
