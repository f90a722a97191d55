#include "base/when.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/parse.h"
#include "base/scan.h"

#define NO_SECONDS (-2)
#define FORMS "write 14:05, 2:05pm, 'yesterday 9:00', '2026-03-01 14:05', -2h or @SECONDS"

struct typed {
	const char *text, *what; /* for messages */
	struct tm parts;
	int64_t fraction_ns;
	int64_t offset_s; /* east of UTC; GAP for local time */
	bool has_date, has_time, has_seconds;
	bool is_iso; /* a T parts the date from the time */
};

static bool refuse(const struct typed *typed, const char *why, struct error *error)
{
	fail_usage(error, "bad %s '%s': %s", typed->what, typed->text, why);
	return fail_remedy(error, FORMS);
}

/* From `least` to `most` digits, or -1. */
static int take_digits(const char **cursor, int least, int most)
{
	int value = 0, count = 0;

	for (; count < most && scan_is_digit((*cursor)[count]); count++)
		value = value * 10 + ((*cursor)[count] - '0');
	if (count < least)
		return -1;
	*cursor += count;
	return value;
}

static bool take_any(const char **cursor, const char *letters)
{
	bool found = **cursor && strchr(letters, **cursor);

	*cursor += found;
	return found;
}

static void set_day(struct typed *typed, int64_t wall_ns, int days_later)
{
	time_t seconds = (time_t)(wall_ns / NS_PER_S);
	struct tm day = { 0 };

	if (typed->offset_s == GAP)
		localtime_r(&seconds, &day);
	else
		gmtime_r(&(time_t){ seconds + typed->offset_s }, &day);
	day.tm_mday += days_later;
	timegm(&day);
	typed->parts.tm_year = day.tm_year;
	typed->parts.tm_mon = day.tm_mon;
	typed->parts.tm_mday = day.tm_mday;
}

static bool take_year_first(const char **cursor, int *year, int *month, int *day)
{
	const char *p = *cursor;

	*year = take_digits(&p, 4, 4);
	*month = take_any(&p, "-/.") ? take_digits(&p, 1, 2) : -1;
	*day = take_any(&p, "-/.") ? take_digits(&p, 1, 2) : -1;
	if (*year < 0 || *month < 0 || *day < 0)
		return false;
	*cursor = p;
	return true;
}

/* 12/26/2026 or 26.12.2026: only where the numbers leave no doubt which is the month. */
static bool take_year_last(const char **cursor, int *year, int *month, int *day)
{
	const char *p = *cursor;
	int first = take_digits(&p, 1, 2),
	    second = take_any(&p, "-/.") ? take_digits(&p, 1, 2) : -1;

	*year = take_any(&p, "-/.") ? take_digits(&p, 4, 4) : -1;
	*month = MIN(first, second);
	*day = MAX(first, second);
	if (*year < 0 || *month < 0 || (*day <= 12 && *day != *month))
		return false;
	*cursor = p;
	return true;
}

static bool take_date(struct typed *typed, const char **cursor, int64_t now_ns)
{
	const char *p = *cursor;
	bool yesterday = scan_prefix(&p, "yesterday");

	if (yesterday || scan_prefix(&p, "today")) {
		set_day(typed, now_ns, -yesterday);
	} else {
		int year, month, day;

		if (!take_year_first(&p, &year, &month, &day) &&
		    !take_year_last(&p, &year, &month, &day))
			return false;
		typed->parts =
			(struct tm){ .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day };
	}
	typed->is_iso = *p == 't';
	if (!scan_prefix(&p, "at "))
		take_any(&p, "t,_");
	*cursor = scan_blanks(p);
	return true;
}

static bool take_time(struct typed *typed, const char **cursor)
{
	struct tm *parts = &typed->parts;
	const char *p = *cursor;
	int hour = take_digits(&p, 1, 2);
	bool has_minutes = take_any(&p, ":");
	int minute = has_minutes ? take_digits(&p, 2, 2) : 0;
	int second = has_minutes && take_any(&p, ":") ? take_digits(&p, 2, 2) : NO_SECONDS;

	if (second >= 0 && take_any(&p, ".,"))
		for (int64_t unit_ns = NS_PER_S / 10; scan_is_digit(*p); unit_ns /= 10)
			typed->fraction_ns += (*p++ - '0') * unit_ns;

	bool am = scan_prefix(&p, "am") || scan_prefix(&p, "a.m.");
	bool pm = !am && (scan_prefix(&p, "pm") || scan_prefix(&p, "p.m."));

	if (hour < 0 || minute < 0 || second == -1 ||
	    (am || pm ? hour < 1 || hour > 12 : !has_minutes))
		return false;
	parts->tm_hour = am || pm ? hour % 12 + 12 * pm : hour;
	typed->has_seconds = second >= 0;
	parts->tm_min = minute;
	parts->tm_sec = second < 0 ? 0 : second;
	*cursor = scan_blanks(p);
	return true;
}

static void take_offset(struct typed *typed, const char **cursor)
{
	const char *p = *cursor;

	if (scan_prefix(&p, "utc") || scan_prefix(&p, "gmt") || scan_prefix(&p, "z")) {
		typed->offset_s = 0;
		*cursor = p;
	}

	int sign = *p == '-' ? -1 : 1, hours = take_any(&p, "+-") ? take_digits(&p, 1, 2) : -1;
	int minutes = take_any(&p, ":") || *p ? take_digits(&p, 2, 2) : 0;

	if (hours >= 0 && hours <= 14 && minutes >= 0 && minutes < 60) {
		typed->offset_s = sign * (hours * INT64_C(3600) + minutes * INT64_C(60));
		*cursor = p;
	}
}

static bool exists(const struct tm *parts)
{
	struct tm day = { .tm_year = parts->tm_year,
			  .tm_mon = parts->tm_mon,
			  .tm_mday = parts->tm_mday };

	timegm(&day);
	return day.tm_mon == parts->tm_mon && day.tm_mday == parts->tm_mday && parts->tm_min < 60 &&
	       parts->tm_sec < 60 &&
	       (parts->tm_hour < 24 || (parts->tm_hour == 24 && !parts->tm_min && !parts->tm_sec));
}

/* The moments at which clocks showed that time: none, one or two. Without any, the first is the
 * moment at which they jumped over it, or soon after. */
static int readings_of(const struct typed *typed, int64_t moments_s[2])
{
	struct tm parts = typed->parts;
	int64_t naive_s = timegm(&parts);
	int count = 0;

	if (typed->offset_s != GAP) {
		moments_s[0] = naive_s - typed->offset_s;
		return 1;
	}
	for (int64_t side_s = -S_PER_DAY; side_s <= S_PER_DAY; side_s += 2 * S_PER_DAY) {
		int64_t offset_s = clock_offset_s(naive_s + side_s), moment_s = naive_s - offset_s;

		if (side_s < 0)
			moments_s[0] = moment_s;
		if (clock_offset_s(moment_s) == offset_s && (!count || moments_s[0] != moment_s))
			moments_s[count++] = moment_s;
	}
	return count;
}

static void choose_day(struct typed *typed, struct when_context context)
{
	int64_t moments_s[2];

	set_day(typed, context.anchor_ns, 0);
	readings_of(typed, moments_s);

	bool later = moments_s[0] * NS_PER_S + typed->fraction_ns > context.anchor_ns;

	if (later != context.after_anchor)
		set_day(typed, context.anchor_ns, later ? -1 : 1);
}

static bool refuse_repeated(const struct typed *typed, const int64_t moments_s[2],
			    struct error *error)
{
	struct buf both = { 0 };

	clock_put_local(&both, moments_s[0] * NS_PER_S, "%FT%T%z or ");
	clock_put_local(&both, moments_s[1] * NS_PER_S, "%FT%T%z");
	fail_usage(error,
		   "bad %s '%s': it is ambiguous, since the clocks went back and showed it twice",
		   typed->what, typed->text);
	fail_remedy(error, "write %s", buf_string(&both));
	buf_free(&both);
	return false;
}

/* 03:00-04:00. Programs that write an offset so also write a date, with a T or with seconds. */
static bool may_be_range(const struct typed *typed, const char *rest)
{
	struct typed end = { 0 };

	if (!typed->has_time || (typed->has_date && (typed->is_iso || typed->has_seconds)) ||
	    !scan_prefix(&rest, "-"))
		return false;
	rest = scan_blanks(rest);
	return take_time(&end, &rest) && !*rest;
}

static bool parse_calendar(struct typed *typed, const char *p, struct when_context context,
			   int64_t *wall_ns, struct error *error)
{
	size_t digits = strspn(p, "0123456789");
	int64_t moments_s[2];

	typed->has_date = take_date(typed, &p, context.now_ns);
	if (!typed->has_date && digits && digits <= 2 && p[digits] && strchr("/.-", p[digits]) &&
	    strpbrk(p + digits + 1, "/.-")) {
		fail_usage(error,
			   "bad %s '%s': it is ambiguous whether the day or the month comes first",
			   typed->what, typed->text);
		return fail_remedy(error, "write the date as YYYY-MM-DD");
	}
	typed->has_time = take_time(typed, &p);
	if (may_be_range(typed, p)) {
		fail_usage(error,
			   "bad %s '%s': it takes one time, and this may be meant as a range",
			   typed->what, typed->text);
		return fail_remedy(
			error,
			"give a range as --from 03:00 --to 04:00, and an offset from UTC as '03:00 -0400'");
	}
	take_offset(typed, &p);
	if (*p || (!typed->has_date && !typed->has_time))
		return refuse(typed, "that is no time", error);
	if (!typed->has_date)
		choose_day(typed, context);
	if (!exists(&typed->parts))
		return refuse(typed, "there is no such date or time", error);

	int count = readings_of(typed, moments_s);

	if (moments_s[0] < 0 || moments_s[0] > CLOCK_MAX_NS / NS_PER_S)
		return refuse(typed, "it is not between 1970 and 2100", error);
	if (count == 2 && typed->has_time)
		return refuse_repeated(typed, moments_s, error);
	if (count == 0 && typed->has_time)
		return refuse(typed, "the clocks went forward and skipped it", error);
	*wall_ns = moments_s[0] * NS_PER_S + typed->fraction_ns;
	return true;
}

/* A unit is required: -2 could be hours as well as seconds. */
static bool parse_past(const struct typed *typed, const char *length, int64_t now_ns,
		       int64_t *wall_ns, struct error *error)
{
	int64_t ago_ns;
	const char *capital = strchr(typed->text, 'M');

	if (capital && !isalpha((unsigned char)capital[1])) {
		fail_usage(error, "bad %s '%s': M can be read as minutes or as months", typed->what,
			   typed->text);
		return fail_remedy(error, "write minutes as -5m, and a month as -30d");
	}
	if (!strpbrk(length, "smhdw") || !parse_duration(length, "", NS_PER_S, &ago_ns, error))
		return refuse(typed, "expected a number and a unit: s, m, h, d or w", error);
	*wall_ns = ago_ns < now_ns ? now_ns - ago_ns : 0;
	return true;
}

static bool parse_lowered(struct typed *typed, char *text, struct when_context context,
			  int64_t *wall_ns, struct error *error)
{
	const char *p = text;
	char *ago = strstr(text, " ago");

	if (ago && !ago[4]) {
		*ago = '\0';
		return parse_past(typed, p, context.now_ns, wall_ns, error);
	}
	if (scan_prefix(&p, "now") && !*p) {
		*wall_ns = context.now_ns;
		return true;
	}
	if (scan_prefix(&p, "-"))
		return parse_past(typed, p, context.now_ns, wall_ns, error);
	if (!scan_prefix(&p, "@"))
		return parse_calendar(typed, text, context, wall_ns, error);
	*wall_ns = scan_fixed(&p, 9);
	return (!*p && *wall_ns >= 0 && *wall_ns <= CLOCK_MAX_NS) ||
	       refuse(typed, "expected seconds since 1970", error);
}

bool when_parse(const char *text, const char *what, struct when_context context, int64_t *wall_ns,
		struct error *error)
{
	struct typed typed = { .text = text, .what = what, .offset_s = GAP };
	char *lowered = mem_string(scan_blanks(text));
	size_t length = strlen(lowered);

	while (length && isspace((unsigned char)lowered[length - 1]))
		lowered[--length] = '\0';
	for (char *p = lowered; *p; p++)
		*p = (char)tolower((unsigned char)*p);

	bool ok = parse_lowered(&typed, lowered, context, wall_ns, error);

	free(lowered);
	return ok;
}
