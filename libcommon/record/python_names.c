#include "record/python_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "symbol/kind.h"

/* Code that is generated without end would otherwise take all memory. */
#define MAX_NAMES_BYTES (32 << 20)

struct known_code {
	uint64_t key;
	uint32_t first_line;
	bool is_hidden;
	char *name, *file;
	uint64_t start; /* of its function's addresses; 0 until a stack has needed them */
	line_runs runs;
};

/* Two that share a slot may be in one stack, so the one that was replaced is kept too. */
struct code_slot {
	struct known_code *latest, *replaced;
};

static void code_free(struct known_code *code)
{
	if (!code)
		return;
	free(code->name);
	free(code->file);
	free(code->runs.items);
	free(code);
}

static void put_utf8(struct buf *out, uint32_t point)
{
	int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);

	/* Python keeps a byte of a file's name that is not UTF-8 as a lone surrogate. */
	if (!more || point >> 8 == 0xdc) {
		buf_putc(out, (char)point);
		return;
	}
	buf_putc(out, (char)(0xff80 >> more | point >> 6 * more));
	while (more--)
		buf_putc(out, (char)(0x80 | (point >> 6 * more & 0x3f)));
}

static char *take_text(struct cursor *message)
{
	uint32_t bytes = cursor_u32(message), width = cursor_u32(message);
	struct cursor room = cursor_take(message, PYTHON_TEXT_BYTES),
		      text = cursor_take(&room, bytes);
	struct buf out = { 0 };

	while (cursor_left(&text))
		put_utf8(&out, width == 1   ? cursor_u8(&text)
			       : width == 2 ? cursor_u16(&text)
					    : cursor_u32(&text));
	return buf_string(&out);
}

void python_names_learn(struct python_names *names, struct cursor message)
{
	struct known_code *code = mem_alloc(1, sizeof(*code));
	uint32_t minor = cursor_u32(&message);

	code->key = cursor_u64(&message);
	code->first_line = cursor_u32(&message);

	uint32_t line_bytes = cursor_u32(&message);

	code->name = take_text(&message);
	code->file = take_text(&message);
	/* From 3.13, a frame of this code checks what a class's __init__ returns. */
	code->is_hidden =
		strcmp(code->name, "__init__") == 0 && strcmp(code->file, "__init__") == 0;
	cpython_read_lines(&code->runs, cursor_take(&message, line_bytes), code->first_line, minor);
	if (!names->slots)
		names->slots = mem_alloc(PYTHON_CODE_SLOTS, sizeof(*names->slots));

	struct code_slot *slot = &names->slots[code->key % PYTHON_CODE_SLOTS];

	code_free(slot->replaced);
	slot->replaced = slot->latest;
	slot->latest = code;
}

uint64_t python_names_add(struct python_names *names, const char *name, const char *file)
{
	size_t known = names->functions.keys.count, number = intern_string(&names->functions, name);
	uint64_t start = PYTHON_ADDRESSES + (uint64_t)number * PYTHON_FUNCTION_ADDRESSES;

	if (number == known)
		synthesize_python_name(names->synthesizer, start, name, file);
	return start;
}

static struct known_code *find_code(const struct python_names *names, uint64_t key)
{
	const struct code_slot *slot = names->slots ? &names->slots[key % PYTHON_CODE_SLOTS] : NULL;

	if (slot && slot->latest && slot->latest->key == key)
		return slot->latest;
	return slot && slot->replaced && slot->replaced->key == key ? slot->replaced : NULL;
}

/* A chain holds return addresses, of which a reader takes 1 off. */
uint64_t python_names_address(struct python_names *names, const struct python_frame *frame)
{
	struct known_code *code = find_code(names, frame->key);

	if (code && code->is_hidden)
		return 0;
	if (!code || (!code->start && names->functions.bytes.length > MAX_NAMES_BYTES))
		return python_names_add(names, CODE_PYTHON "[unknown]", "") + 1;
	if (!code->start) {
		char *name = mem_format(CODE_PYTHON "%s %s:%" PRIu32, code->name, code->file,
					code->first_line);

		code->start = python_names_add(names, name, code->file);
		free(name);
	}

	uint32_t line = cpython_line_at(&code->runs, frame->place);

	return code->start + MIN(line ? line : code->first_line, PYTHON_FUNCTION_ADDRESSES - 1) + 1;
}

void python_names_free(struct python_names *names)
{
	for (size_t i = 0; names->slots && i < PYTHON_CODE_SLOTS; i++) {
		code_free(names->slots[i].latest);
		code_free(names->slots[i].replaced);
	}
	free(names->slots);
	intern_free(&names->functions);
}
