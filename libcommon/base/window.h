/* A stretch of a recording, as --time gives it. All zero is the whole. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct window_bound {
	bool given;
	bool relative; /* to the recording's start */
	int64_t ns;
};

struct window {
	struct window_bound start, end;
};

/* START,END, each empty, seconds on the recording's clock, or + and a length of time. */
bool window_parse(struct window *window, const char *text, struct error *error);

static inline bool window_is_whole(const struct window *window)
{
	return !window->start.given && !window->end.given;
}

/* `otherwise` is for a bound that was not given. */
static inline int64_t window_bound_ns(const struct window_bound *bound, int64_t first_ns,
				      int64_t otherwise)
{
	return bound->given ? bound->ns + (bound->relative ? first_ns : 0) : otherwise;
}
