/* Where a CPU sits in the machine. */
#pragma once

#include "base/idset.h"

/* Each is GAP where sysfs does not say. */
struct cpu_place {
	int64_t core, die, socket, node;
};

/* `root` is the folder that holds sys/. */
struct cpu_place topology_place(int root, int cpu);

/* These add to `cpus`. If the list cannot be read, as many CPUs as are online are taken. */
void topology_read_cpus(const char *path, struct idset *cpus);
void topology_online_cpus(struct idset *cpus);
