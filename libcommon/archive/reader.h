/* Reading one of our archive files. Damage is passed over, and reported as an entry. */
#pragma once

#include "snapshot/entry.h"

struct archive_reader;

/* Whether a file that starts so is one of ours, be it cut short or a little damaged. */
bool archive_recognises(const char *start, size_t length);

/* Takes over `fd`. Only the sections in the NEED mask are decoded. */
struct archive_reader *archive_reader_new(int fd, uint64_t sections);
void archive_reader_free(struct archive_reader *reader);

/* Goes to some sample before that time, from which every later one will be met, and to not many
 * more before it than a key frame covers. It returns that
 * sample's time or a later one; or GAP, and is at the start, if there is none. */
int64_t archive_seek(struct archive_reader *reader, int64_t wall_ns);
/* Whether the clock was ever stepped back, so that a late sample may be followed by earlier
 * ones. */
bool archive_goes_back(struct archive_reader *reader);

struct entry archive_next(struct archive_reader *reader);
