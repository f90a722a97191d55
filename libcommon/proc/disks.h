/* The names of block devices. */
#pragma once

#include <stdbool.h>

#include "base/text.h"

/* By the kernel's names of the two. `disk` may be NULL. */
bool disks_is_partition(const char *name, const char *disk);
/* What device-mapper calls it, as the tree at the folder `root` tells; or NULL. The caller holds
 * it. */
struct text *disks_read_alias(int root, const char *name);

/* What a block device's name says of it. */
enum disk_trait {
	DISK_STACKED = 1 << 0,	    /* what it does is counted again at the disks beneath it */
	DISK_REACHES_NONE = 1 << 1, /* it is memory, another machine's, or a volume of ZFS */
	DISK_NO_REQUESTS = 1 << 2,  /* it has no queue, so the probes see nothing of it */
};

/* The name may be NULL, and other text may follow it. */
unsigned disks_traits(const char *name);
