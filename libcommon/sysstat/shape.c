#include "sysstat/shape.h"

void shape_add(struct shape *shape, struct member_run run, bool short_longs)
{
	uint8_t bytes = run.stored_as == INT || (run.stored_as == LONG && short_longs) ? 4 : 8;

	for (uint32_t i = 0; i < run.count && run.first + i < SHAPE_MAX_MEMBERS; i++) {
		uint64_t offset = run.offset + (uint64_t)i * run.stride;

		if (offset + bytes > shape->bytes || offset > UINT16_MAX)
			break;
		shape->members[run.type][run.first + i].offset = (uint16_t)offset;
		shape->members[run.type][run.first + i].bytes = bytes;
	}
}

struct shape shape_of_counts(const uint32_t counts[static MEMBER_TYPES], uint32_t bytes,
			     bool short_longs)
{
	struct shape shape = { .bytes = bytes };
	uint64_t padded_bytes =
		8 * ((uint64_t)counts[LONG_LONG] + counts[LONG]) + 4 * (uint64_t)counts[INT];
	/* Some versions forgot to pad the longs of pressure. */
	bool packed = short_longs && padded_bytes > bytes;

	for (enum member_type type = 0; type < MEMBER_TYPES; type++) {
		struct member_run run = { .type = type,
					  .count = counts[type],
					  .stored_as = type,
					  .offset = shape.text_offset,
					  .stride =
						  type == INT || (type == LONG && packed) ? 4 : 8 };

		shape_add(&shape, run, short_longs);
		shape.text_offset += (uint64_t)run.count * run.stride;
	}
	return shape;
}
