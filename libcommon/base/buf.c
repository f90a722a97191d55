#include "base/buf.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

void buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ 0 };
}

void buf_grow(struct buf *buf, size_t more)
{
	size_t needed = buf->length + more + 1;

	buf->capacity = buf->capacity ? buf->capacity * 2 : 128;
	if (buf->capacity < needed)
		buf->capacity = needed;
	buf->data = mem_resize(buf->data, buf->capacity, 1);
}

void buf_repeat(struct buf *buf, char c, long count)
{
	if (count <= 0)
		return;
	memset(buf_reserve(buf, (size_t)count), c, (size_t)count);
	buf->length += (size_t)count;
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
	char *end = buf_reserve(buf, 64);
	size_t room = buf->capacity - buf->length;
	va_list again;

	va_copy(again, args);
	int length = vsnprintf(end, room, format, args);
	if (length >= 0 && (size_t)length >= room)
		vsnprintf(buf_reserve(buf, (size_t)length), (size_t)length + 1, format, again);
	va_end(again);
	if (length > 0)
		buf->length += (size_t)length;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	buf_vprintf(buf, format, args);
	va_end(args);
}

/* Writes `units` with a decimal point before its last `decimals` digits. */
static void put_scaled(struct buf *buf, bool negative, uint64_t units, int decimals)
{
	char digits[32];
	char *end = digits + sizeof(digits), *p = end;

	for (int place = 0; units || place <= decimals; place++) {
		if (decimals && place == decimals)
			*--p = '.';
		*--p = (char)('0' + units % 10);
		units /= 10;
	}
	if (negative)
		*--p = '-';
	buf_add(buf, p, (size_t)(end - p));
}

void buf_integer(struct buf *buf, int64_t value)
{
	put_scaled(buf, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

void buf_fixed(struct buf *buf, double value, int decimals)
{
	static const double scales[] = { 1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9 };
	double scaled = (value < 0 ? -value : value) * scales[decimals];

	if (scaled < 1e12) {
		uint64_t units = (uint64_t)scaled;
		double rest = scaled - (double)units;

		/* Close to a tie, the product's own rounding could tip the result. */
		if (rest < 0.499 || rest > 0.501 || (!units && rest <= 0.5 && value < 0)) {
			units += rest > 0.5;
			put_scaled(buf, value < 0 && units, units, decimals);
			return;
		}
	}
	buf_printf(buf, "%.*f", decimals, value);
}
