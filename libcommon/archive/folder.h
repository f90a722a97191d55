/* Where archives are kept, and what their files are called. */
#pragma once

#include "archive/parts.h"
#include "base/error.h"

#define ARCHIVE_SYSTEM_FOLDER "/var/log/usekit"

/* Days count from 1970. The caller frees the result. */
char *archive_path(const char *folder, int64_t day, enum archive_part part);
/* False if the name is not one that archive_path gives. */
bool archive_parse_name(const char *name, int64_t *day, enum archive_part *part);

/* This user's archive, for when none is named. A reader who has none of their own gets the
 * system's. The caller frees it; NULL on failure. */
char *archive_default_folder(bool reading, struct error *error);
