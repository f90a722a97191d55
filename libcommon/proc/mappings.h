/* The files that a process has mapped. Live only. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* 55d0c8a4e000-55d0c8a53000 r-xp 00002000 fe:01 1234   /usr/bin/cat */
struct maps_line {
	uint64_t start, end, offset, major, minor, inode;
	const char *permissions; /* four letters */
	const char *path;	 /* it ends with the line, and may be empty */
};

/* For a line of a process's file "maps", into which the result points. */
bool mappings_scan_line(const char *line, struct maps_line *fields);

/* Room for a link within a process's folder: fd/N or map_files/START-END. */
#define LINK_BYTES 48

struct file_mapping {
	uint64_t start, end;
	bool is_deleted;
	char link[LINK_BYTES]; /* following it takes CAP_CHECKPOINT_RESTORE or root */
};

/* Takes the next mapping of a file from the text of the process's file "maps". */
bool mappings_next(const char **cursor, struct file_mapping *mapping);
