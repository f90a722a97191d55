/* Moments as people type them: `14:05`, `2:05pm`, `2026-03-01 14:05`, ISO 8601 with an offset,
 * `now`, `today`, `yesterday 9:00`, `-2h`, `2h ago`, `@1772373900`. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct when_context {
	int64_t now_ns;
	/* A time of day alone is the last such up to the anchor; or the first after it. */
	int64_t anchor_ns;
	bool after_anchor;
};

/* A local time that daylight saving repeats or skips is refused, as is a date whose order is in
 * doubt. `what` names the value in the usage error. */
bool when_parse(const char *text, const char *what, struct when_context context, int64_t *wall_ns,
		struct error *error);
