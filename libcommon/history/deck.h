/* Plays a shelf from volume to volume, and joins the parts of each sample. Private to this
 * folder. */
#pragma once

#include "base/idset.h"
#include "history/shelf.h"
#include "history/tape.h"

/* The owner fills in the first group, and leaves the rest zero. */
struct deck {
	const struct shelf *shelf;
	uint64_t sections, essential; /* NEED bits */
	const struct idset *pids;     /* the only processes to pass on; NULL for all */

	size_t next_volume;
	struct tape tapes[ARCHIVE_PARTS];
	struct entry ahead[ARCHIVE_PARTS];
	bool used[ARCHIVE_PARTS]; /* what is ahead has been passed on */
	const char *path;	  /* of the last entry's file */
	bool told_of_refusal;
	bool failed;
	struct error error;
};

/* Goes to where the last few samples before that time are still to come. */
void deck_seek(struct deck *deck, int64_t wall_ns);
/* A sample is copied to `into`. If there is ENTRY_END and `failed` is set, `error` says why. */
struct entry deck_next(struct deck *deck, struct snapshot *into);
/* Leaves the volume in hand, unless earlier times may follow in it; then it is false. */
bool deck_leave_if_ordered(struct deck *deck);
void deck_close(struct deck *deck);
