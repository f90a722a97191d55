/* A time in an archive, as a user types it. */
#pragma once

#include "base/when.h"
#include "history/files.h"

/* As when_parse; or `note:TEXT` for the time of the latest note that is TEXT, or failing that has
 * TEXT in it. */
bool moment_parse(const char *text, const char *what, const struct history_files *files,
		  struct when_context context, int64_t *wall_ns, struct error *error);
