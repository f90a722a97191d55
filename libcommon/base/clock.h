/* Clocks and the writing of times. Times are nanoseconds in an int64_t. */
#pragma once

#include <time.h>

#include "base/buf.h"

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define S_PER_DAY INT64_C(86400)
#define NS_PER_DAY (S_PER_DAY * NS_PER_S)
/* The year 2100. Later times are taken for damage, so that sums of two cannot overflow. */
#define CLOCK_MAX_NS (INT64_C(4102444800) * NS_PER_S)

static inline int64_t clock_from_timespec(struct timespec time)
{
	return (int64_t)time.tv_sec * NS_PER_S + time.tv_nsec;
}

static inline double clock_seconds(int64_t ns)
{
	return (double)ns / 1e9;
}

/* -1 if there is no such clock. */
int64_t clock_now_ns(clockid_t clock);

static inline int64_t clock_monotonic_ns(void)
{
	return clock_now_ns(CLOCK_MONOTONIC);
}

/* Sleeps that long, or until a signal. */
void clock_pause(int64_t ns);
/* The CPU time of a process, or -1 if there is no such process. */
int64_t clock_process_ns(int64_t pid);

/* Appends 2026-03-01T14:05:00.000Z. */
void clock_put_utc(struct buf *out, int64_t wall_ns);
/* Appends the local time in a strftime format. */
void clock_put_local(struct buf *out, int64_t wall_ns, const char *format);

/* How far local time was ahead of UTC. */
int64_t clock_offset_s(int64_t unix_s);
/* The end of the period that holds the moment, where periods of that length follow each other from
 * a Monday's local midnight. */
int64_t clock_period_end(int64_t wall_ns, int64_t length_ns);

struct clock_words {
	char text[40];
};

/* For messages: 2026-03-01 14:05:00 in local time, and 2h05m. */
struct clock_words clock_moment_words(int64_t wall_ns);
struct clock_words clock_length_words(int64_t ns);
/* The same in whole seconds, or below one in hundredths. */
struct clock_words clock_rough_length_words(int64_t ns);
