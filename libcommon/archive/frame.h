/* Frames: checksummed runs of bytes that hold no zero, each after one. So a reader finds the next
 * frame from anywhere, and no stored text can pass for a frame. Private to this folder;
 * usekit-archive(5) has the format. */
#pragma once

#include "base/cursor.h"

#define ARCHIVE_HEADER "usekit archive 1\n"
#define ARCHIVE_HEADER_BYTES ((int64_t)sizeof(ARCHIVE_HEADER) - 1)
#define FRAME_MAX_BYTES (256 << 20)

enum log_frame_kind {
	FRAME_KEY = 'K',
	FRAME_DELTA = 'D',
	FRAME_NOTE = 'N',
};

/* Appends a frame and returns its checksum. `seed` is that of the frame that it builds on, or 0. */
uint32_t frame_put(struct buf *out, enum log_frame_kind kind, uint32_t seed,
		   const struct buf *body);

/* Appends `plain`, compressed if that pays. */
void frame_pack(struct buf *body, const struct buf *plain);
/* Takes the rest of `body`. The result may lie in `room`, whose contents it replaces. */
struct cursor frame_unpack(struct cursor *body, struct buf *room);

struct frame_file {
	int fd;
	int64_t size;
	int64_t offset; /* of the next frame; it may be set to anywhere */
	int64_t window_offset;
	struct buf window, body;
};

/* As it lies in the file: whole or not, up to the next zero. */
struct log_frame {
	int64_t offset;
	struct cursor bytes;
	int kind;
	uint32_t checksum; /* set by frame_open */
};

/* False at the end. The frame lasts until the next call. */
bool frame_next(struct frame_file *file, struct log_frame *frame);
/* Its body, or a failed cursor if it is damaged or builds on another frame than `seed`'s. */
struct cursor frame_open(struct frame_file *file, struct log_frame *frame, uint32_t seed);
/* Leaves the descriptor open. */
void frame_file_free(struct frame_file *file);
