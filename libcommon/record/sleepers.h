/* Threads that are asleep when a recording starts make no switch, and may never. Each gets a sample
 * as if it had just gone to sleep. */
#pragma once

#include "record/stacks.h"

/* For the target's threads; if it has no tasks or CPUs, for those of `command` and its descendants.
 * With `stacks`, and where BPF allows, the samples have whole stacks. Otherwise they have only the
 * place from which the thread called the kernel. */
void sleepers_tell(const struct target *target, pid_t command, struct stacks *stacks,
		   struct synthesizer *synthesizer, int64_t time_ns);
