/* What a file is stored on: its file system, and the disks beneath that. Live only. */
#pragma once

#include "base/intern.h"
#include "base/text.h"

struct backing {
	int64_t device;	    /* as FILESYSTEM_DEVICE has it */
	struct text *disks; /* as FILE_USE_DISKS has them; NULL if there are none, as for tmpfs */
};

/* What has been found so far. All zero is empty. */
struct backings {
	struct intern devices;
	LIST(struct backing) list;
};

/* For a file of that device and mount, which the process whose folder in /proc is `dir` has open. A
 * block device is its own device. */
struct backing backings_find(struct backings *backings, int dir, dev_t device, int64_t mount_id);
void backings_free(struct backings *backings);
