/* The entries of all the files, from day to day, with the parts of each sample joined. Private to
 * this folder. */
#pragma once

#include "base/idset.h"
#include "history/files.h"
#include "history/reader.h"

/* The owner fills in the first group, and leaves the rest zero. */
struct history_stream {
	const struct history_files *files;
	uint64_t sections, essential; /* NEED bits */
	bool keeps_last_rows;
	const struct idset *pids; /* the only processes to pass on; NULL for all */

	size_t next_day;
	struct history_reader readers[ARCHIVE_PARTS];
	struct entry ahead[ARCHIVE_PARTS];
	bool used[ARCHIVE_PARTS]; /* what is ahead has been passed on */
	const char *path;	  /* of the last entry's file */
	bool told_of_refusal;
	bool failed;
	struct error error;
};

/* Goes to where the last few samples before that time are still to come. */
void history_stream_seek(struct history_stream *stream, int64_t wall_ns);
/* A sample is copied to `into`. If there is ENTRY_END and `failed` is set, `error` says why. */
struct entry history_stream_next(struct history_stream *stream, struct snapshot *into);
/* Leaves the day in hand, unless earlier times may follow in it; then it is false. */
bool history_stream_leave_if_ordered(struct history_stream *stream);
void history_stream_close(struct history_stream *stream);
