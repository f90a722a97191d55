/* The section of cgroups' short names. */
#pragma once

#include "proc/container.h"
#include "snapshot/snapshot.h"

/* Fills it for the cgroups that `now` has, or if those were not read, for its processes'. What
 * `before` has named is kept, unless that is NULL; but a name that only the path gave is looked up
 * again every ten seconds. The last two are as for cgroup_short_name. */
void short_names_fill(struct snapshot *now, const struct snapshot *before, container_namer *namer,
		      int root);

/* That of the cgroup, or NULL. `names` is that section, of a snapshot or a delta. */
const char *short_names_find(const struct section *names, const char *path);
/* Whether a cgroup is the one that a user chose, or lies below it. `chosen` is from cgroup_name. */
bool short_names_include(const struct section *names, const char *path, const char *chosen);
