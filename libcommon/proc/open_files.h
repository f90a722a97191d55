/* The files that processes have open, added up by device. It is the only way without a probe to
 * tell which disk or file system a process uses. Live only. */
#pragma once

#include "base/idset.h"
#include "snapshot/schema.h"

/* The device of a row that only counts waits in sync(). */
#define FILE_USE_EVERY_DEVICE 0

struct open_files_request {
	const struct idset *pids;
	/* A file is being written if it has changed within so long, or within ten seconds. */
	int64_t lately_ns;
	int64_t most_descriptors; /* of one process; 0 for all */
	bool mappings;		  /* are gone through too, for deleted files */
	/* How often to look for waits for a flush. Between two looks it sleeps a little. */
	int glances;
};

/* Appends rows to a section of the type SECTION_FILE_USE, and sorts it. */
void open_files_read(const struct open_files_request *request, struct section *section);
/* Adds the processes that have lately written to a file, by such a section of a snapshot or a
 * delta. */
void open_files_add_writers(const struct section *section, struct idset *pids);
