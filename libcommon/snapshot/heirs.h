/* What parents inherit. When a process waits for a child that has ended, the kernel adds all that
 * the child ever did to the parent's counters: CPU time to counters of their own, and I/O to the
 * parent's own. Private to this folder. */
#pragma once

#include "snapshot/schema.h"

/* Takes the children's I/O out of the parents' in `change`, which has the rows of `now`, and sets
 * the TASK_UNSEEN fields to what was inherited and was not in `before` already. `before` is NULL
 * for the time since boot. */
void heirs_settle(struct section *change, const struct section *before, const struct section *now,
		  int64_t ticks_per_s);
