/* Threads that have ended, added up by process until the process has ended too. Private to this
 * folder. All zero is empty. */
#pragma once

#include "base/idset.h"
#include "proc/users.h"
#include "snapshot/snapshot.h"

struct ended_thread {
	int64_t pid, tid, parent, uid;
	int64_t age_us; /* of its process */
	bool last;	/* of its process */
	bool kernel;
	char name[16];
	/* By field. All CPU time is in the two fields for what is short of a tick. */
	int64_t counters[TASK_FIELD_COUNT];
	bool merged; /* it is the sum of several */
};

struct exits {
	LIST(struct ended_thread) processes;
	struct intern pids;
	LIST(size_t) latest; /* for each pid, its process */
	struct users users;
	bool lost;
};

void exits_add(struct exits *exits, const struct ended_thread *thread);
/* Moves the processes that `now` no longer has into it, as rows in the state X. */
void exits_settle(struct exits *exits, const struct snapshot *before, struct snapshot *now,
		  const struct idset *pids);
void exits_free(struct exits *exits);
