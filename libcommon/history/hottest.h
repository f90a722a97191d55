/* The functions in which a process spent most of its time, by an archive's profiles. */
#pragma once

#include "history/files.h"

#define MAX_HOTTEST 3

struct hottest {
	bool has_profile; /* of that process, in that time */
	size_t count;
	struct {
		char *name;
		double pct; /* of the process's samples, without what the function called */
	} functions[MAX_HOTTEST];
};

/* It is empty if there is no such profile, or none that we may read. */
struct hottest hottest_find(const struct history_files *files, int64_t from_ns, int64_t to_ns,
			    int64_t pid);
void hottest_free(struct hottest *hottest);
