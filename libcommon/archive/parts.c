#include "archive/parts.h"

static enum archive_part part_of(enum section_id id)
{
	bool confidential = section_types[id].confidential;

	for (enum archive_part part = 0; part < ARCHIVE_PARTS; part++)
		if (archive_parts[part].sections & NEED(id) &&
		    !(confidential && archive_parts[part].world_readable))
			return part;
	return confidential ? ARCHIVE_TASKS : ARCHIVE_SYSTEM;
}

uint64_t archive_sections(enum archive_part part)
{
	uint64_t sections = 0;

	for (enum section_id id = 0; id < SECTION_COUNT; id++)
		if (part_of(id) == part && !section_types[id].unarchived)
			sections |= NEED(id);
	return sections;
}

struct needs archive_system_needs(void)
{
	return (struct needs){ .sections = archive_sections(ARCHIVE_SYSTEM),
			       .details = DETAIL_CGROUP_ALL | DETAIL_CGROUP_CACHE |
					  DETAIL_DISK_ERRORS | DETAIL_KERNEL_TABLES |
					  DETAIL_SOCKETS6 | DETAIL_TIME_ZONE };
}
