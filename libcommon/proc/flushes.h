/* Catching a process as it waits for its writes to be safe on a disk. Live only. */
#pragma once

#include "base/mem.h"

typedef LIST(int) descriptor_list;

/* Appends the descriptor of each such wait that its threads are in at this moment. `dir` is its
 * folder in /proc. It takes the right to trace the process. */
void flushes_glance(int dir, descriptor_list *descriptors);
