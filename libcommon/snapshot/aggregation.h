/* Figures that arrive in any order, added up by their keys in bounded memory. A collector declares
 * a section type, describes each arrival as a row of that type, and reads the sums from `rows`.
 *
 *	struct aggregation sums = { .rows.type = &wait_type, .limit = 1000 };
 */
#pragma once

#include "base/buf.h"
#include "base/intern.h"
#include "snapshot/section.h"

struct aggregation {
	struct section rows; /* in order of arrival; to sort them, copy them */
	/* When there are twice this many rows, all but the heaviest `limit` are folded into the
	 * (others) row. 0 is no limit. */
	size_t limit;
	size_t folded; /* how many rows went into (others); one that came back counts again */

	struct intern index; /* numbers each row's keys as the row is numbered */
	struct buf key;
};

/* Adds a row of `from` to the row that has its keys, as section_fold_row does, and takes the labels
 * that it has. Returns that row, which is good until the next call. */
size_t aggregation_add(struct aggregation *sums, const struct section *from, size_t from_row);
/* Frees its memory, and leaves it empty and fit for use. */
void aggregation_clear(struct aggregation *sums);
