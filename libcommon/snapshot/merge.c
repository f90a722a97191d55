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

/* Most cells are a counter that stood still or a label that stayed, and leave nothing to do. */
static void merge_column(struct section *total, int64_t total_ns, const struct section *later,
			 int64_t later_ns, const size_t *partners, int index)
{
	const struct field *field = &total->type->fields[index];
	bool plain = field->kind != FIELD_GAUGE && !later->slots[SLOT_UNKNOWN_NS + index];
	bool accumulates = field_accumulates(field);

	for (size_t next = 0; next < later->rows; next++) {
		int64_t value = section_get(later, next, index);
		int64_t old = section_get(total, partners[next], index);

		if (partners[next] == NO_ROW ||
		    (plain && (accumulates ? !value && old != GAP : value == old)))
			continue;
		merge_field(total, (struct side){ total, partners[next], total_ns },
			    (struct side){ later, next, later_ns }, index);
	}
}

static void merge_bookkeeping(struct section *total, size_t row, const struct section *later,
			      size_t next)
{
	int64_t moved = slot_or_zero(total, row, SLOT_MOVED);
	int64_t later_moved = slot_or_zero(later, next, SLOT_MOVED);

	/* It stays unpaired only if it never was paired. */
	moved = ((moved | later_moved) & ~MOVED_UNPAIRED) | (moved & later_moved);
	section_set(total, row, SLOT_MOVED, moved ? moved : GAP);
	slot_add(total, row, SLOT_ABSENT_NS, section_get(later, next, SLOT_ABSENT_NS));
	section_set(total, row, SLOT_ENDED, section_get(later, next, SLOT_ENDED));
}

static void mark_absent(struct section *total, size_t first, size_t end, int64_t absent_ns)
{
	for (size_t row = first; row < end; row++) {
		slot_add(total, row, SLOT_ABSENT_NS, absent_ns);
		section_set(total, row, SLOT_ENDED, 1);
	}
}

static void merge_section(struct section *total, int64_t total_ns, const struct section *later,
			  int64_t later_ns)
{
	size_t *partners = mem_resize(NULL, later->rows, sizeof(*partners));
	size_t old_rows = total->rows, cursor = 0, unmatched = 0;

	total->collected |= later->collected;
	for (size_t next = 0; next < later->rows; next++)
		partners[next] = section_seek(total, &cursor, later, next);
	for (int i = total->type->key_count; i < total->type->field_count; i++)
		if (total->slots[i] || later->slots[i])
			merge_column(total, total_ns, later, later_ns, partners, i);
	for (size_t next = 0; next < later->rows; next++) {
		if (partners[next] == NO_ROW) {
			size_t added = section_copy_row(total, later, next);

			slot_add(total, added, SLOT_ABSENT_NS, total_ns ? total_ns : GAP);
			continue;
		}
		merge_bookkeeping(total, partners[next], later, next);
		mark_absent(total, unmatched, partners[next], later_ns);
		unmatched = partners[next] + 1;
	}
	mark_absent(total, unmatched, old_rows, later_ns);
	if (old_rows && total->rows > old_rows)
		section_sort(total);
	free(partners);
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

void delta_add_row(struct section *sums, size_t sum, const struct delta *delta,
		   const struct section *section, size_t row)
{
	double share = (double)present_ns((struct side){ section, row, delta->covered_ns }) /
		       (double)delta->covered_ns;

	for (int i = 0; i < section->type->field_count; i++) {
		const struct field *field = &section->type->fields[i];

		if (field_accumulates(field)) {
			slot_add(sums, sum, i, section_get(section, row, i));
		} else if (field->kind == FIELD_GAUGE && section_get(section, row, i) != GAP) {
			double so_far =
				section_get(sums, sum, i) == GAP ? 0 : delta_value(sums, sum, i);

			section_slot(sums, i)[sum].real =
				so_far + delta_value(section, row, i) * share;
		}
	}
}
