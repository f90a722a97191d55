/* The files that --archive names, in the order of time. */
#pragma once

#include "archive/folder.h"
#include "base/scan.h"

/* The files of one day. Any other than ours is alone, as the system part. */
struct volume {
	int64_t start_ns;
	char *paths[ARCHIVE_PARTS]; /* NULL for a part that it lacks */
	bool parted; /* by our rule, so its sections are known to be where they belong */
};

struct shelf {
	char *path;
	bool is_file;
	LIST(struct volume) volumes;
	size_t unreadable; /* files that were passed over, each with a notice */
};

/* `path` is a folder, a file, or NULL for the default archive. One of our files brings the other
 * part of its day along. It is a failure if there is nothing to read. */
bool shelf_open(struct shelf *shelf, const char *path, struct error *error);
void shelf_close(struct shelf *shelf);
/* The time of the earliest or of the latest sample; GAP if there is none. */
int64_t shelf_first_ns(const struct shelf *shelf);
int64_t shelf_last_ns(const struct shelf *shelf);
