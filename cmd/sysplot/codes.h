/* Figures and times as the whole numbers that a page has. web/history.js reads them. */
#pragma once

#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/cursor.h"

enum {
	CODE_UNKNOWN,
	CODE_ZERO,
	CODE_TRACE, /* more than nothing, and less than half a hundredth; hundredths count from here
		     */
};

/* A script's numbers are whole up to 2^53, and a step takes one more bit. */
#define CODE_MOST_HUNDREDTHS 0x1p51

static inline uint64_t code_of_figure(double figure)
{
	if (isnan(figure))
		return CODE_UNKNOWN;
	return figure > 0
		       ? CODE_TRACE + (uint64_t)fmin(nearbyint(figure * 100), CODE_MOST_HUNDREDTHS)
		       : CODE_ZERO;
}

/* Appends a number as its difference from the last one, which it then replaces. */
static inline void code_put_step(struct buf *out, uint64_t *last, uint64_t number)
{
	buf_varint(out, zigzag(number - *last));
	*last = number;
}

/* What a table or a flame graph has of one slice of time: the intervals whose middles lie in it. */
struct sheet {
	size_t slice;
	int64_t start_ns, end_ns, covered_ns; /* the last is 0 while it is empty */
};

static inline void sheet_include(struct sheet *sheet, size_t slice, int64_t end_ns,
				 int64_t length_ns)
{
	if (!sheet->covered_ns)
		*sheet = (struct sheet){ .slice = slice, .start_ns = INT64_MAX };
	sheet->start_ns = MIN(sheet->start_ns, end_ns - length_ns);
	sheet->end_ns = MAX(sheet->end_ns, end_ns);
	sheet->covered_ns += length_ns;
}

static inline uint64_t code_of_time(int64_t ns)
{
	return ns > 0 ? (uint64_t)(ns / NS_PER_MS) : 0;
}

/* Appends its times, and leaves it empty. */
static inline void sheet_put(struct buf *out, struct sheet *sheet)
{
	buf_varint(out, code_of_time(sheet->start_ns));
	buf_varint(out, code_of_time(sheet->end_ns));
	buf_varint(out, code_of_time(sheet->covered_ns));
	sheet->covered_ns = 0;
}
