/* A check in words. */
#pragma once

#include "base/buf.h"
#include "check/check.h"

/* Where the delta came from, so that a suggested command can look at the same time. */
struct same_time {
	bool live;
	const char *options; /* that make another monitor do so; each starts with a space */
};

/* Each appends to `out`, and appends nothing if there is nothing to say. Names are not escaped,
 * except for the shell in the last. */
void put_findings(struct buf *out, const struct check *check);
void put_culprits(struct buf *out, const struct check *check);
void put_cause(struct buf *out, const struct check *check, const struct thresholds *thresholds);
void put_next_command(struct buf *out, const struct check *check, const struct same_time *when);
