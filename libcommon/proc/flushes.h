/* Catching a process as it waits for its writes to be safe on a disk. Live only. */
#pragma once

#include "base/strings.h"

/* Appends the file of each such wait that its threads are in at this moment, as a link within
 * `dir`, its folder in /proc; or "" for sync(), which is of all files. It takes the right to trace
 * the process. */
void flushes_glance(int dir, string_list *links);
