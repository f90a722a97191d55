/* Appends the samples of a profile that is being recorded to an archive, an interval at a time and
 * by the names of their functions. archive/stacks.h reads them back. There may be only one for a
 * folder, so it takes no lock. */
#pragma once

#include "archive/appender.h"
#include "archive/stacks.h"
#include "profile/profile.h"

/* The owner fills in the first group, which it lends, and leaves the rest zero. */
struct shelver {
	const char *folder, *host;
	const struct profile *profile;

	struct appender appender;
	struct intern keys; /* of what was sampled in this interval */
	number_list samples;

	/* What the file's last chain of records has. For each of the profile's objects, functions
	 * and stacks: its number there plus 1, or 0. */
	number_list objects, functions, stacks;
	struct intern tasks, sites;
	LIST(struct recent_calls) calls; /* of the roots, and then of each function there */
	uint32_t object_count, stack_count;
	int64_t steady_ns; /* of the last record that was written; 0 after a failure */
};

/* It takes the sample's task, cgroup, stack and count. */
void shelver_add(struct shelver *shelver, const struct sample *sample);
/* Writes what was added since the last call, which may be nothing. */
bool shelver_end_interval(struct shelver *shelver, struct stored_interval interval,
			  struct error *error);
/* Flushes to disk, and frees. */
bool shelver_close(struct shelver *shelver, struct error *error);
