#include "snapshot/fold.h"

#include "snapshot/histogram.h"
#include "snapshot/slots.h"

struct weighed_row {
	double weight;
	size_t row;
};

bool section_is_others(const struct section *section, size_t row)
{
	for (int key = 0; key < section->type->key_count; key++) {
		if (section->type->fields[key].text) {
			const char *string = section_string(section, row, key);

			if (!string || strcmp(string, OTHERS_TEXT) != 0)
				return false;
		} else if (section_get(section, row, key) != OTHERS_NUMBER) {
			return false;
		}
	}
	return section->type->key_count > 0;
}

static void fold_maximum(struct section *section, size_t row, int field, const struct section *from,
			 size_t from_row)
{
	const struct section_type *type = section->type;
	int64_t value = section_get(from, from_row, field);
	bool greater = value > section_get(section, row, field); /* GAP is the least number */

	if (greater)
		section_set(section, row, field, value);
	while (++field < type->field_count && type->fields[field].kind == FIELD_AT_MAXIMUM)
		if (greater || section_is_gap(section, row, field))
			section_copy_field(section, row, field, from, from_row);
}

void section_fold_field(struct section *section, size_t row, int field, const struct section *from,
			size_t from_row)
{
	const struct field *declared = &section->type->fields[field];

	if (field_is_counter(declared))
		slot_add(section, row, field, section_get(from, from_row, field));
	else if (declared->kind == FIELD_MAXIMUM)
		fold_maximum(section, row, field, from, from_row);
	else if (declared->kind == FIELD_HISTOGRAM && section_histogram(from, from_row, field))
		histogram_merge(&section_slot(section, field)[row].histogram,
				section_histogram(from, from_row, field));
}

void section_fold_row(struct section *section, size_t row, const struct section *from,
		      size_t from_row)
{
	for (int field = section->type->key_count; field < section->type->field_count; field++)
		section_fold_field(section, row, field, from, from_row);
}

static size_t others_row(struct section *section)
{
	for (size_t row = section->rows; row--;)
		if (section_is_others(section, row))
			return row;

	size_t row = section_add_row(section);

	for (int key = 0; key < section->type->key_count; key++) {
		if (section->type->fields[key].text)
			section_set_string(section, row, key, OTHERS_TEXT);
		else
			section_set(section, row, key, OTHERS_NUMBER);
	}
	return row;
}

static double weight_of(const struct section *section, size_t row)
{
	double weight = 0;

	for (int field = 0; field < section->type->field_count; field++)
		if (section->type->fields[field].weighs)
			weight += (double)slot_or_zero(section, row, field);
	return weight;
}

static int heaviest_first(const void *a, const void *b)
{
	const struct weighed_row *left = a, *right = b;
	int order = COMPARE(right->weight, left->weight);

	return order ? order : COMPARE(left->row, right->row);
}

static void fold_into_others(struct section *section, const struct weighed_row *rows, size_t count)
{
	size_t others = others_row(section);
	bool *keep = mem_alloc(section->rows, sizeof(*keep));

	for (size_t row = 0; row < section->rows; row++)
		keep[row] = true;
	for (size_t i = 0; i < count; i++) {
		keep[rows[i].row] = false;
		section_fold_row(section, others, section, rows[i].row);
	}
	section_filter(section, keep);
	free(keep);
}

size_t section_cap_among(struct section *section, const size_t *rows, size_t count, size_t limit)
{
	if (count <= limit)
		return 0;

	struct weighed_row *order = mem_resize(NULL, count, sizeof(*order));

	for (size_t i = 0; i < count; i++)
		order[i] = (struct weighed_row){ .weight = weight_of(section, rows[i]),
						 .row = rows[i] };
	qsort(order, count, sizeof(*order), heaviest_first);
	fold_into_others(section, order + limit, count - limit);
	free(order);
	return count - limit;
}

size_t section_cap(struct section *section, size_t limit)
{
	size_t *rows = mem_resize(NULL, section->rows, sizeof(*rows)), count = 0;

	for (size_t row = 0; row < section->rows; row++)
		if (!section_is_others(section, row))
			rows[count++] = row;

	size_t folded = section_cap_among(section, rows, count, limit);

	free(rows);
	return folded;
}
