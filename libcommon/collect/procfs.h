/* The collector of /proc and /sys. It begins each snapshot anew, so it is added before any other.
 */
#pragma once

#include "collect/collector.h"
#include "proc/proc.h"

struct procfs_collector {
	/* May be changed until the first sample, and with sampler_restart. */
	struct proc_request request;
	/* None for this machine. One tree is read at every sample. Several are a series, for which
	 * request.recorded is set: each is read once, and the run ends after the last. Borrowed. */
	const char *const *roots;
	size_t root_count;

	/* Its own. */
	struct collector collector;
	struct proc *proc;
	size_t next_root;
};

/* What to give to sampler_add. It cannot fail to start. */
struct collector *procfs_collector(struct procfs_collector *procfs);
