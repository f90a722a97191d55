/* Network namespaces, which are known by the processes in them. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* A number that tells that of a process from any other, or 0 if it may not be seen. `pid` is 0 for
 * our own. */
uint64_t namespace_of(int64_t pid);

/* A netlink socket of that protocol, which answers for the process's namespace; or -1. It takes
 * root, unless the namespace is ours or that of a container which we run without root. */
int namespace_open_netlink(int64_t pid, int protocol, struct error *error);
