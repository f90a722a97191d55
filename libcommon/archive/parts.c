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
		if (part_of(id) == part && !section_types[id].live_only)
			sections |= NEED(id);
	return sections;
}
