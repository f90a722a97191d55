#include "proc/mappings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/scan.h"

bool mappings_scan_line(const char *p, struct maps_line *fields)
{
	if (!scan_hex(&p, &fields->start) || !scan_prefix(&p, "-") || !scan_hex(&p, &fields->end))
		return false;
	fields->permissions = p = scan_blanks(p);
	if (strcspn(p, " \n") != 4)
		return false;
	p += 4;
	if (!scan_hex(&p, &fields->offset) || !scan_hex(&p, &fields->major) ||
	    !scan_prefix(&p, ":") || !scan_hex(&p, &fields->minor) ||
	    !scan_unsigned(&p, &fields->inode))
		return false;
	fields->path = scan_blanks(p);
	return true;
}

bool mappings_next(const char **cursor, struct file_mapping *mapping)
{
	static const char mark[] = " (deleted)\n";

	while (**cursor) {
		struct maps_line line;
		bool is_of_file = mappings_scan_line(*cursor, &line) && line.inode;

		*cursor = scan_next_line(*cursor);
		if (!is_of_file)
			continue;
		mapping->start = line.start;
		mapping->end = line.end;
		mapping->is_deleted = (size_t)(*cursor - line.path) > strlen(mark) &&
				      memcmp(*cursor - strlen(mark), mark, strlen(mark)) == 0;
		snprintf(mapping->link, sizeof(mapping->link), "map_files/%" PRIx64 "-%" PRIx64,
			 mapping->start, mapping->end);
		return true;
	}
	return false;
}
