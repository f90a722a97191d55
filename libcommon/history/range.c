#include "history/range.h"

#include "base/clock.h"
#include "history/moment.h"

#define CLOSING_NS (15 * 60 * NS_PER_S)

enum {
	OPT_ARCHIVE = OPTION_IDS_HISTORY,
	OPT_FROM,
	OPT_TO,
	OPT_STRICT,
};

static const struct option_spec options[] = {
	SHARED("history"),
	OPTION(OPT_FROM, "from", "TIME",
	       "replay history from this time: 14:05, 'yesterday 9:00' or -2h"),
	OPTION(OPT_TO, "to", "TIME", "replay history up to this time"),
	OPTION(OPT_ARCHIVE, "archive", "PATH",
	       "replay this file or folder, written by sysrec or by sysstat"),
	OPTION(OPT_STRICT, "strict", NULL, "exit with 1 if the archive is damaged"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct range *range = context;

	switch (id) {
	case OPT_ARCHIVE:
		range->path = value;
		return value[0] ||
		       fail_usage(error, "bad --archive '': it names no file or folder");
	case OPT_FROM:
		range->from = value;
		break;
	case OPT_TO:
		range->to = value;
		break;
	case OPT_STRICT:
		range->strict = true;
		break;
	}
	return true;
}

void range_add_options(struct range *range, struct cli *cli)
{
	cli_add_family(cli, options, take_option, range);
}

static bool parse_times(struct range *range, struct when_context context, struct error *error)
{
	range->from_ns = 0;
	range->to_ns = INT64_MAX;
	if (range->from) {
		if (!moment_parse(range->from, "--from", &range->files, context, &range->from_ns,
				  error))
			return false;
		context = (struct when_context){ .now_ns = context.now_ns,
						 .anchor_ns = range->from_ns,
						 .after_anchor = true };
	}
	if (range->to &&
	    !moment_parse(range->to, "--to", &range->files, context, &range->to_ns, error))
		return false;
	return range->from_ns < range->to_ns ||
	       fail_usage(error, "bad --to '%s': %s is not after the start, %s", range->to,
			  clock_moment_words(range->to_ns).text,
			  clock_moment_words(range->from_ns).text);
}

/* In one day's file, a time of day is that day's, though sysstat may close it with a sample after
 * midnight. In a file from another zone, it is the one nearest to the file's middle. */
static void anchor_in_file(const struct range *range, struct when_context *context)
{
	struct time_span span = range->files.span;
	int64_t middle_ns = span.first_ns + (span.last_ns - span.first_ns) / 2;
	int64_t end_ns = clock_period_end(middle_ns, NS_PER_DAY);
	bool one_day = clock_period_end(span.first_ns, NS_PER_DAY) == end_ns &&
		       span.last_ns < end_ns + CLOSING_NS;

	context->anchor_ns = (one_day ? end_ns : middle_ns + NS_PER_DAY / 2) - 1;
	/* Midnight as an end is the day's end. */
	context->anchor_ns += one_day && !range->from;
}

bool range_settle(struct range *range, struct error *error)
{
	int64_t now_ns = clock_now_ns(CLOCK_REALTIME);
	struct when_context context = { .now_ns = now_ns, .anchor_ns = now_ns };
	struct error unopened;
	bool opened = history_files_open(&range->files, range->path, &unopened);

	if (opened && range->files.is_file && range->files.span.first_ns != GAP)
		anchor_in_file(range, &context);
	if (!parse_times(range, context, error))
		return false;
	if (range->exact_to)
		range->to_ns += NS_PER_S - 1;
	if (!range->path && !range->only_ours &&
	    (range->files.span.first_ns == GAP ||
	     (range->from && range->from_ns < range->files.span.first_ns)))
		opened |= history_files_borrow(&range->files);
	if (!opened)
		*error = unopened;
	return opened;
}

void range_free(struct range *range)
{
	history_files_close(&range->files);
}

bool range_spans_days(const struct range *range)
{
	int64_t first_ns = range->from ? range->from_ns : range->files.span.first_ns;
	int64_t last_ns = range->to ? range->to_ns : range->files.span.last_ns;

	return first_ns != GAP && last_ns > clock_period_end(first_ns, NS_PER_DAY);
}
