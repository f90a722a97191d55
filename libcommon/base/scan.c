#include "base/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

int64_t scan_number(const char **cursor)
{
	const char *p = scan_blanks(*cursor);
	int64_t value = 0;
	bool overflow = false;

	if (!scan_is_digit(*p))
		return GAP;
	for (; scan_is_digit(*p); p++) {
		overflow |= __builtin_mul_overflow(value, 10, &value);
		overflow |= __builtin_add_overflow(value, *p - '0', &value);
	}
	*cursor = p;
	return overflow ? GAP : value;
}

int64_t scan_signed(const char **cursor)
{
	const char *p = scan_blanks(*cursor);

	if (p[0] != '-' || !scan_is_digit(p[1]))
		return scan_number(cursor);
	*cursor = p + 1;

	int64_t value = scan_number(cursor);
	return value == GAP ? GAP : -value;
}

int64_t scan_fixed(const char **cursor, int decimals)
{
	int64_t value = scan_number(cursor);
	const char *p = *cursor;

	if (value == GAP)
		return GAP;
	if (*p == '.')
		p++;
	for (int i = 0; i < decimals; i++) {
		int digit = scan_is_digit(*p) ? *p++ - '0' : 0;

		if (__builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, digit, &value))
			return GAP;
	}
	while (scan_is_digit(*p))
		p++;
	*cursor = p;
	return value;
}

/* Without a branch to mispredict: the kernel's list of symbols has two million digits. */
static int hex_digit(char c)
{
	static const signed char plus_one[256] = {
		['0'] = 1, 2,  3,  4,  5,  6,	       7,  8,  9,  10, ['a'] = 11,
		12,	   13, 14, 15, 16, ['A'] = 11, 12, 13, 14, 15, 16,
	};

	return plus_one[(unsigned char)c] - 1;
}

bool scan_hex(const char **cursor, uint64_t *value)
{
	const char *start = scan_blanks(*cursor), *p;
	uint64_t sum = 0;

	start += start[0] == '0' && start[1] == 'x' ? 2 : 0;
	for (p = start; hex_digit(*p) >= 0; p++)
		sum = sum << 4 | (uint64_t)hex_digit(*p);
	*value = sum;
	if (p == start || p - start > 16)
		return false;
	*cursor = p;
	return true;
}

bool scan_unsigned(const char **cursor, uint64_t *value)
{
	const char *p = scan_blanks(*cursor);
	char *end;

	if (!scan_is_digit(*p))
		return false;
	errno = 0;
	*value = strtoull(p, &end, p[0] == '0' && p[1] == 'x' ? 16 : 10);
	if (errno)
		return false;
	*cursor = end;
	return true;
}

bool scan_prefix(const char **cursor, const char *prefix)
{
	const char *p = scan_blanks(*cursor);

	for (; *prefix; p++, prefix++)
		if (*p != *prefix)
			return false;
	*cursor = p;
	return true;
}

void scan_skip_words(const char **cursor, int count)
{
	const char *p = *cursor;

	while (count-- > 0)
		for (p = scan_blanks(p); (unsigned char)*p > ' ';)
			p++;
	*cursor = p;
}

const char *scan_next_line(const char *p)
{
	p = strchrnul(p, '\n');
	return *p ? p + 1 : p;
}

const char *scan_find_key(const char *text, const char *key)
{
	for (; *text; text = scan_next_line(text))
		if (scan_prefix(&text, key))
			return scan_blanks(text);
	return "";
}

int64_t scan_keyed_number(const char *text, const char *key)
{
	const char *value = scan_find_key(text, key);

	return scan_number(&value);
}

int64_t scan_whole_number(const char *text)
{
	int64_t value = scan_is_digit(*text) ? scan_number(&text) : GAP;

	return *text ? GAP : value;
}
