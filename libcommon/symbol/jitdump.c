/* The jitdump format, which the kernel's tree describes in
 * tools/perf/Documentation/jitdump-specification.txt. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/intern.h"
#include "base/scan.h"
#include "symbol/jit.h"
#include "symbol/kind.h"

#define MAGIC 0x4a695444
#define RECORD_HEAD_BYTES 16
/* V8 counts addresses as they would be in the ELF file that perf inject makes. */
#define V8_LINE_SHIFT 64

enum {
	CODE_LOAD,
	CODE_MOVE,
	DEBUG_INFO,
};

struct dump {
	struct jit *jit;
	struct intern indexes; /* of the codes, numbered as `by_index` is */
	LIST(size_t) by_index;
	struct buf debug_info; /* for the next code */
	bool swapped, with_lines;
};

static size_t add_string(struct jit *jit, struct cursor bytes)
{
	return jit_add_name(jit, bytes.at, cursor_text_length(bytes));
}

/* The bytes of an entry of debug information: an address, a line, a column and a file's name. With
 * 0, that name ends at a NUL. */
struct strides {
	size_t first, others;
};

/* False, with nothing added, unless all lie within the code. */
static bool take_lines(struct jit *jit, struct jit_code *code, struct cursor entries,
		       uint64_t count, struct strides strides, uint64_t shift)
{
	jit->lines.count = code->first_line;
	for (size_t stride = strides.first; count; count--, stride = strides.others) {
		uint64_t offset = cursor_u64(&entries) - shift - code->start;
		uint32_t line = cursor_u32(&entries);

		cursor_take(&entries, 4);
		cursor_take(&entries, stride ? stride - 16 : cursor_text_length(entries) + 1);
		if (entries.failed || offset > code->bytes) {
			jit->lines.count = code->first_line;
			return false;
		}
		*LIST_ADD(&jit->lines) =
			(struct jit_line){ .offset = (uint32_t)offset, .line = line };
	}
	code->line_count = jit->lines.count - code->first_line;
	return true;
}

/* Inlined code has other files than the first entry's. A name of just 0xff repeats the last. */
static void take_files(struct jit *jit, struct jit_code *code, struct cursor entries, bool walkable)
{
	size_t file = 0;

	for (size_t i = 0; i < (walkable ? code->line_count : 1); i++) {
		cursor_take(&entries, 16);

		struct cursor name = cursor_take(&entries, cursor_text_length(entries));

		cursor_take(&entries, 1);
		if (!i ||
		    !(cursor_equals(name, "\xff") || cursor_equals(name, jit->names.data + file)))
			file = add_string(jit, name);
		code->file = i ? code->file : file;
		jit->lines.items[code->first_line + i].file = file == code->file ? 0 : file;
	}
}

/* V8 starts a script's name with garbage that may hold NULs, so only the record's size, less up to
 * 7 bytes of padding, tells where entries start. Node.js 20 repeats that name in each entry; 18 has
 * 0xff in all but the first. */
static bool take_garbled_lines(struct jit *jit, struct jit_code *code, struct cursor entries,
			       uint64_t count)
{
	const size_t repeat = 16 + sizeof("\xff"), repeats = (count - 1) * repeat;

	for (size_t padding = 0; padding < 8 && padding < cursor_left(&entries); padding++) {
		size_t bytes = cursor_left(&entries) - padding, each = bytes / count;

		if (bytes % count == 0 && each > 16 &&
		    take_lines(jit, code, entries, count,
			       (struct strides){ .first = each, .others = each }, V8_LINE_SHIFT))
			return true;
		if (bytes > repeats + 16 &&
		    take_lines(jit, code, entries, count,
			       (struct strides){ .first = bytes - repeats, .others = repeat },
			       V8_LINE_SHIFT))
			return true;
	}
	return false;
}

/* V8's true path is in the code's own name: `JS:*f /app/main.js:12:3`. */
static void take_debug_info(struct jit *jit, struct jit_code *code, struct cursor info)
{
	uint64_t address = cursor_u64(&info), count = cursor_u64(&info);
	const char *name = jit->names.data + code->name, *path = strchr(name, ' ');
	bool v8 = code_script_name(name) && !code_is_python(name);

	if (address != code->start || !count || count > cursor_left(&info) / 17)
		return;
	code->first_line = jit->lines.count;

	bool taken = v8 && take_garbled_lines(jit, code, info, count);

	if (!taken &&
	    !take_lines(jit, code, info, count, (struct strides){ 0 }, v8 ? V8_LINE_SHIFT : 0))
		return;
	if (!v8 || !path) {
		take_files(jit, code, info, !taken);
		return;
	}

	char *file = mem_string(path + 1);

	for (char *colon; (colon = strrchr(file, ':')) && scan_whole_number(colon + 1) != GAP;)
		*colon = '\0';
	code->file = jit_add_name(jit, file, strlen(file));
	free(file);
}

static void take_load(struct dump *dump, int64_t time_ns, struct cursor body, int64_t end_at)
{
	struct jit *jit = dump->jit;
	struct cursor info = cursor_over(dump->debug_info.data, dump->debug_info.length);
	struct jit_code code = { .time_ns = time_ns, .place = jit->codes.count };

	cursor_take(&body, 16);
	code.start = cursor_u64(&body);
	code.bytes = cursor_u64(&body);

	uint64_t index = cursor_u64(&body);
	size_t number = intern_add(&dump->indexes, &index, sizeof(index));

	code.name = add_string(jit, body);
	cursor_take(&body, cursor_text_length(body) + 1);
	code.code_at = code.bytes <= cursor_left(&body) ? end_at - (int64_t)cursor_left(&body) : 0;
	info.swapped = dump->swapped;
	take_debug_info(jit, &code, info);
	dump->debug_info.length = 0;
	*(number < dump->by_index.count ? &dump->by_index.items[number]
					: LIST_ADD(&dump->by_index)) = jit->codes.count;
	*LIST_ADD(&jit->codes) = code;
}

static void take_move(struct dump *dump, int64_t time_ns, struct cursor body)
{
	cursor_take(&body, 24);

	uint64_t start = cursor_u64(&body), bytes = cursor_u64(&body), index = cursor_u64(&body);
	size_t number = intern_find(&dump->indexes, &index, sizeof(index));

	if (body.failed || number >= dump->by_index.count)
		return;

	struct jit_code code = dump->jit->codes.items[dump->by_index.items[number]];

	code.time_ns = time_ns;
	code.start = start;
	code.code_at = bytes == code.bytes ? code.code_at : 0;
	code.bytes = bytes;
	code.place = dump->jit->codes.count;
	*LIST_ADD(&dump->jit->codes) = code;
}

static bool take_record(struct dump *dump, struct input *input)
{
	struct cursor head = input_peek(input, RECORD_HEAD_BYTES);

	head.swapped = dump->swapped;

	uint32_t kind = cursor_u32(&head), bytes = cursor_u32(&head);
	int64_t time_ns = (int64_t)(cursor_u64(&head) & INT64_MAX >> 1);

	if (head.failed || bytes < RECORD_HEAD_BYTES || bytes > JIT_MAX_RECORD_BYTES ||
	    dump->jit->codes.count == JIT_MAX_CODES)
		return false;

	struct cursor body = input_peek(input, bytes);

	if (cursor_left(&body) < bytes)
		return false;
	body.swapped = dump->swapped;
	cursor_take(&body, RECORD_HEAD_BYTES);
	if (kind == CODE_LOAD) {
		take_load(dump, time_ns, body, input->offset + bytes);
	} else if (kind == CODE_MOVE) {
		take_move(dump, time_ns, body);
	} else if (kind == DEBUG_INFO && dump->with_lines) {
		dump->debug_info.length = 0;
		buf_add(&dump->debug_info, body.at, cursor_left(&body));
	}
	return input_skip(input, bytes);
}

static int by_time(const void *a, const void *b)
{
	const struct jit_code *left = a, *right = b;
	int order = COMPARE(left->time_ns, right->time_ns);

	return order ? order : COMPARE(left->place, right->place);
}

bool jit_read_dump(struct jit *jit, struct input *input, bool with_lines)
{
	struct cursor header = input_peek(input, 40);
	uint32_t magic = cursor_u32(&header);
	struct dump dump = { .jit = jit,
			     .swapped = header.swapped = magic != MAGIC,
			     .with_lines = with_lines };

	cursor_take(&header, 4);

	uint32_t header_bytes = cursor_u32(&header);

	cursor_take(&header, 20);
	jit->foreign_clock = cursor_u64(&header) & 1;
	if (header.failed || (magic != MAGIC && bswap_32(magic) != MAGIC) ||
	    !input_skip(input, header_bytes))
		return false;
	while (take_record(&dump, input))
		continue;
	if (jit->codes.count)
		qsort(jit->codes.items, jit->codes.count, sizeof(struct jit_code), by_time);
	intern_free(&dump.indexes);
	free(dump.by_index.items);
	buf_free(&dump.debug_info);
	return true;
}

/* 7f0000001000 1a0 JS:*f /app/main.js:12:3 */
