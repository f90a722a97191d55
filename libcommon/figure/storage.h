/* Where a process's I/O went, as far as its open files tell. The kernel counts a process's bytes,
 * but not by disk, so they are shared out by the sizes of the files that it reads and writes,
 * within what each disk moved. For writes that takes SECTION_MEMORY. */
#pragma once

#include "figure/item.h"

#define SECTOR_BYTES 512

/* One disk, by the kernel's name, or one file system. With neither it is whatever no file explains.
 */
struct storage {
	const char *disk;
	int64_t device; /* or GAP */
};

#define STORAGE_UNKNOWN ((struct storage){ .device = GAP })

struct storage_share {
	double read_bytes_per_s, write_bytes_per_s;
};

/* The rows of SECTION_FILE_USE that are one process's. */
#define FILE_USE_EACH(use, files, pid)                                                             \
	for (struct item use = item_at(files, SECTION_FILE_USE,                                    \
				       section_find(&(files)->sections[SECTION_FILE_USE], pid));   \
	     section_get((use).section, (use).row, FILE_USE_PID) == (pid); (use).row++)

/* Whether a row of SECTION_FILE_USE lies on it. */
bool storage_holds(struct storage storage, const struct item *use);
/* `files` is a delta that has SECTION_FILE_USE, of the process's own time or from just after it. */
struct storage_share storage_share_of(struct storage storage, const struct item *process,
				      const struct delta *files);
/* That of its children that ended unseen, on any disk. */
struct storage_share storage_unseen_share(const struct item *process);
