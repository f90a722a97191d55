/* The collector of the files that processes have open. It comes after that of /proc, and looks only
 * at the processes that have done I/O, or at all while a file system is filling up. Live only. */
#pragma once

#include "collect/collector.h"

struct files_collector {
	struct collector collector;
	int64_t all_read_ns;
};

/* What to give to sampler_add. It cannot fail to start. */
struct collector *files_collector(struct files_collector *files);
