/* Appending to the logs of an archive folder, whatever their payload. Any number of writers may
 * share a folder: each takes its lock, appends and lets go, so that records are whole and in
 * order. */
#pragma once

#include "archive/lock.h"
#include "archive/log.h"

/* Follows one part from each day's file to the next. The owner fills in the first group, and leaves
 * the rest zero. */
struct appender {
	const char *folder;
	enum archive_part part;
	struct log_payload payload;

	char *path; /* NULL while no file is open */
	int64_t day;
	struct frame_log log;
	bool unsynced;
	bool created; /* a file, so the folder has to be flushed too */
};

/* The calls up to appender_close need the lock. This one opens that time's file, and brings the
 * payload's state up to its end. */
bool appender_enter(struct appender *appender, int64_t wall_ns, bool create, struct error *error);
/* Each needs an appender_enter of its own before it. */
bool appender_add(struct appender *appender, bool key, struct log_time time,
		  const struct buf *content, struct error *error);
bool appender_add_note(struct appender *appender, int64_t wall_ns, const char *text,
		       struct error *error);

/* Flushes what was written to disk. */
bool appender_close(struct appender *appender, struct error *error);
