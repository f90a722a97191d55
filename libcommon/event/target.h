/* What to measure, when it is not a command of our own: -p, -t, -a, -C and -G. */
#pragma once

#include "cli/cli.h"
#include "cli/signals.h"
#include "event/access.h"
#include "proc/family.h"

#define OPT_TARGET_CHILDREN (OPTION_IDS_HISTORY - 1)

struct target_cgroup {
	char *name; /* as typed */
	char *path; /* once it is open */
	int fd;
};

/* All zero chooses nothing. */
struct target {
	struct idset pids, tids, cpus;
	bool all_cpus;
	bool no_inherit, with_children;
	struct family family; /* without those, to point them out at the end */
	bool by_thread;	      /* with -a: every thread in place of every CPU */
	LIST(struct target_cgroup) cgroups;

	/* The threads, or for each cgroup the CPUs, those that are offline too. */
	LIST(struct place) places;
	/* What to sleep on: the processes' ends, or CPUs that come online. */
	LIST(struct pollfd) watched;
};

extern const struct option_spec target_options[];
option_handler target_take_option; /* its context is the target */

void target_free(struct target *target);

bool target_has_tasks(const struct target *target);
bool target_has_cpus(const struct target *target);

static inline bool target_is_empty(const struct target *target)
{
	return !target_has_tasks(target) && !target_has_cpus(target);
}

/* Checks that all of it exists, and fills `places` and `watched`. */
bool target_resolve(struct target *target, struct error *error);
/* Lists the threads again; true if there are new ones. */
bool target_relist(struct target *target);

/* Whether every chosen process and thread has ended. */
bool target_has_ended(struct target *target);
/* Adds the CPUs that have come online since the last call. */
void target_take_arrivals(struct target *target, struct idset *cpus);

/* A thread's name; the caller frees it. */
char *target_thread_name(pid_t tid);
