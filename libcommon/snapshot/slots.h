/* The bookkeeping that a delta's rows carry past their fields. Private to this folder. A slot that
 * was never set takes no memory, so each is arranged for its gap to be the usual case. */
#pragma once

#include "snapshot/section.h"

/* A word's last bit is left unused, because that bit alone reads as a gap. */
#define MOVED_BITS 63
#define MOVED_WORDS ((SECTION_MAX_FIELDS + MOVED_BITS - 1) / MOVED_BITS)

enum bookkeeping {
	SLOT_UNPAIRED,	/* set if no interval had an earlier row to subtract from it */
	SLOT_ABSENT_NS, /* how long the row was not there */
	SLOT_ENDED,	/* set if it was not in the latest interval */
	SLOT_MOVED,	/* words with a bit for each field that changed */
	SLOT_UNKNOWN_NS = SLOT_MOVED + MOVED_WORDS, /* for each field: how long it was a gap */
};

/* For a counter that fell in this interval: the level that it fell from. */
static inline int slot_fell_from(const struct section *section, int field)
{
	return SLOT_UNKNOWN_NS + 2 * section->type->field_count + field;
}

/* For a counter whose rise in the interval before has proved false: that rise. */
static inline int slot_retracted(const struct section *section, int field)
{
	return SLOT_UNKNOWN_NS + 3 * section->type->field_count + field;
}

/* A gauge has no use for those two. If it is followed, the first has its peak, where intervals were
 * merged, and the second by how much it grew, unless that is 0. */
#define slot_peak slot_fell_from
#define slot_growth slot_retracted

_Static_assert(SLOT_UNKNOWN_NS <= SECTION_SPARE_SLOTS, "raise SECTION_SPARE_SLOTS");

/* Where a section keeps an item of enum bookkeeping. */
static inline int slot_of(const struct section *section, int item)
{
	return section->type->field_count + item;
}

static inline int64_t slot_or_zero(const struct section *section, size_t row, int slot)
{
	int64_t value = section_get(section, row, slot);

	return value == GAP ? 0 : value;
}

static inline int64_t bookkeeping_get(const struct section *section, size_t row, int item)
{
	return slot_or_zero(section, row, slot_of(section, item));
}

static inline void bookkeeping_set(struct section *section, size_t row, int item, int64_t value)
{
	section_set(section, row, slot_of(section, item), value ? value : GAP);
}

static inline void slot_add(struct section *section, size_t row, int slot, int64_t amount)
{
	section_set(section, row, slot, add_known(section_get(section, row, slot), amount));
}
