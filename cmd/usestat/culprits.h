/* Which processes are behind a figure. */
#pragma once

#include "survey.h"

/* A process's part in it. NaN and 0 leave the process out. */
typedef double weigher(const struct item *process, const void *context);

/* In percent of a CPU, in KiB, in bytes a second, and in threads. The context is NULL, or the name
 * of a cgroup that the process has to be in. */
weigher weigh_cpu, weigh_memory, weigh_io, weigh_writes, weigh_threads;

struct share {
	const char *name;
	int64_t pid; /* of the heaviest */
	size_t processes;
	double weight, heaviest;
};

typedef LIST(struct share) share_list;

/* The processes added up by a field of text, heaviest first. The caller frees the items. */
share_list shares_by(const struct delta *delta, int field, weigher *weigh, const void *context);

/* Names the commands that weigh most, after `opening`, unless the check has its culprits already.
 */
void check_blame(const struct survey *survey, struct check *check, const char *opening,
		 weigher *weigh, const void *context);
void check_blame_process(struct check *check, const struct item *process);
