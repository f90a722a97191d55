/* A check in words. */
#pragma once

#include "base/buf.h"
#include "check/check.h"
#include "history/files.h"

/* Where the delta came from, so that a suggested command can look at the same time. */
struct same_time {
	bool live;
	const char *options; /* that make another monitor do so; each starts with a space */
	/* For the profile of that time: NULL if it is not to be looked for. */
	const struct history_files *files;
	const char *range_options; /* as `options`, for a profile tool */
	int64_t from_ns, to_ns;
};

/* Each appends to `out`, and appends nothing if there is nothing to say. Names are not escaped,
 * except for the shell in the last. */
void put_findings(struct buf *out, const struct check *check);
void put_culprits(struct buf *out, const struct check *check);
void put_cause(struct buf *out, const struct check *check, const struct thresholds *thresholds);
void put_next_command(struct buf *out, const struct check *check, const struct same_time *when);
/* Where the first culprit for a CPU was profiled: appends its hottest functions to `culprits`, and
 * replaces `next` with the command that shows them all. */
void put_hottest(struct buf *culprits, struct buf *next, const struct check *check,
		 const struct same_time *when);
