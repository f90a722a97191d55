/* Pairing two snapshots, and reading the result. */
#include "snapshot/delta.h"

#include "base/clock.h"
#include "snapshot/histogram.h"
#include "snapshot/slots.h"

/* What a row is paired with, if not with an earlier row. */
#define FROM_ZERO (NO_ROW - 1)

void delta_init(struct delta *delta)
{
	*delta = (struct delta){ 0 };
	for (int id = 0; id < SECTION_COUNT; id++)
		section_init(&delta->sections[id], &section_types[id]);
}

void delta_free(struct delta *delta)
{
	for (int id = 0; id < SECTION_COUNT; id++)
		section_free(&delta->sections[id]);
}

void delta_clear(struct delta *delta)
{
	delta->covered_ns = 0;
	delta->intervals = 0;
	for (int id = 0; id < SECTION_COUNT; id++) {
		section_truncate(&delta->sections[id], 0);
		delta->sections[id].collected = false;
		delta->folded[id] = 0;
	}
}

static int64_t change_of(enum field_kind kind, int64_t before, int64_t now)
{
	if (before < 0 || now < 0)
		return GAP;
	if (now < before)
		return kind == FIELD_TICKS ? 0 : GAP;
	return now - before;
}

static void mark_moved(struct section *out, size_t row, int field)
{
	int word = SLOT_MOVED + field / MOVED_BITS;

	bookkeeping_set(out, row, word,
			bookkeeping_get(out, row, word) | INT64_C(1) << field % MOVED_BITS);
}

/* These two turn one field of `out`, a copy of the later section, into its change. */
static void subtract_numbers(struct section *out, int index, const struct section *before,
			     const size_t *partners)
{
	const struct field *field = &out->type->fields[index];
	union value *values = out->slots[index];

	for (size_t row = 0; row < out->rows; row++) {
		int64_t now = values[row].number;
		int64_t old =
			partners[row] == FROM_ZERO ? 0 : section_get(before, partners[row], index);

		if (field_is_counter(field)) {
			values[row].number = change_of(field->kind, old, now);
			continue;
		}
		if (now != old && now != GAP)
			mark_moved(out, row, index);
		if (field->kind == FIELD_GAUGE && now != GAP)
			values[row].real = (double)now;
	}
}

static void subtract_histograms(struct section *out, int field, const struct section *before,
				const size_t *partners)
{
	for (size_t row = 0; row < out->rows; row++) {
		struct histogram *change = NULL;

		if (partners[row] == FROM_ZERO)
			continue;
		if (partners[row] != NO_ROW)
			change = histogram_since(section_histogram(before, partners[row], field),
						 section_histogram(out, row, field));
		section_set_histogram(out, row, field, change);
		histogram_release(change);
	}
}

/* The earlier row that a row of `now` is paired with, or FROM_ZERO, or NO_ROW. */
static size_t find_partner(const struct section *before, int64_t before_ticks, size_t *cursor,
			   const struct section *now, size_t row)
{
	const struct section_type *type = now->type;
	size_t partner = section_seek(before, cursor, now, row);

	if (partner != NO_ROW && (!type->continues || type->continues(before, partner, now, row)))
		return partner;
	/* A section that was not collected does not show that the row is new. */
	if (type->new_rows == NEW_ROWS_FROM_ZERO && before->collected)
		return FROM_ZERO;
	if (type->new_rows == NEW_ROWS_BY_START && partner == NO_ROW &&
	    section_get(now, row, type->start_field) >= before_ticks)
		return FROM_ZERO;
	return NO_ROW;
}

/* Whether a row that was there for only part of the interval has nothing to show. */
static bool needs_partner(const struct section_type *type)
{
	if (type->new_rows != NEW_ROWS_WAIT || !type->key_count)
		return false;
	for (int i = 0; i < type->field_count; i++)
		if (field_is_counter(&type->fields[i]) || type->fields[i].kind == FIELD_HISTOGRAM)
			return true;
	return false;
}

static void drop_unpaired(struct section *out)
{
	bool *keep = mem_alloc(out->rows, sizeof(*keep));

	for (size_t row = 0; row < out->rows; row++)
		keep[row] = !delta_unpaired(out, row);
	section_filter(out, keep);
	free(keep);
}

void delta_section_between(struct section *change, const struct section *before,
			   int64_t before_ticks, const struct section *now)
{
	const struct section_type *type = now->type;
	size_t *partners = mem_resize(NULL, now->rows, sizeof(*partners));
	size_t cursor = 0;
	bool any_unpaired = false;

	section_copy(change, now);
	for (size_t row = 0; row < now->rows; row++) {
		partners[row] =
			before ? find_partner(before, before_ticks, &cursor, now, row) : FROM_ZERO;
		if (partners[row] == NO_ROW) {
			bookkeeping_set(change, row, SLOT_UNPAIRED, true);
			any_unpaired = true;
		}
	}
	for (int i = type->key_count; i < type->field_count; i++) {
		if (!now->rows || !now->slots[i] || type->fields[i].text)
			continue;
		if (type->fields[i].kind == FIELD_HISTOGRAM)
			subtract_histograms(change, i, before, partners);
		else
			subtract_numbers(change, i, before, partners);
	}
	if (any_unpaired && needs_partner(type))
		drop_unpaired(change);
	free(partners);
}

static void sum_parts(struct section *whole, const struct section *parts, int field)
{
	size_t part = 0;

	for (size_t row = 0; row < whole->rows; row++) {
		/* One that has no parts may have a sum of its own. */
		int64_t key = section_get(whole, row, 0), sum = section_get(whole, row, field);

		for (; part < parts->rows && section_get(parts, part, 0) <= key; part++)
			if (section_get(parts, part, 0) == key)
				sum = add_known(sum, section_get(parts, part, field));
		section_set(whole, row, field, delta_unpaired(whole, row) ? GAP : sum);
	}
}

void delta_between(struct delta *delta, const struct snapshot *before, const struct snapshot *now)
{
	int64_t before_ticks =
		before ? before->at.uptime_ns / (NS_PER_S / before->host.ticks_per_s) : 0;

	delta_clear(delta);
	delta->host = now->host;
	delta->end = now->at;
	delta->since_boot = !before;
	delta->start_wall_ns = before ? before->at.wall_ns : now->at.wall_ns;
	delta->covered_ns = before ? now->at.steady_ns - before->at.steady_ns : now->at.uptime_ns;
	delta->intervals = 1;
	for (int id = 0; id < SECTION_COUNT; id++)
		if (now->sections[id].collected)
			delta_section_between(&delta->sections[id],
					      before ? &before->sections[id] : NULL, before_ticks,
					      &now->sections[id]);
	for (int id = 0; id < SECTION_COUNT; id++) {
		const struct section_type *type = &section_types[id];
		const struct section *parts =
			type->parts ? &delta->sections[type->parts - section_types] : NULL;

		for (int field = 0; parts && parts->rows && field < type->field_count; field++)
			if (type->fields[field].summed && parts->slots[field])
				sum_parts(&delta->sections[id], parts, field);
	}
}

double delta_value(const struct section *section, size_t row, int field)
{
	if (section_get(section, row, field) == GAP)
		return NAN;

	union value value = section->slots[field][row];

	return section->type->fields[field].kind == FIELD_GAUGE ? value.real : (double)value.number;
}

double delta_rate(const struct delta *delta, const struct section *section, size_t row, int field)
{
	int64_t known_ns =
		delta->covered_ns - bookkeeping_get(section, row, SLOT_UNKNOWN_NS + field);

	if (!section->type->idle_when_absent)
		known_ns -= bookkeeping_get(section, row, SLOT_ABSENT_NS);
	return known_ns > 0 ? delta_value(section, row, field) / clock_seconds(known_ns) : NAN;
}

bool delta_moved(const struct section *section, size_t row, int field)
{
	const struct field *declared = &section->type->fields[field];

	if (field_is_counter(declared) || declared->kind == FIELD_MAXIMUM)
		return section_get(section, row, field) > 0;
	if (declared->kind == FIELD_HISTOGRAM)
		return section_histogram(section, row, field) != NULL;

	int64_t word = bookkeeping_get(section, row, SLOT_MOVED + field / MOVED_BITS);

	return word >> field % MOVED_BITS & 1;
}

bool delta_unpaired(const struct section *section, size_t row)
{
	return bookkeeping_get(section, row, SLOT_UNPAIRED);
}
