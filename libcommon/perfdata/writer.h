/* Writing perf.data, to a file or a pipe. After each write a file is one that perf can read, so a
 * recorder that is killed or runs out of room leaves every whole record. */
#pragma once

#include "base/cursor.h"
#include "base/intern.h"
#include "perfdata/format.h"

struct written_event {
	struct perf_event_attr attr; /* with PERF_SAMPLE_IDENTIFIER */
	char *name;
	LIST(uint64_t) ids;
};

/* What a recording says of itself. All zero is empty. */
struct description {
	LIST(struct written_event) events;
	struct buf features[FEATURES_KNOWN];
};

/* description.c: adds the features that tell of this machine, the command line and the events. */
void description_complete(struct description *description, char *const *argv, const char *version);
/* Appends one entry of the feature of build ids. */
void description_put_build_id(struct buf *out, const char *path, struct cursor id);
void description_free(struct description *description);

/* A record is built between these two, in `out`. Its size is rounded up to 8. */
size_t record_begin(struct buf *out, uint32_t type, uint16_t misc);
void record_end(struct buf *out, size_t start);
/* With its NUL, and padded to 8 bytes. */
void record_put_string(struct buf *out, const char *string);

/* The caller sets the first five, and the rest to zero. */
struct writer {
	int fd;			 /* borrowed */
	struct buf *memory;	 /* takes the place of `fd`, if it is not NULL */
	bool piped;		 /* the only mode for what cannot seek */
	int level;		 /* of zstd; 0 for none */
	bool may_compress_later; /* by writer_compress; only a file can */

	int failure; /* errno of the first failed write, after which nothing more is written */
	uint64_t bytes;

	struct buf staged, packed;
	struct ZSTD_CCtx_s *packer;
	bool has_round;
	struct extent attrs, data, features[FEATURES_KNOWN];
	struct extent unlisted_compression; /* that feature, until it is true */
	struct intern aliases;		    /* ids that a pipe has no room to declare */
	LIST(uint64_t) alias_targets;
};

void writer_begin(struct writer *writer, struct description *description);
void writer_add(struct writer *writer, const struct perf_event_header *record);
/* Compresses the records from here on, at level 1. A file may hold both kinds. */
void writer_compress(struct writer *writer);
/* After one pass over all the ring buffers. It writes what has gathered. */
void writer_end_round(struct writer *writer);
/* `build_ids` is that feature. */
void writer_finish(struct writer *writer, const struct buf *build_ids);
void writer_free(struct writer *writer);

/* annex.c: adds it to a finished file. A failure leaves the file as it was, and sets errno. */
bool annex_append(int fd, const struct buf *annex);
