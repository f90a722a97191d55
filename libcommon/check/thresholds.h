/* The figures at which a check's verdict changes. usestat(1) gives the reason for each. */
#pragma once

#include "base/error.h"

enum threshold_id {
	THRESHOLD_NONE, /* for errors and the like, of which any number above 0 counts */
	THRESHOLD_CPU_BUSY_PCT,
	THRESHOLD_CPU_RUNNABLE,
	THRESHOLD_CPU_PRESSURE_PCT,
	THRESHOLD_CPU_STEAL_PCT,
	THRESHOLD_CPU_HOT_PCT,
	THRESHOLD_MEMORY_BUSY_PCT,
	THRESHOLD_MEMORY_PRESSURE_PCT,
	THRESHOLD_SWAP_KIB_PER_S,
	THRESHOLD_RECLAIM_PAGES_PER_S,
	THRESHOLD_DISK_BUSY_PCT,
	THRESHOLD_DISK_SATURATED_PCT,
	THRESHOLD_DISK_QUEUE,
	THRESHOLD_IO_PRESSURE_PCT,
	THRESHOLD_LINK_BUSY_PCT,
	THRESHOLD_LINK_SATURATED_PCT,
	THRESHOLD_LINK_DROPS_PER_S,
	THRESHOLD_LINK_DROPS_PCT,
	THRESHOLD_RETRANSMIT_PCT,
	THRESHOLD_FULL_BUSY_PCT,
	THRESHOLD_FULL_SATURATED_PCT,
	THRESHOLD_THROTTLED_PCT,
	THRESHOLD_STUCK_S,
	THRESHOLD_CPU_UNSEEN_PCT,
	THRESHOLD_REFAULT_KIB_PER_S,
	THRESHOLD_DISK_FLUSH_PCT,
	THRESHOLD_DISK_FLUSHES_PER_S,
	THRESHOLD_OVERFLOWS_BUSY,
	THRESHOLD_OVERFLOWS_SATURATED,
	THRESHOLD_GROWTH_PCT,
	THRESHOLD_GROWTH_ROOM_PCT,
	THRESHOLD_GROWTH_MIB,
	THRESHOLD_GROWTH_DESCRIPTORS,
	THRESHOLD_COUNT,
};

struct threshold {
	const char *name; /* as users type it */
	double value;
	const char *unit, *meaning;
};

struct thresholds {
	struct threshold of[THRESHOLD_COUNT];
};

extern const struct thresholds default_thresholds;

/* Changes those in a list that a user typed: NAME=VALUE,... */
bool thresholds_parse(struct thresholds *thresholds, const char *list, struct error *error);

/* A figure that is unknown reaches nothing. */
static inline bool threshold_reached(const struct thresholds *thresholds, enum threshold_id id,
				     double figure)
{
	return id == THRESHOLD_NONE ? figure > 0 : figure >= thresholds->of[id].value;
}
