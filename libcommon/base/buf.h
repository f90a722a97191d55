/* A growable run of bytes. All zero is an empty buffer. Numbers ignore the locale. */
#pragma once

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "base/mem.h"

struct buf {
	char *data;
	size_t length, capacity;
};

void buf_free(struct buf *buf);
void buf_grow(struct buf *buf, size_t more);

/* Makes room for `more` bytes and a NUL, and returns where they go. The length stays. */
static inline char *buf_reserve(struct buf *buf, size_t more)
{
	if (!buf->data || buf->capacity - buf->length <= more)
		buf_grow(buf, more);
	return buf->data + buf->length;
}

static inline void buf_add(struct buf *buf, const void *bytes, size_t length)
{
	if (length)
		memcpy(buf_reserve(buf, length), bytes, length);
	buf->length += length;
}

static inline void buf_putc(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->length++;
}

static inline void buf_puts(struct buf *buf, const char *text)
{
	buf_add(buf, text, strlen(text));
}

/* The contents with a NUL after them, good until the buffer next changes. */
static inline char *buf_string(struct buf *buf)
{
	*buf_reserve(buf, 0) = '\0';
	return buf->data;
}

/* A count below 1 adds nothing. */
void buf_repeat(struct buf *buf, char c, long count);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_vprintf(struct buf *buf, const char *format, va_list args) PRINTF_LIKE(2, 0);
void buf_integer(struct buf *buf, int64_t value);
/* As "%.*f" but several times faster, and never "-0.00". At most 9 decimals. */
void buf_fixed(struct buf *buf, double value, int decimals);
