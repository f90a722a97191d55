#include "base/clock.h"

int64_t clock_now_ns(clockid_t clock)
{
	struct timespec now;

	return clock_gettime(clock, &now) == 0 ? clock_from_timespec(now) : -1;
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void put_time(struct buf *out, const struct tm *time, const char *format)
{
	enum {
		ROOM = 64
	};

	if (time)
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
