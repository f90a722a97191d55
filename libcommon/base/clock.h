/* Clocks and the writing of times. Times are nanoseconds in an int64_t. */
#pragma once

#include <time.h>

#include "base/buf.h"

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define S_PER_DAY INT64_C(86400)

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

/* Appends 2026-03-01T14:05:00.000Z. */
void clock_put_utc(struct buf *out, int64_t wall_ns);
/* Appends the local time in a strftime format. */
void clock_put_local(struct buf *out, int64_t wall_ns, const char *format);
