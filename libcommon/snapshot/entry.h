/* One thing in a file of history, whatever its format. What it points to lasts until the next. */
#pragma once

#include "snapshot/snapshot.h"

enum entry_kind {
	ENTRY_END,
	ENTRY_SAMPLE,
	ENTRY_NOTE,
	ENTRY_RESTART, /* in formats whose samples have no boot id */
	ENTRY_LOSS,    /* some bytes could not be read */
};

/* The times of the earliest and the latest sample. Both are GAP if there is none. */
struct time_span {
	int64_t first_ns, last_ns;
};

#define NO_TIME_SPAN ((struct time_span){ .first_ns = GAP, .last_ns = GAP })

static inline void time_span_include(struct time_span *span, int64_t wall_ns)
{
	if (span->first_ns == GAP || wall_ns < span->first_ns)
		span->first_ns = wall_ns;
	if (wall_ns > span->last_ns)
		span->last_ns = wall_ns;
}

struct entry {
	enum entry_kind kind;
	int64_t wall_ns;
	const struct snapshot *sample;
	const char *text; /* the note, or why the bytes were lost */
	int64_t lost_bytes;
	int64_t cpus; /* after a restart */
};
