/* A pprof profile's drop_frames and keep_frames: a function that matches the first and not the
 * second is cut off its stack, with all that it called. All zero drops nothing. */
#pragma once

#include <regex.h>

#include "profile/profile.h"

struct prune {
	bool has_drop, has_keep;
	regex_t drop, keep;
	struct buf verdicts; /* a byte for each function, as far as they are known */
};

/* Either may be empty. False, and nothing is dropped, if one is more than is safe to compile. */
bool prune_init(struct prune *prune, const char *drop, const char *keep);
bool prune_drops(struct prune *prune, const struct profile *profile, uint32_t function);
void prune_free(struct prune *prune);
