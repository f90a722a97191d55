/* Where archives are kept, and what their files are called. Each UTC day has a file for each
 * part. */
#pragma once

#include <stdint.h>

#include "base/error.h"

#define ARCHIVE_SYSTEM_FOLDER "/var/log/usekit"

enum archive_part {
	ARCHIVE_SYSTEM, /* all may read it */
	ARCHIVE_TASKS,	/* the confidential sections; only its owner may */
	ARCHIVE_PARTS,
};

/* The NEED bits of the sections that a part holds. */
uint64_t archive_sections(enum archive_part part);

/* Days count from 1970. The caller frees the result. */
char *archive_path(const char *folder, int64_t day, enum archive_part part);
/* False if the name is not one that archive_path gives. */
bool archive_parse_name(const char *name, int64_t *day, enum archive_part *part);

/* This user's archive, for when none is named. A reader who has none of their own gets the
 * system's. The caller frees it; NULL on failure. */
char *archive_default_folder(bool reading, struct error *error);

struct archive_limits {
	int64_t keep_ns, max_bytes; /* 0 for none */
};

/* Removes our files of the oldest days until the rest are within the limits. That of `now_ns`
 * stays, and it is a failure if that day alone is too large. */
bool archive_prune(const char *folder, struct archive_limits limits, int64_t now_ns,
		   struct error *error);
