/* One file of history, ours or sysstat's, told apart by its content. All zero is a closed one,
 * which has no entries. */
#pragma once

#include "base/error.h"
#include "snapshot/entry.h"

struct tape {
	const char *path; /* borrowed */
	struct archive_reader *ours;
	struct safile *theirs;
	int refusal; /* errno, if it could not even be opened */
};

/* Only the sections in the NEED mask are decoded. */
bool tape_open(struct tape *tape, const char *path, uint64_t sections, struct error *error);
void tape_close(struct tape *tape);
/* As archive_seek. It has to come before any reading. */
int64_t tape_seek(struct tape *tape, int64_t wall_ns);
bool tape_goes_back(struct tape *tape);
struct entry tape_next(struct tape *tape);
