/* --check: the output that Nagios and its kin expect of a plugin. */
#include "base/escape.h"
#include "usestat.h"

/* They cut a plugin's output short after a few kilobytes. */
#define MAX_MEASURES 48

enum plugin_status plugin_status_of(enum verdict verdict)
{
	static const enum plugin_status statuses[] = { PLUGIN_OK, PLUGIN_UNKNOWN, PLUGIN_WARNING,
						       PLUGIN_CRITICAL, PLUGIN_CRITICAL };

	return statuses[verdict];
}

/* Appends `text` with each of the bytes in `these` replaced. */
static void put_replacing(struct buf *out, const char *text, const char *these, const char *with)
{
	for (; *text; text++) {
		if (strchr(these, *text))
			buf_puts(out, with);
		else
			buf_putc(out, *text);
	}
}

void plugin_put_words(struct buf *out, const char *words)
{
	struct buf escaped = { 0 };

	escape_text(&escaped, words);
	put_replacing(out, buf_string(&escaped), "|", "\\x7c");
	buf_free(&escaped);
}

void plugin_put_command(struct buf *out, const char *command)
{
	struct buf escaped = { 0 };

	escape_controls(&escaped, command);
	put_replacing(out, buf_string(&escaped), "|", "'$'\\x7c''");
	buf_free(&escaped);
}

/* 'label'=value;warning;critical;least;most. A verdict follows from several figures, so no one of
 * them has the two thresholds. */
static void put_measure(struct buf *out, const struct check *check, const char *what, double pct)
{
	struct buf name = { 0 };

	if (!isfinite(pct))
		return;
	escape_text(&name, check->name);
	buf_printf(out, " '%s_", resource_name(check->resource));
	put_replacing(out, buf_string(&name), "'=|", "_");
	buf_printf(out, "_%s'=", what);
	buf_fixed(out, pct, 2);
	buf_puts(out, "%;;;0;100");
	buf_free(&name);
}

/* A hot CPU or a single process has a check only now and then, which would make no series. */
static bool is_steady(const struct check *check)
{
	return strcmp(check->name, CHECK_ALL) == 0 ||
	       (check->resource != RESOURCE_CPU && check->resource != RESOURCE_MEMORY &&
		check->resource != RESOURCE_DESCRIPTORS);
}

void plugin_put_result(struct buf *out, enum verdict verdict, const char *lines,
		       const check_list *checks)
{
	static const char *const statuses[] = { "OK", "WARNING", "CRITICAL", "UNKNOWN" };
	int first_line = (int)strcspn(lines, "\n");
	struct buf measures = { 0 };
	size_t count = 0;

	LIST_EACH(check, checks) {
		if (is_steady(check) && count++ < MAX_MEASURES) {
			put_measure(&measures, check, "util", check->utilization_pct);
			put_measure(&measures, check, "stall",
				    check->resource <= RESOURCE_MEMORY ? check->pressure_pct : NAN);
		}
	}
	buf_printf(out, "USE %s - %.*s%s%s%s", statuses[plugin_status_of(verdict)], first_line,
		   lines, measures.length ? " |" : "", buf_string(&measures), lines + first_line);
	buf_free(&measures);
}

void plugin_explain(void *context, const struct error *error)
{
	struct usestat *self = context;
	struct buf *out = &self->monitor.output.buf;

	if (!self->check || self->monitor.cli.style.format != TABLE_TEXT)
		return;
	out->length = 0;
	buf_puts(out, "USE UNKNOWN - ");
	plugin_put_words(out, error->message);
	buf_putc(out, '\n');
}
