#include "proc/mappings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/scan.h"

/* A line is START-END PERMISSIONS OFFSET DEVICE INODE PATH. */
bool mappings_next(const char **cursor, struct file_mapping *mapping)
{
	static const char mark[] = " (deleted)\n";

	while (**cursor) {
		const char *p = *cursor;

		*cursor = scan_next_line(p);
		if (!scan_hex(&p, &mapping->start) || !scan_prefix(&p, "-") ||
		    !scan_hex(&p, &mapping->end))
			continue;
		scan_skip_words(&p, 3);
		if (scan_number(&p) <= 0)
			continue;
		mapping->is_deleted = (size_t)(*cursor - p) > strlen(mark) &&
				      memcmp(*cursor - strlen(mark), mark, strlen(mark)) == 0;
		snprintf(mapping->link, sizeof(mapping->link), "map_files/%" PRIx64 "-%" PRIx64,
			 mapping->start, mapping->end);
		return true;
	}
	return false;
}
