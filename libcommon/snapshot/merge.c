/* Merging deltas: all that Average rows and --summary are. */
#include "snapshot/delta.h"

#include "base/mem.h"
#include "snapshot/slots.h"

/* One side of a merge: a row, and the time that its delta covers. */
struct side {
	const struct section *section;
	size_t row;
	int64_t covered_ns;
};

static int64_t present_ns(struct side side)
{
	return side.covered_ns - slot_or_zero(side.section, side.row, SLOT_ABSENT_NS);
}

/* A field that is a gap altogether keeps no account of it. */
static int64_t unknown_ns(struct side side, int field)
{
	if (section_get(side.section, side.row, field) == GAP)
		return present_ns(side);
	return slot_or_zero(side.section, side.row, SLOT_UNKNOWN_NS + field);
}

static double mean_of(struct side old, struct side later, int field)
{
	double a = delta_value(old.section, old.row, field);
	double b = delta_value(later.section, later.row, field);
	double a_ns = (double)(present_ns(old) - unknown_ns(old, field));
	double b_ns = (double)(present_ns(later) - unknown_ns(later, field));

	if (isnan(a) || isnan(b))
		return isnan(a) ? b : a;
	return a == b ? a : a + (b - a) * (b_ns / (a_ns + b_ns));
}

static void merge_field(struct section *total, struct side old, struct side later, int index)
{
	const struct field *field = &total->type->fields[index];
	int64_t value = section_get(later.section, later.row, index);

	if (field->kind == FIELD_LABEL) {
		if (field->text ? section_text(later.section, later.row, index) != NULL
				: value != GAP)
			section_copy_field(total, old.row, index, later.section, later.row);
		return;
	}
	if (value == GAP && section_get(total, old.row, index) == GAP)
		return;

	int64_t unknown = unknown_ns(old, index) + unknown_ns(later, index);

	if (field->kind == FIELD_GAUGE) {
		double mean = mean_of(old, later, index);

		section_slot(total, index)[old.row].real = mean;
	} else {
		slot_add(total, old.row, index, value);
	}
	if (unknown)
		section_set(total, old.row, SLOT_UNKNOWN_NS + index, unknown);
}

static void merge_row(struct section *total, struct side old, struct side later)
{
	int64_t moved = slot_or_zero(total, old.row, SLOT_MOVED);
	int64_t later_moved = slot_or_zero(later.section, later.row, SLOT_MOVED);

	for (int i = total->type->key_count; i < total->type->field_count; i++)
		if (total->slots[i] || later.section->slots[i])
			merge_field(total, old, later, i);

	/* It stays unpaired only if it never was paired. */
	moved = ((moved | later_moved) & ~MOVED_UNPAIRED) | (moved & later_moved);
	section_set(total, old.row, SLOT_MOVED, moved ? moved : GAP);
	slot_add(total, old.row, SLOT_ABSENT_NS,
		 section_get(later.section, later.row, SLOT_ABSENT_NS));
	section_set(total, old.row, SLOT_ENDED, section_get(later.section, later.row, SLOT_ENDED));
}

static void merge_section(struct section *total, int64_t total_ns, const struct section *later,
			  int64_t later_ns)
{
	size_t old_rows = total->rows, row = 0, next = 0;

	total->collected |= later->collected;
	while (row < old_rows || next < later->rows) {
		int order = row == old_rows	  ? 1
			    : next == later->rows ? -1
						  : section_compare(total, row, later, next);

		if (order == 0) {
			merge_row(total, (struct side){ total, row++, total_ns },
				  (struct side){ later, next++, later_ns });
		} else if (order < 0) {
			slot_add(total, row, SLOT_ABSENT_NS, later_ns);
			section_set(total, row++, SLOT_ENDED, 1);
		} else {
			size_t added = section_copy_row(total, later, next++);

			if (total_ns)
				slot_add(total, added, SLOT_ABSENT_NS, total_ns);
		}
	}
	if (old_rows && total->rows > old_rows)
		section_sort(total);
}

static double weight_of(const struct section *section, size_t row)
{
	const int *fields = section->type->weight_fields;

	return (double)slot_or_zero(section, row, fields[0]) +
	       (double)slot_or_zero(section, row, fields[1]);
}

static int heaviest_first(const void *a, const void *b, void *section)
{
	size_t left = *(const size_t *)a, right = *(const size_t *)b;
	int order = COMPARE(weight_of(section, right), weight_of(section, left));

	return order ? order : COMPARE(left, right);
}

static size_t others_row(struct section *section)
{
	size_t row = section_find(section, DELTA_OTHERS);

	if (row == NO_ROW) {
		row = section_add_row(section);
		for (int key = 0; key < section->type->key_count; key++)
			section_set(section, row, key, DELTA_OTHERS);
	}
	return row;
}

/* Adds the counters of `rows` to the row for all the others, and drops them. */
static void fold_rows(struct section *section, const size_t *rows, size_t count)
{
	size_t others = others_row(section);
	bool *keep = mem_alloc(section->rows, sizeof(*keep));

	for (size_t row = 0; row < section->rows; row++)
		keep[row] = true;
	for (size_t i = 0; i < count; i++) {
		keep[rows[i]] = false;
		for (int field = 0; field < section->type->field_count; field++)
			if (field_accumulates(&section->type->fields[field]))
				slot_add(section, others, field,
					 section_get(section, rows[i], field));
	}
	section_filter(section, keep);
	free(keep);
}

/* Returns how many rows it folded. */
static size_t cap_ended_rows(struct section *section)
{
	LIST(size_t) ended = { 0 };
	size_t folded = 0;

	if (section->rows <= 2 * DELTA_ENDED_ROWS)
		return 0;
	for (size_t row = 0; row < section->rows; row++)
		if (section_get(section, row, SLOT_ENDED) != GAP &&
		    section_get(section, row, 0) != DELTA_OTHERS)
			*LIST_ADD(&ended) = row;
	if (ended.count > 2 * DELTA_ENDED_ROWS) {
		qsort_r(ended.items, ended.count, sizeof(*ended.items), heaviest_first, section);
		folded = ended.count - DELTA_ENDED_ROWS;
		fold_rows(section, ended.items + DELTA_ENDED_ROWS, folded);
	}
	free(ended.items);
	return folded;
}

void delta_merge(struct delta *total, const struct delta *later, uint64_t sections)
{
	for (int id = 0; id < SECTION_COUNT; id++) {
		struct section *section = &total->sections[id];

		if (!(sections & NEED(id)))
			continue;
		merge_section(section, total->covered_ns, &later->sections[id], later->covered_ns);
		total->folded[id] += later->folded[id];
		if (section->type->mortal)
			total->folded[id] += cap_ended_rows(section);
	}
	if (!total->intervals) {
		total->start_wall_ns = later->start_wall_ns;
		total->since_boot = later->since_boot;
	}
	total->host = later->host;
	total->end = later->end;
	total->covered_ns += later->covered_ns;
	total->intervals += later->intervals;
}
