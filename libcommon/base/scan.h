/* Taking apart the kernel's text. A cursor is a pointer into a NUL-terminated string; a scan
 * skips blanks first, never passes the end of a line, and moves the cursor only if it succeeds. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A value that is not known. */
#define GAP INT64_MIN

/* A gap counts as nothing; a sum that overflows is a gap. */
static inline int64_t add_known(int64_t a, int64_t b)
{
	int64_t sum;

	if (a == GAP || b == GAP)
		return a == GAP ? b : a;
	return __builtin_add_overflow(a, b, &sum) ? GAP : sum;
}

static inline bool scan_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline const char *scan_blanks(const char *p)
{
	while (*p == ' ' || *p == '\t')
		p++;
	return p;
}

/* Digits as a number, or GAP. Digits that overflow are passed over and give GAP. */
int64_t scan_number(const char **cursor);
/* The same with an optional minus sign. */
int64_t scan_signed(const char **cursor);
/* `12.34` as a count of 10^-decimals, or GAP. */
int64_t scan_fixed(const char **cursor, int decimals);
/* Up to 16 hexadecimal digits, with or without 0x. */
bool scan_hex(const char **cursor, uint64_t *value);
/* A number of up to 64 bits, in decimal or after 0x in hexadecimal. */
bool scan_unsigned(const char **cursor, uint64_t *value);
/* Passes over `prefix`, if that is what comes next. */
bool scan_prefix(const char **cursor, const char *prefix);
void scan_skip_words(const char **cursor, int count);

/* The start of the next line, or the final NUL. */
const char *scan_next_line(const char *p);
/* What follows `key` on the first line that starts with it; "" if none does. */
const char *scan_find_key(const char *text, const char *key);
/* The number that follows `key` there, or GAP. */
int64_t scan_keyed_number(const char *text, const char *key);
/* The value of a string that is all digits, or GAP. */
int64_t scan_whole_number(const char *text);
