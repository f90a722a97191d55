#include "base/mem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void mem_exhausted(void)
{
	fprintf(stderr, "%s: cannot go on: out of memory\n", program_invocation_short_name);
	exit(EXIT_FAILURE);
}

static void *checked(void *memory)
{
	if (!memory)
		mem_exhausted();
	return memory;
}

void *mem_alloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *mem_resize(void *items, size_t count, size_t size)
{
	return checked(reallocarray(items, count ? count : 1, size));
}

char *mem_string(const char *text)
{
	return checked(strdup(text));
}

char *mem_substring(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *mem_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) < 0)
		text = NULL;
	va_end(args);
	return checked(text);
}
