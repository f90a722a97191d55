#include "sysstat/source.h"

#include <sys/param.h>

#define MAX_READ_BYTES (256 << 20)
#define READ_STEP_BYTES (1 << 20)

/* It reads in steps, so that a false length takes no more memory than the file has bytes. */
struct cursor source_take(struct source *source, uint64_t length)
{
	struct buf *bytes = &source->bytes;

	source->failed |= length > MAX_READ_BYTES;
	for (bytes->length = 0; !source->failed && bytes->length < length;) {
		size_t step = MIN(length - bytes->length, READ_STEP_BYTES);
		size_t got = fread(buf_reserve(bytes, step), 1, step, source->stream);

		bytes->length += got;
		source->offset += (int64_t)got;
		source->failed = got != step;
	}

	struct cursor taken = cursor_over(bytes->data, source->failed ? 0 : length);

	taken.swapped = source->swapped;
	return taken;
}

uint32_t source_u32(struct source *source)
{
	struct cursor bytes = source_take(source, 4);

	return cursor_u32(&bytes);
}

void source_skip_extras(struct source *source, bool any)
{
	while (any && !source->failed) {
		struct cursor about = source_take(source, 24);
		uint64_t count = cursor_u32(&about), bytes = cursor_u32(&about);

		any = cursor_u32(&about);
		source_take(source, count * bytes);
	}
}
