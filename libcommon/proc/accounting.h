/* What the kernel's taskstats interface adds to /proc: the last figures of processes that have
 * ended, and the delays of those that live. It needs CAP_NET_ADMIN. Live only. */
#pragma once

#include "base/error.h"
#include "base/idset.h"
#include "snapshot/snapshot.h"

struct accounting;

/* NULL on failure. With `exits` it starts to gather them. */
struct accounting *accounting_open(bool exits, struct error *error);
void accounting_close(struct accounting *self);

/* Takes in what has ended. The kernel's queue is short, so call it often. */
void accounting_drain(struct accounting *self);
/* Gives `now` a last row for each process that has ended since `before`, which is NULL at first; or
 * only for those in `pids`, unless that is NULL. Returns whether any were lost. */
bool accounting_add_exits(struct accounting *self, const struct snapshot *before,
			  struct snapshot *now, const struct idset *pids);

/* Whether kernel.task_delayacct is on. Without it, only the wait for a CPU is known. */
bool accounting_counts_delays(void);
/* Fills in the delays of each row of a section of processes or threads. */
void accounting_add_delays(struct accounting *self, struct section *tasks);
