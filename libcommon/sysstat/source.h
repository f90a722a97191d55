/* Taking bytes from one of sysstat's files, in its byte order. Private to this folder. */
#pragma once

#include <stdio.h>

#include "base/cursor.h"

struct source {
	FILE *stream;
	int64_t offset;
	bool swapped;
	bool failed; /* it stays set */
	struct buf bytes;
};

/* The next bytes, until the next call. */
struct cursor source_take(struct source *source, uint64_t length);
uint32_t source_u32(struct source *source);
/* Structures that a later version added, each of which says whether another follows. */
void source_skip_extras(struct source *source, bool any);
