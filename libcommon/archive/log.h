/* One file of an archive: an append-only log of records and notes, which can be entered at any time
 * and read past damage. A record is a key frame, which stands alone, or a delta frame, which builds
 * on the record before it. What records hold is their payload's business, and unknown here.
 * usekit-archive(5) has the format. */
#pragma once

#include "archive/frame.h"
#include "base/clock.h"
#include "base/error.h"

/* A key frame comes at least this often, which bounds what damage to one frame can cost. */
#define LOG_KEY_RECORDS 60
#define LOG_KEY_NS (3600 * NS_PER_S)

struct log_time {
	int64_t wall_ns, steady_ns;
};

struct log_payload {
	/* Applies a record to `state`, and gives its time. After a failure, which counts as damage,
	 * the next call is for a key frame. */
	bool (*decode)(void *state, bool key, struct cursor content, struct log_time *time);
	void *state;
};

enum log_entry_kind {
	LOG_END,
	LOG_RECORD, /* the payload has just decoded it */
	LOG_NOTE,
	LOG_LOSS,
};

struct log_entry {
	enum log_entry_kind kind;
	int64_t wall_ns;
	const char *text; /* the note, or why the bytes were lost; it lasts until the next entry */
	int64_t lost_bytes;
};

/* What a key frame says of its file up to itself, so that seeking works whatever the clock did. */
struct key_header {
	uint64_t version;
	int64_t latest_ns;
	bool went_back;
};

/* The records since the last key frame. */
struct log_chain {
	size_t records; /* 0 if there is none to build on */
	uint32_t checksum;
	struct log_time first, last;
	struct key_header header; /* brought up to the last record */
};

struct frame_log {
	struct frame_file file;
	struct log_payload payload;
	struct log_chain chain;
	int64_t header_damage_bytes;
	struct log_entry held; /* it follows the loss that was just reported */
	struct buf content, note;
};

/* Whether a file that starts so is a log, be it cut short or a little damaged. */
bool log_recognises(const char *start, size_t length);

/* Takes over `fd`. */
void log_open(struct frame_log *log, int fd, struct log_payload payload);
void log_close(struct frame_log *log);

/* Goes, from anywhere, to a key frame before that time from which every later record will be met.
 * It returns that frame's time or a later one; or GAP, and is at the start, if there is none. */
int64_t log_seek(struct frame_log *log, int64_t wall_ns);
/* Whether the clock was ever stepped back, so that a late record may be followed by earlier
 * ones. */
bool log_goes_back(struct frame_log *log);
/* It ends where the file did at the opening, or at the last seek. */
struct log_entry log_next(struct frame_log *log);

/* Writing builds on what was really written, by us or by another, so each of the calls below has
 * to follow this one. `size` is the file's. */
void log_read_to_end(struct frame_log *log, int64_t size);
/* Whether a record of that time has to be a key frame. Its payload may have reasons of its own. */
bool log_needs_key(const struct frame_log *log, struct log_time time);
/* A write that fails is taken back. `path` is for messages. */
bool log_append(struct frame_log *log, const char *path, bool key, struct log_time time,
		const struct buf *content, struct error *error);
bool log_append_note(struct frame_log *log, const char *path, int64_t wall_ns, const char *text,
		     struct error *error);
