/* Reading .gopclntab. */
#include "symbol/binary.h"

#define MAGIC_1_18 0xfffffff0
#define MAGIC_1_20 0xfffffff1
/* Where the runtime's moduledata has the start of the code. */
#define MODULE_TEXT_AT (22 * 8)

enum {
	FLAG_TOP_FRAME = 1,
	FLAG_WRITES_STACK_POINTER = 2,
};

struct go_table {
	bool has_start_lines;
	uint64_t quantum; /* the unit of steps in the code */
	uint64_t text, count;
	struct cursor names, units, files, values, functions;
};

struct go_function {
	uint64_t start, end;
	uint32_t name, frame_sizes, files, lines, unit;
	uint8_t flags;
};

static struct cursor from(struct cursor bytes, uint64_t offset)
{
	cursor_take(&bytes, offset);
	return bytes;
}

static uint32_t word_at(struct cursor bytes, uint64_t index)
{
	bytes = from(bytes, index * 4);
	return cursor_u32(&bytes);
}

/* NULL unless it ends within the table. */
static const char *string_at(struct cursor strings, uint64_t offset)
{
	strings = from(strings, offset);
	return memchr(strings.at, '\0', cursor_left(&strings)) ? (const char *)strings.at : NULL;
}

/* From Go 1.26, the table no longer says where the code starts. */
static uint64_t find_text(const struct binary *binary)
{
	uint64_t address = 0;
	struct cursor module = from(binary_section(binary, ".go.module", &address), MODULE_TEXT_AT);
	uint64_t text = cursor_u64(&module);

	if (!text)
		binary_section(binary, ".text", &text);
	return text;
}

struct go_table *go_open(const struct binary *binary)
{
	uint64_t address;
	struct cursor whole = binary_section(binary, ".gopclntab", &address);

	if (!cursor_left(&whole))
		whole = binary_section(binary, ".data.rel.ro.gopclntab", &address);

	struct cursor header = whole;
	uint32_t magic = cursor_u32(&header);
	struct go_table table = { .has_start_lines = magic == MAGIC_1_20 };
	struct cursor *parts[] = { &table.names, &table.units, &table.files, &table.values,
				   &table.functions };

	cursor_take(&header, 2);
	table.quantum = cursor_u8(&header);
	if ((magic != MAGIC_1_18 && magic != MAGIC_1_20) || cursor_u8(&header) != 8)
		return NULL;
	table.count = cursor_u64(&header);
	cursor_take(&header, 8);
	table.text = cursor_u64(&header);
	table.text = table.text ? table.text : find_text(binary);
	for (size_t i = 0; i < ARRAY_LEN(parts); i++)
		*parts[i] = from(whole, cursor_u64(&header));
	if (header.failed || table.count >= cursor_left(&table.functions) / 8)
		return NULL;
	return memcpy(mem_alloc(1, sizeof(table)), &table, sizeof(table));
}

/* The index has two words for each function: where its code starts, and where its record is. */
static uint64_t start_of(const struct go_table *table, uint64_t number)
{
	return table->text + word_at(table->functions, 2 * number);
}

static struct go_function function_at(const struct go_table *table, uint64_t number)
{
	struct cursor record = from(table->functions, word_at(table->functions, 2 * number + 1)),
		      flags = from(record, table->has_start_lines ? 41 : 37);

	return (struct go_function){ .start = start_of(table, number),
				     .end = start_of(table, number + 1),
				     .name = word_at(record, 1),
				     .frame_sizes = word_at(record, 4),
				     .files = word_at(record, 5),
				     .lines = word_at(record, 6),
				     .unit = word_at(record, 8),
				     .flags = cursor_u8(&flags) };
}

static bool find_function(const struct go_table *table, uint64_t address,
			  struct go_function *function)
{
	uint64_t low = 0, high = table ? table->count : 0;

	while (low < high) {
		uint64_t middle = low + (high - low) / 2;

		if (start_of(table, middle) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (low)
		*function = function_at(table, low - 1);
	return low && address < function->end;
}

/* A list of values is pairs of a change in the value and the length of code for which it then
 * holds. -1 if it has none for the address. */
static int32_t value_at(const struct go_table *table, const struct go_function *function,
			uint32_t list, uint64_t address)
{
	struct cursor pairs = from(table->values, list);
	uint64_t value = UINT64_MAX, end = function->start;

	while (list && cursor_left(&pairs)) {
		uint64_t change = cursor_varint(&pairs);

		if (!change && end != function->start)
			break;
		value += unzigzag(change);
		end += cursor_varint(&pairs) * table->quantum;
		if (address < end)
			return value <= INT32_MAX / 2 ? (int32_t)value : -1;
	}
	return -1;
}

void go_add_functions(struct binary *binary)
{
	const struct go_table *table = binary->go;

	for (uint64_t number = 0; table && number < table->count; number++) {
		struct go_function function = function_at(table, number);
		const char *name = string_at(table->names, function.name);

		if (name && function.end > function.start)
			symtab_add(&binary->functions, function.start,
				   function.end - function.start, SYMBOL_GLOBAL, name,
				   strlen(name));
	}
}

/* These two leave a goroutine for the scheduler, whose stack starts with them. */
static bool leaves_goroutine(const char *name)
{
	return name &&
	       (strcmp(name, "runtime.mcall") == 0 || strcmp(name, "runtime.morestack") == 0);
}

bool go_frame_at(const struct binary *binary, uint64_t address, struct go_frame *frame)
{
	const struct go_table *table = binary->go;
	struct go_function function;

	if (!find_function(table, address, &function))
		return false;
	*frame = (struct go_frame){
		.bytes = value_at(table, &function, function.frame_sizes, address),
		.outermost = function.flags & FLAG_TOP_FRAME ||
			     leaves_goroutine(string_at(table->names, function.name)),
		.switches_stack = function.flags & FLAG_WRITES_STACK_POINTER,
	};
	return frame->bytes >= 0;
}

bool go_place_at(const struct binary *binary, uint64_t address, struct source_place *place)
{
	const struct go_table *table = binary->go;
	struct go_function function;

	if (!find_function(table, address, &function))
		return false;

	int32_t file = value_at(table, &function, function.files, address),
		line = value_at(table, &function, function.lines, address);

	if (file < 0 || line < 0)
		return false;
	place->file = string_at(table->files,
				word_at(table->units, (uint64_t)function.unit + (uint64_t)file));
	place->line = line;
	return place->file;
}
