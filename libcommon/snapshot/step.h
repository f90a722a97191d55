/* What a source of snapshots has to tell next. What it points to lasts until the next step. */
#pragma once

#include "snapshot/snapshot.h"

enum step_kind {
	STEP_END,
	STEP_FAILED,
	STEP_FIRST, /* `now` begins a run; history has no such step */
	STEP_INTERVAL,
	STEP_RESTART, /* `before` and `now` cannot be paired */
	STEP_NOTE,
	STEP_BOOT, /* sysstat marked a restart at `note_ns`; it has no snapshots */
};

struct step {
	enum step_kind kind;
	const struct snapshot *before, *now;
	bool hole; /* the interval is far longer than those before it: samples are missing */
	int64_t note_ns;
	const char *note;
	int64_t cpus; /* after a boot */
};
