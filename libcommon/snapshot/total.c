#include "snapshot/total.h"

/* So many rows that have ended are not worth a new part. */
#define FEW_ROWS 128

static size_t rows_of(const struct delta *delta)
{
	size_t rows = 0;

	for (int id = 0; id < SECTION_COUNT; id++)
		rows += delta->sections[id].rows;
	return rows;
}

static struct delta *last_part(struct delta_total *total)
{
	return total->parts.count ? &total->parts.items[total->parts.count - 1] : NULL;
}

static void join_last_parts(struct delta_total *total)
{
	struct delta *last = last_part(total);

	delta_merge(last - 1, last, UINT64_MAX);
	delta_free(last);
	total->parts.count--;
}

void delta_total_add(struct delta_total *total, const struct delta *later, uint64_t sections)
{
	struct delta *last = last_part(total);

	/* What `later` retracts has to be in the part that it is merged into. */
	if (!last || (rows_of(last) > 2 * rows_of(later) + FEW_ROWS && !delta_retracts(later))) {
		for (; last && total->parts.count > 1 && rows_of(last - 1) <= 2 * rows_of(last);
		     last--)
			join_last_parts(total);
		delta_init(last = LIST_ADD(&total->parts));
	}
	delta_merge(last, later, sections);
}

struct delta *delta_total_get(struct delta_total *total)
{
	while (total->parts.count > 1)
		join_last_parts(total);
	return last_part(total);
}

void delta_total_clear(struct delta_total *total)
{
	LIST_EACH(part, &total->parts)
		delta_free(part);
	free(total->parts.items);
	*total = (struct delta_total){ 0 };
}

void delta_copy_gauges(struct delta *total, const struct delta *from, uint64_t sections)
{
	SECTION_EACH(id, sections) {
		struct section *section = &total->sections[id];

		if (section->rows != from->sections[id].rows)
			section_copy(section, &from->sections[id]);
		for (int field = 0; field < section->type->field_count; field++)
			for (size_t row = 0; section->type->fields[field].kind == FIELD_GAUGE &&
					     row < section->rows;
			     row++)
				section_copy_field(section, row, field, &from->sections[id], row);
	}
}
