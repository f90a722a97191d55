/* Where the members of one of sysstat's structures are. Private to this folder.
 *
 * Since sysstat 11.7 each is so many long longs, then longs, then ints, then any text, and a later
 * version may add to each of the three. So a member is named by its type and its number there, and
 * the members of older structures go by the names of their successors. */
#pragma once

#include "base/cursor.h"
#include "base/scan.h"

#define SHAPE_MAX_MEMBERS 20 /* of a type, that we have a use for */

/* A long takes 8 bytes, of which a 32-bit machine uses the first 4. */
enum member_type {
	LONG_LONG,
	LONG,
	INT,
	MEMBER_TYPES,
};

struct shape {
	struct {
		uint16_t offset;
		uint8_t bytes; /* 0 if it is not there */
	} members[MEMBER_TYPES][SHAPE_MAX_MEMBERS];
	uint32_t bytes;
	uint64_t text_offset;
};

/* Members that follow each other, and the type that they really have. */
struct member_run {
	enum member_type type;
	uint32_t first, count;
	enum member_type stored_as;
	uint64_t offset;
	uint32_t stride;
};

/* Those that do not fit in the shape's bytes are left out. */
void shape_add(struct shape *shape, struct member_run run, bool short_longs);
struct shape shape_of_counts(const uint32_t counts[static MEMBER_TYPES], uint32_t bytes,
			     bool short_longs);

/* GAP if the structure does not have that member. */
static inline int64_t shape_member(const struct shape *shape, struct cursor item,
				   enum member_type type, uint32_t index)
{
	unsigned bytes = shape->members[type][index].bytes;

	cursor_take(&item, shape->members[type][index].offset);

	uint64_t value = bytes == 4 ? cursor_u32(&item) : cursor_u64(&item);

	return !bytes || item.failed || value >= INT64_MAX ? GAP : (int64_t)value;
}

/* 0 if it does not have it. */
static inline uint32_t shape_int(const struct shape *shape, struct cursor item, uint32_t index)
{
	int64_t value = shape_member(shape, item, INT, index);

	return value == GAP ? 0 : (uint32_t)value;
}

/* What follows the numbers. */
static inline struct cursor shape_text(const struct shape *shape, struct cursor item)
{
	cursor_take(&item, shape->text_offset);
	return item;
}
