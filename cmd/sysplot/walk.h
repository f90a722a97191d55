/* The steps of one part of an archive. Tasks and waits may have been sampled at other times than
 * the rest, so each part is replayed by itself. */
#pragma once

#include "history/range.h"
#include "snapshot/delta.h"
#include "snapshot/step.h"

/* `delta` is NULL unless the step is an interval. */
typedef void step_visitor(void *context, const struct step *step, const struct delta *delta);

/* The owner fills in the first group, and leaves the rest zero. */
struct walk {
	const struct range *range;

	bool damaged; /* and --strict was given */
	struct error damage;
};

/* Of the sections in `needs`, it reads those that the part has. */
bool walk_part(struct walk *walk, enum archive_part part, uint64_t needs, step_visitor *visit,
	       void *context, struct error *error);
/* Whether the archive has any file of that part. */
bool walk_has_part(const struct walk *walk, enum archive_part part);
