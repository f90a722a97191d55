/* The names of containers, from the files that their runtimes keep. No daemon is asked, since on a
 * machine in trouble it may not answer. Most of those files are for root alone. */
#pragma once

#include "base/error.h"
#include "proc/container.h"

/* One of Kubernetes is NAMESPACE/POD/CONTAINER. */
container_namer runtimes_name;

/* The short name of one of this machine's cgroups, or NULL. The caller frees it. */
char *runtimes_short_name(const char *path);

/* The path of the one cgroup of this machine that a user means, by its path or its short name. The
 * caller frees it. NULL if there is none, or several. */
char *runtimes_find_cgroup(const char *typed, struct error *error);
