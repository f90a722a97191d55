/* A snapshot as its changes from the one before. Sections and fields are matched by the names that
 * the schema gives them, and none is known here. Private to this folder. */
#pragma once

#include "archive/log.h"
#include "snapshot/snapshot.h"

#define CODEC_MAX_ROWS (1 << 22)

/* What a number is counted from: its old value, or failing that the new one in the row above. */
static inline uint64_t codec_base(int64_t old, int64_t above)
{
	if (old != GAP)
		return (uint64_t)old;
	return above == GAP ? 0 : (uint64_t)above;
}

/* encode.c: the host, and the names and kinds of the sections in a NEED mask. */
void encode_description(struct buf *out, const struct host *host, uint64_t sections);
/* For a key frame, `before` is an empty snapshot. */
void encode_sample(struct buf *out, const struct snapshot *before, const struct snapshot *now,
		   uint64_t sections);

/* decode.c */
struct decoder {
	uint64_t wanted; /* NEED bits: other sections are skipped */
	struct snapshot snapshot;
	struct buf description; /* as the last key frame had it */
	LIST(struct stored_section) sections;
	LIST(struct stored_field) fields;
};

void decoder_init(struct decoder *decoder, uint64_t wanted);
void decoder_free(struct decoder *decoder);
/* A key frame holds a description and a sample, and a delta frame a sample alone. */
struct log_payload decoder_payload(struct decoder *decoder);
bool decoder_has_description(const struct decoder *decoder, struct cursor description);

/* After a failure only a description can follow. */
bool decode_description(struct decoder *decoder, struct cursor in);
bool decode_sample(struct decoder *decoder, struct cursor in);
