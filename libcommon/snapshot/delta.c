/* Pairing two snapshots, and reading the result. */
#include "snapshot/delta.h"

#include "base/clock.h"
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

/* Turns one field of `out`, a copy of the later section, into its change. */
static void subtract_field(struct section *out, int index, const struct section *before,
			   const size_t *partners)
{
	const struct field *field = &out->type->fields[index];
	union value *values = out->slots[index];

	for (size_t row = 0; row < out->rows; row++) {
		int64_t now = values[row].number;
		int64_t old =
			partners[row] == FROM_ZERO ? 0 : section_get(before, partners[row], index);

		if (field_accumulates(field)) {
			values[row].number = change_of(field->kind, old, now);
			continue;
		}
		if (now != old && now != GAP)
			slot_mark(out, row, INT64_C(1) << index);
		if (field->kind == FIELD_GAUGE && now != GAP)
			values[row].real = (double)now;
	}
}

static bool born_since(const struct section *now, size_t row, const struct snapshot *before)
{
	int64_t tick_ns = NS_PER_S / before->host.ticks_per_s;

	return now->type->mortal &&
	       section_get(now, row, now->type->birth_field) >= before->at.uptime_ns / tick_ns;
}

static size_t find_partner(const struct snapshot *before, const struct section *old, size_t *cursor,
			   const struct section *now, size_t row)
{
	if (!before)
		return FROM_ZERO;

	size_t partner = section_seek(old, cursor, now, row);

	if (partner == NO_ROW)
		return born_since(now, row, before) ? FROM_ZERO : NO_ROW;
	return !now->type->continues || now->type->continues(old, partner, now, row) ? partner
										     : NO_ROW;
}

/* Whether a row that was there for only part of the interval has nothing to show. */
static bool needs_partner(const struct section_type *type)
{
	if (type->mortal || !type->key_count)
		return false;
	for (int i = 0; i < type->field_count; i++)
		if (field_accumulates(&type->fields[i]))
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

static void pair_section(struct section *out, const struct snapshot *before,
			 const struct section *old, const struct section *now)
{
	size_t *partners = mem_resize(NULL, now->rows, sizeof(*partners));
	size_t cursor = 0;
	bool any_unpaired = false;

	section_copy(out, now);
	for (size_t row = 0; row < now->rows; row++) {
		partners[row] = find_partner(before, old, &cursor, now, row);
		if (partners[row] == NO_ROW) {
			slot_mark(out, row, MOVED_UNPAIRED);
			any_unpaired = true;
		}
	}
	for (int i = now->type->key_count; i < now->type->field_count; i++)
		if (now->slots[i] && !now->type->fields[i].text)
			subtract_field(out, i, old, partners);
	if (any_unpaired && needs_partner(now->type))
		drop_unpaired(out);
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
	delta_clear(delta);
	delta->host = now->host;
	delta->end = now->at;
	delta->since_boot = !before;
	delta->start_wall_ns = before ? before->at.wall_ns : now->at.wall_ns;
	delta->covered_ns = before ? now->at.steady_ns - before->at.steady_ns : now->at.uptime_ns;
	delta->intervals = 1;
	for (int id = 0; id < SECTION_COUNT; id++)
		if (now->sections[id].collected)
			pair_section(&delta->sections[id], before,
				     &(before ? before : now)->sections[id], &now->sections[id]);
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
	int64_t known_ns = delta->covered_ns - slot_or_zero(section, row, SLOT_UNKNOWN_NS + field);

	if (!section->type->mortal)
		known_ns -= slot_or_zero(section, row, SLOT_ABSENT_NS);
	return known_ns > 0 ? delta_value(section, row, field) / clock_seconds(known_ns) : NAN;
}

bool delta_moved(const struct section *section, size_t row, int field)
{
	if (field_accumulates(&section->type->fields[field]))
		return section_get(section, row, field) > 0;
	return slot_or_zero(section, row, SLOT_MOVED) >> field & 1;
}

bool delta_unpaired(const struct section *section, size_t row)
{
	return slot_or_zero(section, row, SLOT_MOVED) & MOVED_UNPAIRED;
}
