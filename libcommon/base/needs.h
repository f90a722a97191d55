/* What has to be collected for a column, a report or a run. snapshot/schema.h names the bits. */
#pragma once

#include <stdint.h>

struct needs {
	uint64_t sections; /* NEED(section) */
	uint64_t details; /* DETAIL_ bits: parts of a section that each cost another file to read */
};

static inline void needs_add(struct needs *needs, struct needs more)
{
	needs->sections |= more.sections;
	needs->details |= more.details;
}
