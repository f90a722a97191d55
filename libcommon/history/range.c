#include "history/range.h"

#include "base/clock.h"
#include "base/when.h"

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
		if (!when_parse(range->from, "--from", context, &range->from_ns, error))
			return false;
		context = (struct when_context){ .now_ns = context.now_ns,
						 .anchor_ns = range->from_ns,
						 .after_anchor = true };
	}
	if (range->to && !when_parse(range->to, "--to", context, &range->to_ns, error))
		return false;
	return range->from_ns < range->to_ns ||
	       fail_usage(error, "bad --to '%s': %s is not after the start, %s", range->to,
			  clock_moment_words(range->to_ns).text,
			  clock_moment_words(range->from_ns).text);
}

bool range_settle(struct range *range, struct error *error)
{
	int64_t now_ns = clock_now_ns(CLOCK_REALTIME);
	struct when_context context = { .now_ns = now_ns, .anchor_ns = now_ns };
	struct error unopened;
	bool opened = history_files_open(&range->files, range->path, &unopened);

	/* In one day's file, a time of day is that day's. */
	if (opened && range->files.is_file && (range->from || range->to)) {
		int64_t first_ns = range->files.span.first_ns;

		if (first_ns != GAP)
			context.anchor_ns =
				first_ns + (range->files.span.last_ns - first_ns + NS_PER_DAY) / 2 -
				1;
	}
	if (!parse_times(range, context, error))
		return false;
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
