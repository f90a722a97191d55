/* Which cgroup a task is in, from its file "cgroup" in /proc. */
#pragma once

#include "base/buf.h"

/* The path that follows a controller's name in the text of /proc/PID/cgroup, or NULL. "" names the
 * unified hierarchy. It ends at a newline. */
const char *cgroup_path_of(const char *text, const char *controller);
/* Within the text of a task's file "cgroup", which may be NULL: its name in the unified hierarchy,
 * unless only the CPU controller's says anything. It ends with its line. NULL if there is none. */
const char *cgroup_line_of_task(const char *text);
/* The same, read from the /proc under `root`, "" for this machine's. The result lies in `scratch`,
 * and is a string of its own. NULL if the process has gone. */
const char *cgroup_of_process(const char *root, int64_t pid, struct buf *scratch);
