/* Keeping an archive within its limits of age and size. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct archive_limits {
	int64_t keep_ns, max_bytes; /* 0 for none */
};

/* Removes our files of the oldest days until the rest are within the limits. That of `now_ns`
 * stays, and it is a failure if that day alone is too large. A silence longer than `keep_ns` does
 * not count towards the age of what came before it. */
bool archive_prune(const char *folder, struct archive_limits limits, int64_t now_ns,
		   struct error *error);
