/* Bytes that are added to many lanes in any order, and read back lane by lane. Past a few megabytes
 * they go to a nameless file in TMPDIR, so memory follows the number of lanes alone. All zero is
 * empty. */
#pragma once

#include <stdint.h>

#include "base/buf.h"
#include "base/error.h"

struct spool {
	LIST(struct spool_lane) lanes;
	size_t held_bytes;
	int64_t file_bytes; /* 0 while there is no file */
	int fd;
	int failure; /* errno; it is reported on reading */
};

void spool_free(struct spool *spool);
/* Lanes are numbered from 0. */
void spool_add(struct spool *spool, size_t lane, const void *bytes, size_t length);

/* `bytes` are aligned for any type, and hold whole additions. */
typedef void spool_visitor(void *context, const void *bytes, size_t length);
bool spool_read(const struct spool *spool, size_t lane, spool_visitor *visit, void *context,
		struct error *error);
