/* sysstat stores only a disk's numbers. The names come from the support bundle that holds the file,
 * or from this machine if it made the file, or else from the numbers that Linux fixes, as for sda.
 * What is left is called as sar calls it: dev253-0. Private to this folder. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/intern.h"
#include "base/text.h"

/* The last two may be NULL. */
struct disk_name {
	struct text *name, *alias, *parent;
};

/* The owner fills in the first line, which it lends, and leaves the rest zero. */
struct disk_names {
	const char *path, *host; /* of the file */

	bool loaded;
	struct intern devices;
	LIST(struct disk_name) names;
	struct text *last_disk;
};

/* The texts last as long as `names`. */
struct disk_name disk_names_find(struct disk_names *names, dev_t device);
void disk_names_free(struct disk_names *names);
