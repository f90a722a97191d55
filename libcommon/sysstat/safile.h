/* Reading the daily files of sysstat 11.7 to 12, from machines of either byte order and word size.
 * They have no checksums and no way back in after damage, so reading ends there. */
#pragma once

#include "base/error.h"
#include "snapshot/entry.h"

struct safile;

bool safile_recognises(const char *start, size_t length);

/* Takes over `fd`; `path` is for messages. NULL on failure. */
struct safile *safile_open(int fd, const char *path, uint64_t sections, struct error *error);
void safile_close(struct safile *file);

/* When the file was begun. */
int64_t safile_start_ns(const struct safile *file);
struct entry safile_next(struct safile *file);
/* In place of any reading. As a rule it looks at the first and the last sample alone. */
struct time_span safile_span(struct safile *file);
