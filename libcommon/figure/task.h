/* The figures of a process or a thread: a row of SECTION_PROCESS or SECTION_THREAD. */
#pragma once

#include "figure/item.h"

/* Shares of the time, where 100 is one CPU. The first is the sum of the other three. */
double task_cpu_pct(const struct item *task);
double task_user_pct(const struct item *task);
double task_system_pct(const struct item *task);
double task_guest_pct(const struct item *task);

/* Of a process: the time of those of its children that ended before a sample could show it. */
double task_unseen_pct(const struct item *process);
/* The same for all processes; NaN if their children's time was not recorded. */
double tasks_unseen_pct(const struct delta *delta);

/* What follows a process's name on a row of its unseen I/O. The kernel does not keep the two apart.
 */
#define TASK_UNSEEN_MARK " (ended children or threads)"
