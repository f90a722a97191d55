/* Reading the daily files of sysstat 9.1.6 to 12, plain or compressed, from machines of either byte
 * order and word size. They have no checksums and no way back in after damage, so reading ends
 * there. */
#pragma once

#include "base/buf.h"
#include "base/error.h"
#include "snapshot/entry.h"

struct safile;

/* Takes over `fd`, and borrows `path`. NULL on failure, as when it is no such file. */
struct safile *safile_open(int fd, const char *path, uint64_t sections, struct error *error);
void safile_close(struct safile *file);

/* When the file was begun. */
int64_t safile_start_ns(const struct safile *file);
/* The set of things that it holds and that we have no section for, and such a set in words. */
uint64_t safile_left_out(const struct safile *file);
void safile_describe(uint64_t left_out, struct buf *out);

struct entry safile_next(struct safile *file);
/* In place of any reading. As a rule it looks at the first and the last sample alone. */
struct time_span safile_span(struct safile *file);
