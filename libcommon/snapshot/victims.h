/* Who was killed for lack of memory within one interval. Private to this folder. */
#pragma once

#include "snapshot/snapshot.h"

/* `changes` are a delta's sections. It leaves there the victims that the kernel's log names for the
 * interval's kills, or failing that the largest process that has gone. */
void victims_settle(struct section *changes, const struct snapshot *before,
		    const struct snapshot *now);
