#include "base/clock.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

int64_t clock_now_ns(clockid_t clock)
{
	struct timespec now;

	return clock_gettime(clock, &now) == 0 ? clock_from_timespec(now) : -1;
}

/* What clock_getcpuclockid gives, without its system call to see that the process exists. */
void clock_pause(int64_t ns)
{
	nanosleep(&(struct timespec){ .tv_sec = ns / NS_PER_S, .tv_nsec = ns % NS_PER_S }, NULL);
}

int64_t clock_process_ns(int64_t pid)
{
	const unsigned scheduler_clock = 2;

	return clock_now_ns((clockid_t)(~(unsigned)pid << 3 | scheduler_clock));
}

static void put_pair(struct buf *out, const char *before, int number)
{
	buf_puts(out, before);
	buf_add(out, (char[]){ (char)('0' + number / 10 % 10), (char)('0' + number % 10) }, 2);
}

/* Every row has one, and strftime would take as long as all its figures. */
static void put_plain_time(struct buf *out, const struct tm *time, bool dated)
{
	if (dated) {
		buf_integer(out, time->tm_year + 1900);
		put_pair(out, "-", time->tm_mon + 1);
		put_pair(out, "-", time->tm_mday);
	}
	put_pair(out, dated ? " " : "", time->tm_hour);
	put_pair(out, ":", time->tm_min);
	put_pair(out, ":", time->tm_sec);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void put_time(struct buf *out, const struct tm *time, const char *format)
{
	enum {
		ROOM = 64
	};

	if (!time)
		return;
	if (strcmp(format, "%T") == 0 || strcmp(format, "%F %T") == 0)
		put_plain_time(out, time, format[1] == 'F');
	else
		out->length += strftime(buf_reserve(out, ROOM), ROOM, format, time);
}

void clock_put_utc(struct buf *out, int64_t wall_ns)
{
	time_t seconds = (time_t)(wall_ns / NS_PER_S);
	struct tm parts;

	put_time(out, gmtime_r(&seconds, &parts), "%Y-%m-%dT%H:%M:%S");
	buf_printf(out, ".%03dZ", (int)(wall_ns % NS_PER_S / NS_PER_MS));
}

void clock_put_local(struct buf *out, int64_t wall_ns, const char *format)
{
	time_t seconds = (time_t)(wall_ns / NS_PER_S);
	struct tm parts;

	put_time(out, localtime_r(&seconds, &parts), format);
}

int64_t clock_offset_s(int64_t unix_s)
{
	struct tm parts;

	return localtime_r(&(time_t){ (time_t)unix_s }, &parts) ? parts.tm_gmtoff : 0;
}

int64_t clock_period_end(int64_t wall_ns, int64_t length_ns)
{
	/* 1970 began on a Thursday. */
	int64_t offset_ns = clock_offset_s(wall_ns / NS_PER_S) * NS_PER_S;
	int64_t end_ns = wall_ns + length_ns - (wall_ns + offset_ns + 3 * NS_PER_DAY) % length_ns;
	int64_t shifted_ns = end_ns + offset_ns - clock_offset_s(end_ns / NS_PER_S) * NS_PER_S;

	/* A day on which the clocks change still ends at midnight, unless they skip that. */
	bool exists = clock_offset_s(shifted_ns / NS_PER_S) == clock_offset_s(end_ns / NS_PER_S);

	return length_ns > 3600 * NS_PER_S && shifted_ns > wall_ns && exists ? shifted_ns : end_ns;
}

struct clock_words clock_moment_words(int64_t wall_ns)
{
	struct clock_words words = { .text = "" };
	struct tm parts;

	if (localtime_r(&(time_t){ (time_t)(wall_ns / NS_PER_S) }, &parts))
		strftime(words.text, sizeof(words.text), "%F %T", &parts);
	return words;
}

struct clock_words clock_length_words(int64_t ns)
{
	struct clock_words words;
	int64_t s = (ns + NS_PER_S / 2) / NS_PER_S;

	if (s < 60)
		snprintf(words.text, sizeof(words.text), "%.3gs", clock_seconds(ns));
	else if (s < 3600)
		snprintf(words.text, sizeof(words.text), "%dm%02ds", (int)s / 60, (int)s % 60);
	else if (s < 2 * S_PER_DAY)
		snprintf(words.text, sizeof(words.text), "%dh%02dm", (int)s / 3600,
			 (int)s / 60 % 60);
	else
		snprintf(words.text, sizeof(words.text), "%" PRId64 "d%02dh", s / S_PER_DAY,
			 (int)(s / 3600 % 24));
	return words;
}

struct clock_words clock_rough_length_words(int64_t ns)
{
	int64_t unit_ns = ns < NS_PER_S ? 10 * NS_PER_MS : NS_PER_S;

	return clock_length_words((ns + unit_ns / 2) / unit_ns * unit_ns);
}
