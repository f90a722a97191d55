/* Appending to the logs of an archive folder, whatever their payload. Any number of writers may
 * share a folder: each takes its lock, appends and lets go, so that records are whole and in
 * order. */
#pragma once

#include "archive/log.h"
#include "archive/parts.h"

/* Creates the folder if need be. Returns the descriptor of its lock, or -1. */
int folder_lock_open(const char *folder, struct error *error);
/* Waits for other writers, but not for ever. */
bool folder_lock_take(int lock, const char *folder, struct error *error);
void folder_lock_release(int lock);

/* Makes the caller the only writer of that part, for as long as it keeps the descriptor that is
 * returned; or -1. */
int folder_claim(const char *folder, enum archive_part part, struct error *error);

/* A recorder that goes on running says so for as long as it keeps the descriptor that the first
 * returns; any number may. The second tells whether one does. */
int folder_attend(const char *folder, struct error *error);
bool folder_is_attended(const char *folder);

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
