#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/buf.h"

/* A message that quotes something huge loses its middle, since the cause stands at the end. */
PRINTF_LIKE(3, 0)
static void format_within(char *out, size_t size, const char *format, va_list args)
{
	struct buf whole = { 0 };
	int half = (int)size / 2 - 4;

	buf_vprintf(&whole, format, args);
	if (whole.length < size)
		snprintf(out, size, "%s", buf_string(&whole));
	else
		snprintf(out, size, "%.*s...%s", half, whole.data,
			 whole.data + whole.length - half);
	buf_free(&whole);
}

void error_set(struct error *error, bool usage, int code, const char *format, ...)
{
	char reason[96] = "";
	va_list args;

	if (code)
		snprintf(reason, sizeof(reason), ": %s", strerror(code));
	*error = (struct error){ .usage = usage };
	va_start(args, format);
	format_within(error->message, sizeof(error->message) - sizeof(reason), format, args);
	va_end(args);
	memcpy(error->message + strlen(error->message), reason, sizeof(reason));
}

void error_set_remedy(struct error *error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	format_within(error->remedy, sizeof(error->remedy), format, args);
	va_end(args);
}

void error_print(const struct error *error)
{
	notice("%s", error->message);
	if (error->remedy[0])
		notice("%s", error->remedy);
}

struct error_words error_words(const struct error *error)
{
	struct error_words words;

	snprintf(words.text, sizeof(words.text), "%s%s%s", error->message,
		 error->remedy[0] ? "; " : "", error->remedy);
	return words;
}
