/* The names of block devices. */
#pragma once

#include <stdbool.h>

#include "base/text.h"

/* By the kernel's names of the two. `disk` may be NULL. */
bool disks_is_partition(const char *name, const char *disk);
/* What device-mapper calls it, as the tree at the folder `root` tells; or NULL. The caller holds
 * it. */
struct text *disks_read_alias(int root, const char *name);
