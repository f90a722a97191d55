/* Reading binary data that cannot be trusted. A read past the end gives zeros and sets `failed`,
 * which stays set, so a parser checks once when it is done. */
#pragma once

#include <byteswap.h>
#include <stdbool.h>

#include "base/buf.h"

struct cursor {
	const unsigned char *at, *end;
	bool swapped; /* fixed-size numbers are in the other byte order */
	bool failed;
};

static inline struct cursor cursor_over(const void *bytes, size_t length)
{
	const unsigned char *start = length ? bytes : (const void *)"";

	return (struct cursor){ .at = start, .end = start + length };
}

static inline size_t cursor_left(const struct cursor *cursor)
{
	return (size_t)(cursor->end - cursor->at);
}

static inline void cursor_fail(struct cursor *cursor)
{
	cursor->at = cursor->end;
	cursor->failed = true;
}

/* The next `length` bytes, as a cursor of their own; an empty, failed one if there are fewer. */
static inline struct cursor cursor_take(struct cursor *cursor, uint64_t length)
{
	struct cursor part = *cursor;

	if (length > cursor_left(cursor)) {
		cursor_fail(cursor);
		return *cursor;
	}
	part.end = cursor->at += length;
	return part;
}

#define CURSOR_READER(bits, swap)                                                                  \
	static inline uint##bits##_t cursor_u##bits(struct cursor *cursor)                         \
	{                                                                                          \
		uint##bits##_t value = 0;                                                          \
		struct cursor part = cursor_take(cursor, sizeof(value));                           \
                                                                                                   \
		if (part.at != part.end)                                                           \
			memcpy(&value, part.at, sizeof(value));                                    \
		return cursor->swapped ? swap(value) : value;                                      \
	}
CURSOR_READER(8, (uint8_t))
CURSOR_READER(16, bswap_16)
CURSOR_READER(32, bswap_32)
CURSOR_READER(64, bswap_64)

/* Seven bits to a byte, lowest first; the top bit says that more follow. */
static inline uint64_t cursor_varint(struct cursor *cursor)
{
	uint64_t value = 0;

	if (cursor->at < cursor->end && *cursor->at < 0x80)
		return *cursor->at++;
	for (int shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
		value |= (uint64_t)(*cursor->at & 0x7f) << shift;
		if (*cursor->at++ < 0x80)
			return value;
	}
	cursor_fail(cursor);
	return 0;
}

/* A varint, and that many bytes. */
static inline struct cursor cursor_counted(struct cursor *cursor)
{
	return cursor_take(cursor, cursor_varint(cursor));
}

/* How much is left before any NUL. */
static inline size_t cursor_text_length(struct cursor cursor)
{
	return strnlen((const char *)cursor.at, cursor_left(&cursor));
}

/* Copies what is left, up to any NUL, as a string of at most `size` bytes with its own NUL. */
static inline void cursor_copy_string(struct cursor cursor, char *string, size_t size)
{
	size_t length = cursor_left(&cursor) < size ? cursor_left(&cursor) : size - 1;

	memcpy(string, cursor.at, length);
	string[length] = '\0';
}

/* The same as a new string, which the caller frees. */
static inline char *cursor_string(struct cursor cursor)
{
	return mem_substring((const char *)cursor.at, cursor_text_length(cursor));
}

static inline bool cursor_equals(struct cursor cursor, const char *string)
{
	return cursor_left(&cursor) == strlen(string) &&
	       memcmp(cursor.at, string, cursor_left(&cursor)) == 0;
}

/* The writers that go with cursor_varint and cursor_counted. */
static inline void buf_varint(struct buf *buf, uint64_t value)
{
	for (; value >= 0x80; value >>= 7)
		buf_putc(buf, (char)(value | 0x80));
	buf_putc(buf, (char)value);
}

static inline void buf_counted(struct buf *buf, const void *bytes, size_t length)
{
	buf_varint(buf, length);
	buf_add(buf, bytes, length);
}

static inline void buf_counted_string(struct buf *buf, const char *string)
{
	buf_counted(buf, string, strlen(string));
}

/* In this machine's byte order. */
static inline void buf_u32(struct buf *buf, uint32_t value)
{
	buf_add(buf, &value, sizeof(value));
}

static inline void buf_u64(struct buf *buf, uint64_t value)
{
	buf_add(buf, &value, sizeof(value));
}

/* For a varint: a signed difference, with its sign in the lowest bit. */
static inline uint64_t zigzag(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t unzigzag(uint64_t code)
{
	return code >> 1 ^ -(code & 1);
}
