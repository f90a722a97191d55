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

/* The start of the cpuinfo under `root`, "" for this machine's; it tells of the first CPU. Reading
 * the whole file would have the kernel ask each CPU for its speed. */
struct cpuinfo {
	char text[512];
};

struct cpuinfo topology_cpuinfo(const char *root);
/* The rest of the key's line, with its newline; "" if there is none. */
const char *topology_cpuinfo_value(const struct cpuinfo *info, const char *key);
