/* What only the live system can say of a task, through libproc2. */
#pragma once

#include <limits.h>
#include <stdint.h>

#include "base/error.h"

enum describe_item {
	DESCRIBE_WCHAN,
	DESCRIBE_TTY,
	DESCRIBE_UNIT,
	DESCRIBE_EXE,
	DESCRIBE_PSS_KIB,
	DESCRIBE_USS_KIB,
	DESCRIBE_ITEM_COUNT,
};

/* A report uses it through its members alone, so only the tool that makes one links libproc2. */
struct describer {
	/* Reads a process or a thread. If it has gone, or one that started later has its id, all
	 * items are gaps. */
	void (*read)(struct describer *describer, int64_t id, int64_t start_ticks);
	/* Of the task last read: NULL or NaN for a gap. Each item is in one of the two. */
	const char *texts[DESCRIBE_ITEM_COUNT];
	double numbers[DESCRIBE_ITEM_COUNT];

	/* Its own. */
	struct pids_info *info;
	unsigned items;
	char exe[PATH_MAX];
};

/* `items` has a bit for each item that will be asked for. NULL on failure. */
struct describer *describer_new(unsigned items, struct error *error);
void describer_free(struct describer *describer);
