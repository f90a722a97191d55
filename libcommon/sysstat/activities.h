/* What sysstat calls activities, turned into our sections. Private to this folder. */
#pragma once

#include "base/cursor.h"
#include "snapshot/snapshot.h"

/* Each of sysstat's structures is so many long longs, then longs, then ints, then any text. A later
 * version may add to each of the three. A long takes 8 bytes, of which a 32-bit machine uses 4. */
enum member_type {
	LONG_LONG,
	LONG,
	INT,
	MEMBER_TYPES,
};

struct shape {
	uint32_t counts[MEMBER_TYPES];
	uint32_t bytes;
	bool short_longs;
};

struct activity {
	uint32_t id, magic; /* the magic changes with the meaning of the members */
	uint32_t items, subitems;
	bool counted; /* each record says how many items it has */
	struct shape shape;
};

/* GAP if the structure does not have that member. */
int64_t shape_member(const struct shape *shape, struct cursor item, enum member_type type,
		     uint32_t index);
/* What follows the numbers. */
struct cursor shape_text(const struct shape *shape, struct cursor item);

/* Adds the items to those of the sections in the NEED mask that they belong to. */
void activity_take(const struct activity *activity, struct cursor items, uint64_t sections,
		   struct snapshot *snapshot);
