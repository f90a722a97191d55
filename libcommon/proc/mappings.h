/* The files that a process has mapped. Live only. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Room for a link within a process's folder: fd/N or map_files/START-END. */
#define LINK_BYTES 48

struct file_mapping {
	uint64_t start, end;
	bool is_deleted;
	char link[LINK_BYTES]; /* following it takes CAP_CHECKPOINT_RESTORE or root */
};

/* Takes the next mapping of a file from the text of the process's file "maps". */
bool mappings_next(const char **cursor, struct file_mapping *mapping);
