/* Finding this machine's cgroups. A hierarchy is named by a controller of the first version, or by
 * "" for the unified one. A cgroup's name is its path within that, and starts with a slash. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/intern.h"
#include "base/strings.h"

/* Where it is mounted, or NULL. The caller frees it. */
char *cgroup_mount(const char *hierarchy);
/* The name for what a user typed, with or without slashes and the mount. The caller frees it. */
char *cgroup_name(const char *typed);
/* The same for the value of an option. It replaces *name. */
bool cgroup_take_name(char **name, const char *typed, struct error *error);
/* The kernel's id for it, or 0 if there is no such cgroup. */
uint64_t cgroup_id(const char *hierarchy, const char *name);

/* Calls `visit` for the cgroup at `mount`, a path from the folder `dir`, and for each below it.
 * `folder` is the cgroup's own, and open during the call. */
typedef void cgroup_visitor(void *context, int folder, const char *name, uint64_t id);
bool cgroup_walk(int dir, const char *mount, cgroup_visitor *visit, void *context);

/* From ids to names, within one hierarchy. All zero knows none yet. */
struct cgroup_names {
	struct intern ids;
	string_list names;
};

/* NULL if it has gone or is out of sight. The result is good until the next call. */
const char *cgroup_names_find(struct cgroup_names *names, const char *hierarchy, uint64_t id);
void cgroup_names_free(struct cgroup_names *names);
