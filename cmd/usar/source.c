/* Which history sar's options mean. They name a day's file and times of day in it, where we have a
 * range of time. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/when.h"
#include "history/reader.h"
#include "usar.h"

void source_follow_zone(struct usar *self, const struct section *system)
{
	int64_t offset_s = section_get(system, 0, SYSTEM_UTC_OFFSET_S);
	char zone[32];

	if (!self->own_zone || offset_s == self->zone_s || offset_s <= -S_PER_DAY ||
	    offset_s >= S_PER_DAY)
		return;

	int seconds = (int)imaxabs(offset_s);

	/* In TZ, a zone that is ahead has a minus. */
	snprintf(zone, sizeof(zone), "LOC%c%d:%02d:%02d", offset_s > 0 ? '-' : '+', seconds / 3600,
		 seconds / 60 % 60, seconds % 60);
	setenv("TZ", zone, 1);
	tzset();
	self->zone_s = offset_s;
}

/* NULL if that day has only its processes. */
static const char *last_path(const struct history_files *files)
{
	return files->days.items[files->days.count - 1].paths[ARCHIVE_SYSTEM];
}

/* From the file's first sample. The times that were typed are then in that zone too. */
static void take_zone(struct usar *self, const char *path)
{
	struct history_reader reader = { 0 };
	struct entry entry = { .kind = ENTRY_NOTE };
	struct error ignored;

	if (path && history_reader_open(&reader, path, NEED(SECTION_SYSTEM), &ignored))
		while (entry.kind && entry.kind != ENTRY_SAMPLE)
			entry = history_reader_next(&reader);
	if (entry.kind == ENTRY_SAMPLE)
		source_follow_zone(self, &entry.sample->sections[SECTION_SYSTEM]);
	history_reader_close(&reader);
}

/* The start of the local day that is so many after that of a moment. */
static int64_t midnight_s(int64_t wall_ns, int64_t days)
{
	struct tm day = { 0 };

	localtime_r(&(time_t){ (time_t)(wall_ns / NS_PER_S) }, &day);
	day.tm_mday += (int)days;
	day.tm_hour = day.tm_min = day.tm_sec = 0;
	day.tm_isdst = -1;
	return MAX(mktime(&day), 0);
}

static bool is_unix_time(const char *time)
{
	return strlen(time) == 10 && scan_whole_number(time) != GAP;
}

/* As --from and --to take it. `day_s` is GAP to leave the day to the file. */
static char *moment_of(const char *time, int64_t day_s)
{
	struct buf moment = { 0 };

	if (is_unix_time(time))
		buf_putc(&moment, '@');
	else if (day_s != GAP)
		clock_put_local(&moment, day_s * NS_PER_S, "%F ");
	buf_puts(&moment, time);
	return buf_string(&moment);
}

/* Takes the next such time. */
static bool parse_time(const char *time, const char *option, int64_t *wall_ns, struct error *error)
{
	int64_t now_ns = clock_now_ns(CLOCK_REALTIME);
	const char *rest = time + strspn(time, "0123456789");
	char *moment = moment_of(time, GAP);
	bool ok = is_unix_time(time) || (rest > time && *rest == ':');

	if (ok)
		ok = when_parse(moment, option,
				(struct when_context){ .now_ns = now_ns,
						       .anchor_ns = now_ns,
						       .after_anchor = true },
				wall_ns, error);
	else if (!fail_usage(error,
			     "bad %s '%s': expected HH:MM, HH:MM:SS or ten digits of Unix time",
			     option, time))
		fail_remedy(error, "--from and --to take dates");
	free(moment);
	return ok;
}

static void choose_day(struct usar *self, int64_t wall_ns)
{
	int64_t days = self->days_ago == GAP ? 0 : -self->days_ago;
	int64_t day_s = midnight_s(wall_ns, days);

	if (self->start)
		self->from = moment_of(self->start, day_s);
	else if (!self->end || !is_unix_time(self->end))
		self->from = mem_format("@%" PRId64, day_s);
	/* An end that is not after the start is on the next day. */
	if (self->end)
		self->to = moment_of(self->end, self->start ? GAP : day_s);
	else if (!self->start || !is_unix_time(self->start))
		self->to = mem_format("@%" PRId64, midnight_s(wall_ns, days + 1));
}

/* sar shows one day. Of a folder that is the last that it has, unless -N counts from today. */
static bool choose_times(struct usar *self, const struct history_files *files, struct error *error)
{
	struct range *range = &self->monitor.range;
	bool is_last = range->path && self->days_ago == GAP;

	if (files->is_file && !is_last)
		return fail_usage(error,
				  "cannot go back %" PRId64 " days in %s: it is one day's file",
				  self->days_ago, range->path);
	if (is_last && !files->has_ours)
		range->path = self->last_file = mem_string(last_path(files));
	if (files->is_file || self->last_file) {
		self->from = self->start ? moment_of(self->start, GAP) : NULL;
		self->to = self->end ? moment_of(self->end, GAP) : NULL;
	} else {
		choose_day(self, is_last && files->span.last_ns != GAP
					 ? files->span.last_ns
					 : clock_now_ns(CLOCK_REALTIME));
	}
	range->from = self->from;
	range->to = self->to;
	range->exact_from = self->start;
	range->exact_to = self->end;
	return true;
}

static bool choose_history(struct usar *self, struct error *error)
{
	const struct range *range = &self->monitor.range;
	bool typed = self->start || self->end || self->days_ago != GAP;
	struct history_files files = { .span = NO_TIME_SPAN };
	bool ok = true;

	if (typed && (range->from || range->to))
		return fail_usage(error,
				  "cannot use -s, -e or a number of days with --from or --to");
	self->is_one_day = !range->from && !range->to && (typed || self->file || !range->path);
	if (self->own_zone || (range->path && self->is_one_day))
		ok = history_files_open(&files, range->path, error) ||
		     (!range->path && history_files_borrow(&files));
	if (ok && self->own_zone)
		take_zone(self, last_path(&files));
	ok = ok && (!self->is_one_day || choose_times(self, &files, error));
	history_files_close(&files);
	return ok;
}

/* From history, sar takes an interval as -i, and a count as the number of rows. */
static bool take_operands(struct usar *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	int64_t interval_ns = 0;

	if (!cli_take_interval(&monitor->cli, &interval_ns, &monitor->count, error))
		return false;
	if (!monitor->range.beat_s)
		monitor->range.beat_s = interval_ns / NS_PER_S;
	monitor->cli.operands.count = 0;
	return true;
}

bool source_choose(struct usar *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;
	struct range *range = &monitor->range;
	bool as_sar = self->from_file || self->days_ago != GAP;
	bool history = as_sar || range_given(range) ||
		       (!monitor->cli.operands.count && !monitor->roots.count && !self->records);
	int64_t ignored;

	if ((self->start && !parse_time(self->start, "-s", &ignored, error)) ||
	    (self->end && !parse_time(self->end, "-e", history ? &ignored : &self->stop_ns, error)))
		return false;
	if (self->records && (history || !monitor->cli.operands.count || monitor->roots.count))
		return fail_usage(error, "cannot use -o %s: it records this machine as it runs",
				  history || monitor->roots.count ? "with a file or folder to read"
								  : "without an interval");
	if (!history)
		return !(self->start || range->beat_s) ||
		       fail_usage(error, "cannot use %s without history: add -f",
				  self->start ? "-s" : "-i");
	if (self->file && range->path)
		return fail_usage(error, "cannot use -f with --archive: a run has one source");
	range->path = self->file ? self->file : range->path;
	range->tells_boots = true;
	return (!as_sar || take_operands(self, error)) && choose_history(self, error);
}
