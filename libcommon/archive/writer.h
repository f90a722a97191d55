/* Appending snapshots and notes to an archive folder, each section to its part. Any number of
 * writers may share one: each takes the lock, samples, appends and lets go. */
#pragma once

#include "archive/parts.h"
#include "base/error.h"
#include "snapshot/snapshot.h"

struct archive_writer;

/* Creates the folder if need be, and borrows its name. NULL on failure. */
struct archive_writer *archive_writer_open(const char *folder, struct error *error);
/* Flushes what was written to disk. */
bool archive_writer_close(struct archive_writer *writer, struct error *error);

/* Waits for other writers, but not for ever. It returns no sooner than 10 ms after their last
 * sample, so that no interval is too short to mean anything. */
bool archive_lock(struct archive_writer *writer, struct error *error);
void archive_unlock(struct archive_writer *writer);
/* That part of the last sample in today's file, if it is of this boot; or NULL. It is good until
 * the next is appended. */
const struct snapshot *archive_last_sample(struct archive_writer *writer, enum archive_part part);

/* These need the lock. A write that fails is taken back. */
bool archive_append(struct archive_writer *writer, const struct snapshot *sample,
		    struct error *error);
bool archive_note(struct archive_writer *writer, int64_t wall_ns, const char *text,
		  struct error *error);
