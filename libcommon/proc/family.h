/* Processes with their descendants. A server's first process often leaves all work to children that
 * were there before we came, so every tool that takes -p can include them, or else points them out.
 */
#pragma once

#include "base/idset.h"

#define WITH_CHILDREN_HELP "with -p, also the processes that those have started, and theirs"

/* Adds the descendants of the processes in the set, but not this process. */
void family_add_descendants(struct idset *pids);

/* All zero has nothing to advise. */
struct family {
	bool sees_new; /* for the tool to set: it measures the children that start while it runs */
	struct idset parents, children;
	size_t living; /* of the children */
	int64_t parents_ticks, children_ticks, reaped_ticks;
};

/* With `included` it adds the descendants to `pids`, and otherwise notes their CPU time. It is a
 * usage error to include those of none. */
bool family_begin(struct family *family, struct idset *pids, bool included, struct error *error);
/* A notice, if the children that were left out have since done most of the work. */
void family_advise(const struct family *family);
void family_free(struct family *family);
