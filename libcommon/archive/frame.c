#include "archive/frame.h"

#include <endian.h>
#include <errno.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define BLOCK_BYTES 254
#define READ_BYTES 16384
/* Below this, zstd gains less than it costs. */
#define PACK_FROM_BYTES 512
#define PACK_LEVEL 3

static uint32_t checksum_of(int kind, uint32_t seed, const void *body, size_t length)
{
	uLong sum = crc32(seed, &(unsigned char){ (unsigned char)kind }, 1);

	return (uint32_t)(length ? crc32(sum, body, (uInt)length) : sum);
}

/* Consistent overhead byte stuffing: *block is where the length of the open block goes. */
static void stuff(struct buf *out, size_t *block, const char *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if (bytes[i])
			buf_putc(out, bytes[i]);
		if (!bytes[i] || out->length - *block > BLOCK_BYTES) {
			out->data[*block] = (char)(out->length - *block);
			*block = out->length;
			buf_putc(out, 1);
		}
	}
	out->data[*block] = (char)(out->length - *block);
}

uint32_t frame_put(struct buf *out, enum log_frame_kind kind, uint32_t seed, const struct buf *body)
{
	uint32_t checksum = checksum_of((int)kind, seed, body->data, body->length);
	uint32_t stored = htole32(checksum);
	size_t block = out->length + 2;

	buf_add(out, (char[]){ 0, (char)kind, 1 }, 3);
	stuff(out, &block, body->data, body->length);
	stuff(out, &block, (const char *)&stored, sizeof(stored));
	return checksum;
}

struct cursor frame_open(struct frame_file *file, struct log_frame *frame, uint32_t seed)
{
	struct cursor in = frame->bytes, body = cursor_over("", 0);
	struct buf *out = &file->body;

	out->length = 0;
	cursor_take(&in, 2);
	while (cursor_left(&in)) {
		size_t length = cursor_u8(&in) - 1U;
		struct cursor block = cursor_take(&in, length);

		buf_add(out, block.at, cursor_left(&block));
		if (length < BLOCK_BYTES && cursor_left(&in))
			buf_putc(out, 0);
	}
	if (frame->kind && !in.failed && out->length >= sizeof(frame->checksum)) {
		body = cursor_over(out->data, out->length - sizeof(frame->checksum));
		memcpy(&frame->checksum, out->data + cursor_left(&body), sizeof(frame->checksum));
		frame->checksum = le32toh(frame->checksum);
		if (frame->checksum == checksum_of(frame->kind, seed, body.at, cursor_left(&body)))
			return body;
	}
	cursor_fail(&body);
	return body;
}

void frame_pack(struct buf *body, const struct buf *plain)
{
	size_t start = body->length;

	if (plain->length >= PACK_FROM_BYTES) {
		size_t room = plain->length - plain->length / 16;

		buf_varint(body, plain->length);

		size_t packed = ZSTD_compress(buf_reserve(body, room), room, plain->data,
					      plain->length, PACK_LEVEL);

		body->length = ZSTD_isError(packed) ? start : body->length + packed;
	}
	if (body->length == start) {
		buf_varint(body, 0);
		buf_add(body, plain->data, plain->length);
	}
}

struct cursor frame_unpack(struct cursor *body, struct buf *room)
{
	uint64_t length = cursor_varint(body);
	struct cursor rest = cursor_take(body, cursor_left(body));

	if (!length)
		return rest;
	room->length = 0;
	if (length <= FRAME_MAX_BYTES && ZSTD_decompress(buf_reserve(room, length), length, rest.at,
							 cursor_left(&rest)) == length)
		return cursor_over(room->data, length);
	cursor_fail(&rest);
	return rest;
}

/* Drops what lies before the next frame, and reads on. What cannot be read counts as damage. */
static void slide_window(struct frame_file *file)
{
	struct buf *window = &file->window;
	size_t passed = (size_t)(file->offset - file->window_offset);

	window->length = passed < window->length ? window->length - passed : 0;
	if (window->length)
		memmove(window->data, window->data + passed, window->length);
	file->window_offset = file->offset;

	int64_t from = file->offset + (int64_t)window->length;
	size_t wanted = (size_t)MIN(file->size - from, (int64_t)MAX(READ_BYTES, window->length));
	char *room = buf_reserve(window, wanted);
	ssize_t got = TEMP_FAILURE_RETRY(pread(file->fd, room, wanted, from));

	if (got <= 0)
		memset(room, 0xff, wanted);
	window->length += got <= 0 ? wanted : (size_t)got;
}

bool frame_next(struct frame_file *file, struct log_frame *frame)
{
	if (file->offset >= file->size)
		return false;
	for (;; slide_window(file)) {
		size_t passed = (size_t)(file->offset - file->window_offset);

		if (passed >= file->window.length)
			continue;

		const char *start = file->window.data + passed;
		size_t held = file->window.length - passed;
		const char *end = memchr(start + 1, 0, held - 1);

		if (end || file->offset + (int64_t)held >= file->size || held > FRAME_MAX_BYTES) {
			size_t length = end ? (size_t)(end - start) : held;

			*frame = (struct log_frame){
				.offset = file->offset,
				.bytes = cursor_over(start, length),
				.kind = length > 1 && !start[0] ? (unsigned char)start[1] : 0,
			};
			file->offset += (int64_t)length;
			return true;
		}
	}
}

void frame_file_free(struct frame_file *file)
{
	buf_free(&file->window);
	buf_free(&file->body);
}
