/* The files that --archive names, in the order of time. */
#pragma once

#include "archive/folder.h"
#include "snapshot/entry.h"

/* The files of one day. Any other than ours is alone, as the system part. */
struct history_day {
	int64_t start_ns;
	char *paths[ARCHIVE_PARTS]; /* NULL for a part that it lacks */
	bool by_parts; /* by our rule, so its sections are known to be where they belong */
};

struct history_files {
	char *path;
	bool is_file;
	LIST(struct history_day) days;
	struct time_span span;
	size_t unreadable; /* files that were passed over, each with a notice */
};

/* `path` is a folder, a file, or NULL for the default archive. One of our files brings the other
 * parts of its day along. It is a failure if there is nothing to read. */
bool history_files_open(struct history_files *files, const char *path, struct error *error);
void history_files_close(struct history_files *files);
