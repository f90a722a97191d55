/* The profiles of an archive that lie in a range of time. */
#pragma once

#include "archive/stacks.h"
#include "history/files.h"

/* The owner fills in the first group, and leaves the rest zero. */
struct profile_walk {
	const struct history_files *files;
	int64_t from_ns, to_ns;
	/* Gets each interval whose middle is in the range. False to stop. */
	bool (*visit)(void *context, const struct stack_decoder *record);
	void *context;
	bool quiet; /* about damage, which otherwise gets a notice */

	size_t intervals;
	bool damaged;
};

/* It fails only for a file that cannot be opened. */
bool profiles_walk(struct profile_walk *walk, struct error *error);
/* The failure for a range that had no interval. */
bool profiles_refuse_empty(const struct profile_walk *walk, struct error *error);
