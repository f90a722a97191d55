/* diskstat: block devices, as iostat -x shows them, and who uses them. */
#pragma once

#include "collect/files.h"
#include "monitor/items.h"

struct diskstat {
	struct item_tool items;
	bool devices, cpu, partitions, stamped, no_first, mebibytes;
	bool by_process, histogram;
	struct files_collector files;
	bool inspected;
};

/* sources.c: starts what the tables need beyond the kernel's counters. */
bool sources_start(void *context, struct error *error);
/* Says which of the chosen devices the probe cannot see. */
void sources_inspect(struct diskstat *self, const struct snapshot *snapshot);
