#include "base/notice.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "base/escape.h"

#define ERASE_LINE "\r\033[K"

/* A process has one standard error, so this is global as that is. */
static struct notice_sink sink;
static bool progress_shown;

PRINTF_LIKE(1, 0)
static struct buf format_escaped(const char *format, va_list args)
{
	struct buf raw = { 0 }, line = { 0 };

	buf_vprintf(&raw, format, args);
	escape_text(&line, buf_string(&raw));
	buf_free(&raw);
	return line;
}

void notice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct buf line = format_escaped(format, args);
	va_end(args);

	notice_progress_clear();
	if (sink.write)
		sink.write(sink.context, buf_string(&line));
	else
		fprintf(stderr, "%s: %s\n", program_invocation_short_name, buf_string(&line));
	buf_free(&line);
}

void notice_progress(const char *format, ...)
{
	va_list args;

	if (sink.write || !isatty(STDERR_FILENO))
		return;
	va_start(args, format);
	struct buf line = format_escaped(format, args);
	va_end(args);

	fprintf(stderr, ERASE_LINE "%s: %s", program_invocation_short_name, buf_string(&line));
	progress_shown = true;
	buf_free(&line);
}

void notice_progress_clear(void)
{
	if (progress_shown)
		fputs(ERASE_LINE, stderr);
	progress_shown = false;
}

struct notice_sink notice_set_sink(struct notice_sink replacement)
{
	struct notice_sink replaced = sink;

	notice_progress_clear();
	sink = replacement;
	return replaced;
}
