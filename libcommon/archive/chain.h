/* What the reader knows of the frames since the last key frame, which is also what the writer needs
 * to add one. Private to this folder. */
#pragma once

#include "archive/codec.h"
#include "archive/frame.h"
#include "archive/reader.h"

#define ARCHIVE_VERSION 1

/* What a key frame says of its file up to itself, so that seeking works whatever the clock did. */
struct key_head {
	uint64_t version;
	int64_t latest_ns;
	bool went_back;
};

struct chain {
	size_t samples; /* 0 if there is none to build on */
	uint32_t checksum;
	int64_t key_steady_ns;
	struct key_head head; /* brought up to the last sample */
};

struct archive_reader {
	struct frame_file file;
	struct decoder decoder;
	struct chain chain;
	int64_t header_damage;
	bool newer;	   /* the last key frame was of a later version */
	struct entry held; /* it follows the loss that was just reported */
	struct buf plain, note;
};
