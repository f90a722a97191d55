/* How long a process and all its descendants have waited for a CPU. The kernel keeps that for each
 * thread and forgets it when the thread ends, so the tree has to be looked at now and then. */
#pragma once

#include <sys/types.h>

#include "base/buf.h"
#include "base/idset.h"

typedef LIST(struct seen_thread) seen_list;

/* All zero has seen nothing. */
struct tree_waits {
	double wait_ns;
	double run_ns; /* over the same spans, to tell how much was missed */
	seen_list seen;
	struct idset everyone, members; /* the processes at the last look */
	struct buf text;
};

/* The first look has to come before the root starts anything. */
void tree_waits_look(struct tree_waits *waits, pid_t root);
void tree_waits_free(struct tree_waits *waits);
