/* The files that --archive names, in the order of time. */
#pragma once

#include "archive/folder.h"
#include "snapshot/entry.h"

/* The files of one day. Any other than ours is alone, as the system part. */
struct history_day {
	int64_t start_ns;
	char *paths[ARCHIVE_PARTS]; /* NULL for a part that it lacks */
	bool by_parts; /* by our rule, so its sections are known to be where they belong */
	/* Of a file of sysstat's that stands in for ours: when ours begin. Otherwise 0. */
	int64_t until_ns;
};

struct history_files {
	char *path;
	bool is_file;
	LIST(struct history_day) days;
	struct time_span span;
	size_t unreadable; /* files that were passed over, each with a notice */
	bool has_ours;
	uint64_t left_out; /* of sysstat's files, as safile_left_out gives it */
};

/* `path` is a folder, an unpacked support bundle, a file, or NULL for the default archive. One of
 * our files brings the other parts of its day along. It is a failure if there is nothing to read.
 */
bool history_files_open(struct history_files *files, const char *path, struct error *error);
/* Puts this machine's files of sysstat before the default archive, for the time before that begins.
 * It may have failed to open. False if they add nothing. */
bool history_files_borrow(struct history_files *files);
void history_files_close(struct history_files *files);
