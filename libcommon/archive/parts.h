/* The parts of an archive. Each UTC day has a file for each, so that each can have its own
 * readers. */
#pragma once

#include <sys/types.h>

#include "base/mem.h"
#include "snapshot/schema.h"

/* A place in the table below. Those that code has to tell apart have names. */
enum archive_part {
	ARCHIVE_SYSTEM, /* with the notes, and the open sections that no part names */
	ARCHIVE_TASKS,	/* with the confidential sections that no part names */
	/* Each of these has one writer at a time, and times of its own. */
	ARCHIVE_WAITS,
	ARCHIVE_PROFILE, /* it has stacks in place of sections */
};

struct archive_part_type {
	const char *name;     /* in its files' names, so it never changes */
	const char *contents; /* for messages, in the plural */
	uint64_t sections;    /* the NEED bits of those that it takes from the first two */
	bool world_readable;  /* otherwise only its owner may read it */
};

static const struct archive_part_type archive_parts[] = {
	[ARCHIVE_SYSTEM] = { .name = "system", .contents = "figures", .world_readable = true },
	[ARCHIVE_TASKS] = { .name = "tasks", .contents = "processes" },
	[ARCHIVE_WAITS] = { .name = "waits", .contents = "waits", .sections = NEED(SECTION_WAIT) },
	[ARCHIVE_PROFILE] = { .name = "profile", .contents = "profiles" },
};

#define ARCHIVE_PARTS ((int)ARRAY_LEN(archive_parts))

static inline mode_t archive_part_mode(enum archive_part part)
{
	return archive_parts[part].world_readable ? 0644 : 0600;
}

/* The NEED bits of the sections that a part holds. Each section is in one part, and a confidential
 * one never in a part that all may read. */
uint64_t archive_sections(enum archive_part part);
/* All that a recorder reads for ARCHIVE_SYSTEM. */
struct needs archive_system_needs(void);
