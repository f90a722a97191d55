/* Reading the snapshots in one of our files. Damage is passed over, and reported as an entry. */
#pragma once

#include "snapshot/entry.h"

struct archive_reader;

/* Whether a file that starts so is one of ours, be it cut short or a little damaged. */
bool archive_recognises(const char *start, size_t length);

/* Takes over `fd`. Only the sections in the NEED mask are decoded. */
struct archive_reader *archive_reader_new(int fd, uint64_t sections);
/* The same for ARCHIVE_PROFILE, whose intervals are given as samples without sections. */
struct archive_reader *archive_reader_of_profile(int fd);
void archive_reader_free(struct archive_reader *reader);

/* As log_seek and log_goes_back. */
int64_t archive_seek(struct archive_reader *reader, int64_t wall_ns);
bool archive_goes_back(struct archive_reader *reader);

struct entry archive_next(struct archive_reader *reader);
/* In place of any reading. */
struct time_span archive_span(struct archive_reader *reader);
