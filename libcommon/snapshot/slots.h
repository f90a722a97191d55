/* The bookkeeping that a delta's rows carry past their fields. Private to this folder. A slot that
 * was never set takes no memory, so each is arranged for its gap to be the usual case. */
#pragma once

#include "snapshot/delta.h"

enum {
	SLOT_MOVED = SECTION_MAX_FIELDS, /* a bit for each field, and MOVED_UNPAIRED */
	SLOT_ABSENT_NS,			 /* how long the row was not there */
	SLOT_ENDED,			 /* set if it was not in the latest interval */
	SLOT_UNKNOWN_NS,		 /* for each field: how long it was there, but a gap */
};

#define MOVED_UNPAIRED (INT64_C(1) << 62)

static inline int64_t slot_or_zero(const struct section *section, size_t row, int slot)
{
	int64_t value = section_get(section, row, slot);

	return value == GAP ? 0 : value;
}

/* A gap counts as nothing; a sum that overflows is a gap. */
static inline int64_t add_known(int64_t a, int64_t b)
{
	int64_t sum;

	if (a == GAP || b == GAP)
		return a == GAP ? b : a;
	return __builtin_add_overflow(a, b, &sum) ? GAP : sum;
}

static inline void slot_add(struct section *section, size_t row, int slot, int64_t amount)
{
	section_set(section, row, slot, add_known(section_get(section, row, slot), amount));
}

static inline void slot_mark(struct section *section, size_t row, int64_t bits)
{
	if (bits)
		section_set(section, row, SLOT_MOVED,
			    slot_or_zero(section, row, SLOT_MOVED) | bits);
}

static inline bool field_accumulates(const struct field *field)
{
	return field->kind == FIELD_TICKS || field->kind == FIELD_COUNTER;
}
