/* Where a CPU sits in the machine. */
#pragma once

#include <stdint.h>

/* Each is GAP where sysfs does not say. */
struct cpu_place {
	int64_t core, die, socket, node;
};

/* `root` is the folder that holds sys/. */
struct cpu_place topology_place(int root, int cpu);
