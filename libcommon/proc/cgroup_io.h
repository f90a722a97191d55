/* A cgroup's bytes to and from block devices. The kernel counts a request once for each device that
 * it passes, so those of a logical volume are there again for the disk beneath it. Private to this
 * folder. */
#pragma once

#include "base/intern.h"
#include "proc/reader.h"

/* The devices that pass requests on to others, by their numbers as text. All zero is not yet read.
 */
struct stacked_devices {
	bool listed;
	struct intern numbers;
};

struct cgroup_io {
	int64_t read_bytes, write_bytes; /* GAP if the text does not tell */
};

/* Of the text of io.stat, or in the first version that of blkio.throttle.io_service_bytes. */
struct cgroup_io cgroup_io_parse(struct proc *proc, struct stacked_devices *stacked,
				 const char *text, bool unified);
