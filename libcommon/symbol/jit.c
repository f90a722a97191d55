#include "symbol/jit.h"

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/scan.h"
#include "symbol/kind.h"

#define MAX_NAME_BYTES 65536

size_t jit_add_name(struct jit *jit, const void *name, size_t length)
{
	if (!jit->names.length)
		buf_putc(&jit->names, '\0');

	size_t offset = jit->names.length;

	buf_add(&jit->names, name, MIN(length, MAX_NAME_BYTES));
	buf_putc(&jit->names, '\0');
	return offset;
}

void jit_read_map(struct jit *jit, struct input *input)
{
	uint64_t start, bytes;

	for (const char *p;
	     jit->codes.count < JIT_MAX_CODES && (p = input_line(input, JIT_MAX_RECORD_BYTES));)
		if (scan_hex(&p, &start) && *p == ' ' && scan_hex(&p, &bytes) && *p == ' ')
			*LIST_ADD(&jit->codes) =
				(struct jit_code){ .time_ns = INT64_MIN,
						   .start = start,
						   .bytes = bytes,
						   .name = jit_add_name(jit, p + 1,
									strlen(p + 1)) };
}

void jit_free(struct jit *jit)
{
	free(jit->codes.items);
	free(jit->lines.items);
	free(jit->current.items);
	buf_free(&jit->names);
	if (jit->store.name)
		input_close(&jit->store);
}

bool jit_advance(struct jit *jit, int64_t time_ns)
{
	size_t before = jit->loaded;

	for (; jit->loaded < jit->codes.count && jit->codes.items[jit->loaded].time_ns <= time_ns;
	     jit->loaded++)
		ranges_set(&jit->current, jit->codes.items[jit->loaded].start,
			   jit->codes.items[jit->loaded].bytes, jit->loaded);
	return jit->loaded > before;
}

struct jit_code *jit_find(const struct jit *jit, uint64_t address)
{
	size_t number = ranges_find(&jit->current, address);

	return number == RANGES_NONE ? NULL : &jit->codes.items[number];
}

uint32_t jit_line_at(const struct jit *jit, const struct jit_code *code, uint64_t address,
		     const char **file)
{
	const struct jit_line *found = NULL;

	for (size_t i = 0; i < code->line_count; i++)
		if (!i || jit->lines.items[code->first_line + i].offset <= address - code->start)
			found = &jit->lines.items[code->first_line + i];

	const char *name =
		found ? jit->names.data + (found->file && jit->names.data[found->file] ? found->file
										       : code->file)
		      : "";

	if (!name[0] || !found->line)
		return 0;
	*file = name;
	return found->line;
}

bool jit_put_instructions(const struct jit *jit, const struct jit_code *code, struct buf *out)
{
	const struct input *store = &jit->store;

	if (!store->name || !code->code_at)
		return false;
	if (store->fd < 0)
		memcpy(buf_reserve(out, code->bytes), store->held.data + code->code_at,
		       code->bytes);
	else if (pread(store->fd, buf_reserve(out, code->bytes), code->bytes, code->code_at) !=
		 (ssize_t)code->bytes)
		return false;
	out->length += code->bytes;
	return true;
}
