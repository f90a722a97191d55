/* Adding rows together, and bounding their number by folding the lightest into one row, which
 * reports call (others). These work on any section whose counters hold amounts to be added up: a
 * delta's, or one that a collector fills with what happened since it last looked. */
#pragma once

#include "snapshot/section.h"

/* The keys of the (others) row. They sort after all numbers and all text in UTF-8, which never has
 * the byte 0xff, and that byte keeps the row apart from one that is really named "(others)". */
#define OTHERS_NUMBER INT64_MAX
#define OTHERS_TEXT "\xff(others)"

bool section_is_others(const struct section *section, size_t row);

/* Adds a row of `from`, which has the same type, to `row`. Counters, ticks and histograms add, and
 * the greater maximum stands. Keys, labels and gauges are left alone. */
void section_fold_row(struct section *section, size_t row, const struct section *from,
		      size_t from_row);
/* The same for one field. A maximum brings its FIELD_AT_MAXIMUM fields along: they are taken if it
 * is the greater, or if `row` has gaps there. */
void section_fold_field(struct section *section, size_t row, int field, const struct section *from,
			size_t from_row);

/* Keeps the `limit` heaviest rows, by the sum of the type's `weighs` fields, and folds the rest
 * into the (others) row, which is added at the end if there is none. Rows keep their order, and the
 * earlier wins a tie. Returns how many were folded. */
size_t section_cap(struct section *section, size_t limit);
/* The same among `count` of the rows, which do not include the (others) row. */
size_t section_cap_among(struct section *section, const size_t *rows, size_t count, size_t limit);
