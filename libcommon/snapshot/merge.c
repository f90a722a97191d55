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

static struct side side_of(const struct section *section, size_t row, int64_t covered_ns)
{
	return (struct side){ .section = section, .row = row, .covered_ns = covered_ns };
}

static inline int64_t present_ns(struct side side)
{
	return side.covered_ns - bookkeeping_get(side.section, side.row, SLOT_ABSENT_NS);
}

/* A field that is a gap altogether keeps no account of it. */
static inline int64_t unknown_ns(struct side side, int field)
{
	if (section_get(side.section, side.row, field) == GAP)
		return present_ns(side);
	return bookkeeping_get(side.section, side.row, SLOT_UNKNOWN_NS + field);
}

static double weighted_mean(double a, double a_ns, double b, double b_ns)
{
	return a == b ? a : a + (b - a) * (b_ns / (a_ns + b_ns));
}

static double mean_of(struct side old, struct side later, int field)
{
	double a = delta_value(old.section, old.row, field);
	double b = delta_value(later.section, later.row, field);
	double a_ns = (double)(present_ns(old) - unknown_ns(old, field));
	double b_ns = (double)(present_ns(later) - unknown_ns(later, field));

	if (isnan(a) || isnan(b))
		return isnan(a) ? b : a;
	return weighted_mean(a, a_ns, b, b_ns);
}

static void add_growth(struct section *total, size_t row, const struct section *later, size_t next,
		       int field)
{
	slot_add(total, row, slot_growth(total, field),
		 section_get(later, next, slot_growth(later, field)));
}

/* It comes before the mean, which stands for the peak as long as the gauge has never moved. */
static void merge_peak(struct section *total, struct side old, struct side later, int field)
{
	double old_peak = delta_peak(total, old.row, field);
	double peak = delta_peak(later.section, later.row, field);

	if (peak != old_peak)
		peak = fmax(peak, old_peak);
	else if (section_get(later.section, later.row, slot_peak(total, field)) == GAP)
		peak = NAN;
	if (fabs(peak) < 0x1p63)
		section_set(total, old.row, slot_peak(total, field), (int64_t)peak);
}

/* A counter or a gauge also keeps the time for which it was unknown, which its rate or its mean
 * leaves out. */
static void merge_figure(struct section *total, struct side old, struct side later, int index)
{
	const struct field *field = &total->type->fields[index];
	int64_t value = section_get(later.section, later.row, index);

	if (value == GAP && section_get(total, old.row, index) == GAP)
		return;

	int64_t unknown = unknown_ns(old, index) + unknown_ns(later, index);

	if (field->followed)
		merge_peak(total, old, later, index);
	if (field->kind == FIELD_GAUGE) {
		double mean = mean_of(old, later, index);

		section_slot(total, index)[old.row].real = mean;
	} else {
		slot_add(total, old.row, index, value);
	}
	if (unknown)
		bookkeeping_set(total, old.row, SLOT_UNKNOWN_NS + index, unknown);
}

static void merge_field(struct section *total, struct side old, struct side later, int index)
{
	const struct field *field = &total->type->fields[index];

	if (field->followed)
		add_growth(total, old.row, later.section, later.row, index);
	if (field_is_counter(field) || field->kind == FIELD_GAUGE)
		merge_figure(total, old, later, index);
	else if (field->kind != FIELD_LABEL)
		section_fold_field(total, old.row, index, later.section, later.row);
	else if (!section_is_gap(later.section, later.row, index))
		section_copy_field(total, old.row, index, later.section, later.row);
}

/* Whether the field was known all the time in every row that has it, as it nearly always is. */
static bool was_always_known(const struct section *section, int field)
{
	return section_has_slot(section, field) &&
	       !section_has_slot(section, slot_of(section, SLOT_UNKNOWN_NS + field)) &&
	       !section_has_slot(section, slot_of(section, SLOT_ABSENT_NS));
}

/* Most cells are a counter that stood still or a level or label that stayed, and leave nothing to
 * do. */
static void merge_column(struct section *total, int64_t total_ns, const struct section *later,
			 int64_t later_ns, const size_t *partners, int index)
{
	const struct field *field = &total->type->fields[index];
	bool counter = field_is_counter(field);
	bool plain = (counter || field->kind == FIELD_LABEL || field->kind == FIELD_GAUGE) &&
		     !section_has_slot(later, slot_of(later, SLOT_UNKNOWN_NS + index)) &&
		     !(field->followed && section_has_slot(later, slot_peak(later, index)));
	bool simple = (counter || field->kind == FIELD_GAUGE) && !field->followed &&
		      was_always_known(total, index) && was_always_known(later, index);

	for (size_t next = 0; next < later->rows; next++) {
		int64_t value = section_get(later, next, index);
		int64_t old = section_get(total, partners[next], index);

		if (partners[next] == NO_ROW ||
		    (plain &&
		     (counter ? !value && old != GAP
			      : value == old && section_get(later, next,
							    slot_growth(later, index)) == GAP)))
			continue;
		if (!simple || old == GAP || value == GAP) {
			merge_field(total, side_of(total, partners[next], total_ns),
				    side_of(later, next, later_ns), index);
			simple &= was_always_known(total, index);
			continue;
		}

		union value *sum = &total->slots[index][partners[next]];

		if (counter)
			sum->number = add_known(old, value);
		else
			sum->real = weighted_mean(sum->real, (double)total_ns,
						  later->slots[index][next].real, (double)later_ns);
	}
}

static void add_absence(struct section *total, size_t row, int64_t absent_ns)
{
	if (absent_ns)
		slot_add(total, row, slot_of(total, SLOT_ABSENT_NS), absent_ns);
}

static void merge_bookkeeping(struct section *total, size_t row, const struct section *later,
			      size_t next)
{
	int last_word = SLOT_MOVED + (total->type->field_count - 1) / MOVED_BITS;

	for (int word = SLOT_MOVED; word <= last_word; word++)
		bookkeeping_set(total, row, word,
				bookkeeping_get(total, row, word) |
					bookkeeping_get(later, next, word));
	if (!bookkeeping_get(later, next, SLOT_UNPAIRED))
		bookkeeping_set(total, row, SLOT_UNPAIRED, false);
	add_absence(total, row, bookkeeping_get(later, next, SLOT_ABSENT_NS));
	bookkeeping_set(total, row, SLOT_ENDED, bookkeeping_get(later, next, SLOT_ENDED));
}

static void mark_absent(struct section *total, size_t first, size_t end, int64_t absent_ns)
{
	for (size_t row = first; row < end; row++) {
		add_absence(total, row, absent_ns);
		bookkeeping_set(total, row, SLOT_ENDED, true);
	}
}

static void merge_rows(struct section *total, int64_t total_ns, const struct section *later,
		       int64_t later_ns)
{
	size_t *partners = mem_resize(NULL, later->rows, sizeof(*partners));
	size_t old_rows = total->rows, cursor = 0, unmatched = 0;

	total->collected |= later->collected;
	for (size_t next = 0; next < later->rows; next++)
		partners[next] = section_seek(total, &cursor, later, next);
	for (int i = total->type->key_count; i < total->type->field_count; i++)
		if (section_has_slot(total, i) || section_has_slot(later, i))
			merge_column(total, total_ns, later, later_ns, partners, i);
	for (size_t next = 0; next < later->rows; next++) {
		if (partners[next] == NO_ROW) {
			add_absence(total, section_copy_row(total, later, next), total_ns);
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

/* Returns how many rows it folded. */
static size_t cap_ended_rows(struct section *section)
{
	LIST(size_t) ended = { 0 };
	size_t folded = 0;

	if (section->rows <= 2 * DELTA_ENDED_ROWS)
		return 0;
	for (size_t row = 0; row < section->rows; row++)
		if (bookkeeping_get(section, row, SLOT_ENDED) && !section_is_others(section, row))
			*LIST_ADD(&ended) = row;
	if (ended.count > 2 * DELTA_ENDED_ROWS) {
		folded = section_cap_among(section, ended.items, ended.count, DELTA_ENDED_ROWS);
		section_sort(section);
	}
	free(ended.items);
	return folded;
}

size_t delta_section_merge(struct section *total, int64_t total_ns, const struct section *later,
			   int64_t later_ns)
{
	merge_rows(total, total_ns, later, later_ns);
	return total->type->capped ? cap_ended_rows(total) : 0;
}

static bool may_retract(const struct section *section, int field)
{
	return section_has_slot(section, slot_retracted(section, field)) &&
	       field_is_counter(&section->type->fields[field]);
}

/* The interval in which the counter seemed to rise becomes one in which it was unknown. */
static void retract_field(struct section *total, const struct section *later, int field,
			  int64_t false_ns)
{
	size_t cursor = 0;

	for (size_t next = 0; next < later->rows; next++) {
		int64_t amount = section_get(later, next, slot_retracted(later, field));
		size_t row = amount == GAP ? NO_ROW : section_seek(total, &cursor, later, next);

		if (row == NO_ROW || section_get(total, row, field) < amount)
			continue;
		slot_add(total, row, field, -amount);
		slot_add(total, row, slot_of(total, SLOT_UNKNOWN_NS + field), false_ns);
	}
}

static void retract(struct section *total, const struct section *later, int64_t false_ns)
{
	for (int field = 0; later->rows && field < later->type->field_count; field++)
		if (may_retract(later, field))
			retract_field(total, later, field, false_ns);
}

void delta_merge(struct delta *total, const struct delta *later, uint64_t sections)
{
	SECTION_EACH(id, sections) {
		if (total->intervals && later->last_covered_ns)
			retract(&total->sections[id], &later->sections[id], later->last_covered_ns);
		total->folded[id] += later->folded[id];
		total->folded[id] += delta_section_merge(&total->sections[id], total->covered_ns,
							 &later->sections[id], later->covered_ns);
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
	double share = (double)present_ns(side_of(section, row, delta->covered_ns)) /
		       (double)delta->covered_ns;

	section_fold_row(sums, sum, section, row);
	for (int i = 0; i < section->type->field_count; i++) {
		if (section->type->fields[i].kind != FIELD_GAUGE ||
		    section_get(section, row, i) == GAP)
			continue;

		double so_far = section_get(sums, sum, i) == GAP ? 0 : delta_value(sums, sum, i);

		section_slot(sums, i)[sum].real = so_far + delta_value(section, row, i) * share;
		if (section->type->fields[i].followed)
			add_growth(sums, sum, section, row, i);
	}
}

bool delta_retracts(const struct delta *delta)
{
	for (const struct section *section = delta->sections;
	     section < delta->sections + SECTION_COUNT; section++)
		for (int field = 0; section->rows && field < section->type->field_count; field++)
			for (size_t row = 0; may_retract(section, field) && row < section->rows;
			     row++)
				if (section_get(section, row, slot_retracted(section, field)) !=
				    GAP)
					return true;
	return false;
}
