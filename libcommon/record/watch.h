/* What the recorder learns from the records that pass: their counts, the files with code, and from
 * some of the samples whether their stacks will be of use. Its memory is bounded. All zero but for
 * `chains` is a fresh one. */
#pragma once

#include <linux/perf_event.h>

#include "record/kept.h"

/* A file with code, or all of one process's code that has no file. */
struct watched_code {
	struct build_id id;
	int64_t jit_pid; /* 0 for a file */
	bool named;	 /* by a jitdump or a perf map */
	bool called;	 /* it was seen as a caller */
	size_t kept;	 /* plus 1 */
	uint64_t looked_at, broken, round;
};

struct watch {
	bool chains; /* samples have callers by frame pointers */
	uint64_t samples, lost, throttles;
	struct kept kept;

	struct intern keys; /* a build id, a space, and the path */
	LIST(struct watched_code) codes;
	range_list ranges;
	LIST(struct glimpse) glimpses;
	uint64_t next_glimpse, looked_at, rounds;
};

void watch_take(struct watch *watch, const struct perf_event_header *record);
void watch_end_round(struct watch *watch);
void watch_free(struct watch *watch);

/* perf's feature of that name. */
void watch_put_build_ids(const struct watch *watch, struct buf *out);
/* Whether samples fell in a kept file that a later reader would not find. */
bool watch_saw_code_vanish(const struct watch *watch);
/* Notices on what is wrong with the stacks, and how to mend it. */
void watch_advise(const struct watch *watch);
