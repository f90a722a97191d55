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

struct entry {
	enum entry_kind kind;
	int64_t wall_ns;
	const struct snapshot *sample;
	const char *text; /* the note, or why the bytes were lost */
	int64_t lost_bytes;
};
