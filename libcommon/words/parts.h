/* The parts of a check's words. Private to this folder. Each appends to `out`, and appends nothing
 * if there is nothing to say. */
#pragma once

#include "words/words.h"

void words_put_findings(struct buf *out, const struct check *check);
void words_put_culprits(struct buf *out, const struct check *check);
void words_put_cause(struct buf *out, const struct check *check,
		     const struct thresholds *thresholds);
void words_put_next(struct buf *out, const struct check *check, const struct same_time *when);
/* Where the first culprit for a CPU was profiled: appends its hottest functions to `culprits`, and
 * replaces `next` with the command that shows them all. */
void words_put_hottest(struct buf *culprits, struct buf *next, const struct check *check,
		       const struct same_time *when);
