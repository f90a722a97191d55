#include "profile/period.h"

#include <sys/param.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/file.h"
#include "history/moment.h"
#include "history/range.h"

enum {
	OPT_ARCHIVE = OPTION_IDS_HISTORY,
	OPT_FROM,
	OPT_TO,
	OPT_DIFF_FROM,
	OPT_DIFF_TO,
};

static const struct option_spec options[] = {
	SHARED("history"),
	OPTION(OPT_FROM, "from", "TIME", "read what sysrec --profile recorded from this time on"),
	OPTION(OPT_TO, "to", "TIME", "read it up to this time"),
	OPTION(OPT_ARCHIVE, "archive", "PATH", "read this archive; repeat it to add up several"),
	{ 0 },
};

static const struct option_spec diff_options[] = {
	SHARED("history"),
	OPTION(OPT_DIFF_FROM, "diff-from", "TIME",
	       "compare with as long a stretch from this time on"),
	OPTION(OPT_DIFF_TO, "diff-to", "TIME", "compare with as long a stretch up to this time"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct profile_history *history = context;

	history->from = id == OPT_FROM ? value : history->from;
	history->to = id == OPT_TO ? value : history->to;
	history->base_from = id == OPT_DIFF_FROM ? value : history->base_from;
	history->base_to = id == OPT_DIFF_TO ? value : history->base_to;
	if (id == OPT_ARCHIVE)
		*LIST_ADD(&history->paths) = value;
	return id != OPT_ARCHIVE || value[0] ||
	       fail_usage(error, "bad --archive '': it names no file or folder");
}

void profile_history_register(struct profile_history *history, struct cli *cli, bool compares)
{
	cli_add_family(cli, options, take_option, history);
	if (compares)
		cli_add_family(cli, diff_options, take_option, history);
}

static void name_period(struct period *period, const struct profile_history *history)
{
	struct buf name = { 0 };

	buf_puts(&name, history->archives.count > 1 ? "the archives" : "the archive");
	if (period->from_ns)
		buf_printf(&name, " from %s", clock_moment_words(period->from_ns).text);
	if (period->to_ns != INT64_MAX)
		buf_printf(&name, " up to %s", clock_moment_words(period->to_ns).text);
	period->name = buf_string(&name);
}

/* An end that is not given follows from the length of the period itself. */
static bool settle_base(struct profile_history *history, struct error *error)
{
	const struct history_files *files = &history->archives.items[0].files;
	int64_t now_ns = clock_now_ns(CLOCK_REALTIME);
	int64_t length_ns = MIN(history->period.to_ns, MIN(now_ns, files->span.last_ns)) -
			    history->period.from_ns;
	struct when_context context = { .now_ns = now_ns, .anchor_ns = now_ns };
	struct period *base = &history->base;

	if (!history->from)
		return fail_usage(error,
				  "cannot compare without --from, which starts the later time");
	if (history->to)
		length_ns = history->period.to_ns - history->period.from_ns;
	if (history->base_from &&
	    !moment_parse(history->base_from, "--diff-from", files, context, &base->from_ns, error))
		return false;
	if (history->base_from)
		context = (struct when_context){ .now_ns = now_ns,
						 .anchor_ns = base->from_ns,
						 .after_anchor = true };
	base->to_ns = base->from_ns + MAX(length_ns, 0);
	if (history->base_to &&
	    !moment_parse(history->base_to, "--diff-to", files, context, &base->to_ns, error))
		return false;
	if (!history->base_from)
		base->from_ns = MAX(base->to_ns - MAX(length_ns, 0), 0);
	name_period(base, history);
	return true;
}

static bool is_same_file(const char *path, const char *other_path)
{
	struct stat one, other;

	return stat(path, &one) == 0 && stat(other_path, &other) == 0 && file_is_same(&one, &other);
}

/* The times are read against the first archive, which has the notes that count. */
bool profile_history_settle(struct profile_history *history, struct error *error)
{
	for (size_t i = 0; i < MAX(history->paths.count, 1); i++) {
		struct range *range = LIST_ADD(&history->archives);

		*range = (struct range){ .path = history->paths.count ? history->paths.items[i]
								      : NULL,
					 .from = i ? NULL : history->from,
					 .to = i ? NULL : history->to,
					 .only_ours = true };
		for (size_t earlier = 0; earlier < i; earlier++)
			if (is_same_file(range->path, history->paths.items[earlier]))
				return fail_usage(error, "bad --archive '%s': it is given twice",
						  range->path);
		if (!range_settle(range, error))
			return false;
	}
	history->period.from_ns = history->archives.items[0].from_ns;
	history->period.to_ns = history->archives.items[0].to_ns;
	name_period(&history->period, history);
	return !(history->base_from || history->base_to) || settle_base(history, error);
}

const struct period *profile_history_find(const struct profile_history *history, const char *name)
{
	return name == history->period.name ? &history->period
	       : name == history->base.name ? &history->base
					    : NULL;
}

void profile_history_free(struct profile_history *history)
{
	LIST_EACH(range, &history->archives)
		range_free(range);
	free(history->archives.items);
	free(history->paths.items);
	free(history->period.name);
	free(history->base.name);
}
