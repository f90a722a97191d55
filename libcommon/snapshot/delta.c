/* Pairing two snapshots. */
#include "snapshot/delta.h"

#include <sys/param.h>

#include "base/clock.h"
#include "snapshot/counter.h"
#include "snapshot/histogram.h"
#include "snapshot/slots.h"

/* What a row is paired with, if not with an earlier row. */
#define FROM_ZERO (NO_ROW - 1)
/* A container's uptime may be far shorter than the life of the counters that it sees. */
#define LONGEST_LIFE_S (30.0 * 365 * S_PER_DAY)

struct pairing {
	const struct section_pair *pair;
	/* For each row of `now`: one of `before`, FROM_ZERO or NO_ROW. NULL if each has its own
	 * number, as when none came or went. */
	size_t *partners;
	struct section last; /* the change in the interval before; empty unless a counter fell */
	size_t *last_rows;   /* for each row of `now`, if there is that */
};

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
		section_clear(&delta->sections[id]);
		delta->folded[id] = 0;
	}
}

static void mark_moved(struct section *out, size_t row, int field)
{
	int word = SLOT_MOVED + field / MOVED_BITS;

	bookkeeping_set(out, row, word,
			bookkeeping_get(out, row, word) | INT64_C(1) << field % MOVED_BITS);
}

static inline size_t partner_of(const struct pairing *pairing, size_t row)
{
	return pairing->partners ? pairing->partners[row] : row;
}

static inline bool has_fallen(const struct pairing *pairing, size_t row, int field)
{
	int64_t now = section_get(pairing->pair->now, row, field);

	return partner_of(pairing, row) < FROM_ZERO && now != GAP &&
	       now < section_get(pairing->pair->before, partner_of(pairing, row), field);
}

/* Most sections have a few rows, for which this is quicker than memcmp. Texts count as the same
 * only if they are shared. */
static bool has_same_rows(const struct section_pair *pair)
{
	const struct section *before = pair->before, *now = pair->now;

	if (!before || !now->rows || before->rows != now->rows)
		return false;
	for (int key = 0; key < now->type->key_count; key++)
		for (size_t row = 0; row < now->rows; row++)
			if (section_get(before, row, key) != section_get(now, row, key))
				return false;
	for (size_t row = 0; now->type->continues && row < now->rows; row++)
		if (!now->type->continues(before, row, now, row))
			return false;
	return true;
}

/* The earlier values of a field, row for row; or NULL if they have to be looked up. */
static inline const union value *aligned_values(const struct pairing *pairing, int field)
{
	return !pairing->partners ? pairing->pair->before->slots[field] : NULL;
}

static bool row_was_reset(const struct pairing *pairing, size_t row)
{
	const struct section_type *type = pairing->pair->now->type;

	for (int i = 0; i < type->field_count; i++)
		if (field_is_counter(&type->fields[i]) && !type->fields[i].wraps &&
		    has_fallen(pairing, row, i))
			return true;
	return false;
}

static void judge_counter(struct section *out, int index, const struct pairing *pairing, size_t row,
			  int64_t old)
{
	const struct section *last = &pairing->last;
	size_t last_row = pairing->last_rows && partner_of(pairing, row) < FROM_ZERO
				  ? pairing->last_rows[row]
				  : NO_ROW;
	const struct field *field = &out->type->fields[index];
	struct counter_change judged = counter_judge(&(struct counter_readings){
		.field = field,
		.before = old,
		.now = section_get(out, row, index),
		.seconds = pairing->pair->seconds,
		.ticks_per_s = pairing->pair->ticks_per_s,
		.row_was_reset = field->wraps && row_was_reset(pairing, row),
		.last_change = section_get(last, last_row, index),
		.fell_from = section_get(last, last_row, slot_fell_from(out, index)),
		.last_was_gap = last_row != NO_ROW && section_get(last, last_row, index) == GAP,
	});

	section_set(out, row, index, judged.change);
	section_set(out, row, slot_fell_from(out, index), judged.fell_from);
	section_set(out, row, slot_retracted(out, index), judged.retracted);
}

static inline int64_t old_value(const struct pairing *pairing, size_t row, int field)
{
	size_t partner = partner_of(pairing, row);

	return partner == FROM_ZERO || !pairing->pair->before
		       ? 0
		       : section_get(pairing->pair->before, partner, field);
}

/* These three turn one field of `out`, a copy of the later section, into its change. */
static void subtract_counters(struct section *out, int index, const struct pairing *pairing)
{
	double most = counter_most_change(&out->type->fields[index], pairing->pair->seconds,
					  pairing->pair->ticks_per_s);
	/* Up to here, a rise needs no closer look. */
	int64_t usual = pairing->last_rows ? -1 : most < INT32_MAX ? (int64_t)most : INT32_MAX;
	union value *values = out->slots[index];
	const union value *olds = aligned_values(pairing, index);

	for (size_t row = 0, rows = out->rows; row < rows; row++) {
		int64_t now = values[row].number,
			old = olds ? olds[row].number : old_value(pairing, row, index);

		if (old >= 0 && now >= old && now - old <= usual)
			values[row].number = now - old;
		else if (now != GAP)
			judge_counter(out, index, pairing, row, old);
	}
}

static void compare_levels(struct section *out, int index, const struct pairing *pairing)
{
	bool gauge = out->type->fields[index].kind == FIELD_GAUGE;
	bool followed = out->type->fields[index].followed;
	const union value *olds = aligned_values(pairing, index);
	union value *values = out->slots[index];

	for (size_t row = 0, rows = out->rows; row < rows; row++) {
		int64_t now = values[row].number,
			old = olds ? olds[row].number : old_value(pairing, row, index);

		if (now != GAP && now != old)
			mark_moved(out, row, index);
		if (followed && now != old && now >= 0 && old >= 0)
			section_set(out, row, slot_growth(out, index), now - old);
		if (gauge && now != GAP)
			values[row].real = (double)now;
	}
}

static void subtract_histograms(struct section *out, int field, const struct pairing *pairing)
{
	const struct section *before = pairing->pair->before;

	for (size_t row = 0; row < out->rows; row++) {
		struct histogram *change = NULL;

		if (partner_of(pairing, row) == FROM_ZERO || !before)
			continue;
		if (partner_of(pairing, row) != NO_ROW)
			change = histogram_since(
				section_histogram(before, partner_of(pairing, row), field),
				section_histogram(out, row, field));
		section_set_histogram(out, row, field, change);
		histogram_release(change);
	}
}

/* The earlier row that a row of `now` is paired with, or FROM_ZERO, or NO_ROW.
 * `first_new` is the least `start_field` of a row that is new. */
static size_t find_partner(const struct section *before, int64_t first_new, size_t *cursor,
			   const struct section *now, size_t row)
{
	const struct section_type *type = now->type;
	size_t partner = section_seek(before, cursor, now, row);

	if (partner != NO_ROW && (!type->continues || type->continues(before, partner, now, row)))
		return partner;
	/* A section that was not collected does not show that the row is new. */
	if (type->new_rows == NEW_ROWS_FROM_ZERO && before->collected)
		return FROM_ZERO;
	if (type->new_rows == NEW_ROWS_UNLESS_CUT && before->collected &&
	    (!section_is_others(before, before->rows - 1) ||
	     section_get(now, row, type->start_field) == 1))
		return FROM_ZERO;
	if (type->new_rows == NEW_ROWS_BY_START && partner == NO_ROW &&
	    section_get(now, row, type->start_field) >= first_new)
		return FROM_ZERO;
	/* A copied tree has no serial numbers. */
	if (type->new_rows == NEW_ROWS_BY_SERIAL && before->collected &&
	    (section_is_gap(now, row, type->start_field) ||
	     section_get(now, row, type->start_field) >= first_new))
		return FROM_ZERO;
	return NO_ROW;
}

/* Whether a row that was there for only part of the interval has nothing to show. */
static bool needs_partner(const struct section_type *type)
{
	return type->new_rows == NEW_ROWS_WAIT && type->key_count && section_type_counts(type);
}

static int64_t first_new_start(const struct section_pair *pair)
{
	const struct section *before = pair->before;
	int64_t highest = 0;

	if (!before || before->type->new_rows != NEW_ROWS_BY_SERIAL)
		return pair->before_ticks;
	for (size_t row = 0; row < before->rows; row++)
		highest = MAX(highest, section_get(before, row, before->type->start_field));
	return highest + (highest < INT64_MAX);
}

/* Whether any of them is less than its old value. A gap is less than any. */
static bool any_less(const union value *values, const union value *olds, size_t count)
{
	for (size_t row = 0; row < count; row++)
		if (values[row].number < olds[row].number)
			return true;
	return false;
}

/* Whether a counter falls now, or fell in the interval whose change is `last`. */
static bool any_fall(const struct pairing *pairing, const struct section *last)
{
	const struct section *now = pairing->pair->now;

	for (int i = now->type->key_count; i < now->type->field_count; i++) {
		if (!field_is_counter(&now->type->fields[i]) || !section_has_slot(now, i))
			continue;

		const union value *olds = aligned_values(pairing, i);

		if (!olds || any_less(now->slots[i], olds, now->rows))
			for (size_t row = 0; row < now->rows; row++)
				if (has_fallen(pairing, row, i))
					return true;
		if (section_has_slot(last, slot_fell_from(last, i)))
			for (size_t row = 0; row < last->rows; row++)
				if (section_get(last, row, slot_fell_from(last, i)) != GAP)
					return true;
	}
	return false;
}

/* It takes the last change out of `change` if that is needed, which is rare. */
static struct pairing pair_rows(struct section *change, const struct section_pair *pair)
{
	const struct section *now = pair->now;
	struct pairing pairing = { .pair = pair, .last.type = now->type };
	size_t cursor = 0;

	if (!has_same_rows(pair)) {
		int64_t first_new = first_new_start(pair);

		pairing.partners = mem_resize(NULL, now->rows, sizeof(size_t));
		for (size_t row = 0; row < now->rows; row++)
			pairing.partners[row] = pair->before ? find_partner(pair->before, first_new,
									    &cursor, now, row)
							     : FROM_ZERO;
	}
	if (!pair->follows || !any_fall(&pairing, change))
		return pairing;
	SWAP(pairing.last, *change);
	pairing.last_rows = mem_resize(NULL, now->rows, sizeof(size_t));
	cursor = 0;
	for (size_t row = 0; row < now->rows; row++)
		pairing.last_rows[row] = section_seek(&pairing.last, &cursor, now, row);
	return pairing;
}

void delta_section_between(struct section *change, const struct section_pair *pair)
{
	const struct section *now = pair->now;
	const struct section_type *type = now->type;
	struct pairing pairing = pair_rows(change, pair);
	bool any_unpaired = false;

	section_copy(change, now);
	for (size_t row = 0; pairing.partners && row < now->rows; row++) {
		if (pairing.partners[row] == NO_ROW) {
			bookkeeping_set(change, row, SLOT_UNPAIRED, true);
			any_unpaired = true;
		}
	}
	for (int i = type->key_count; i < type->field_count; i++) {
		if (!section_has_slot(change, i))
			continue;
		/* A kind of CPU time that only the kernel before a restart had is not in doubt. */
		if (type->fields[i].kind == FIELD_TICKS && section_get(now, 0, i) == GAP)
			section_drop_if_empty(change, i);
		if (!now->rows || !now->slots[i] || !change->slots[i] || type->fields[i].text)
			continue;
		if (field_is_counter(&type->fields[i]))
			subtract_counters(change, i, &pairing);
		else if (type->fields[i].kind == FIELD_HISTOGRAM)
			subtract_histograms(change, i, &pairing);
		else
			compare_levels(change, i, &pairing);
	}
	if (any_unpaired && needs_partner(type))
		SECTION_KEEP(change, row, !delta_unpaired(change, row));
	if (pairing.last_rows) {
		section_free(&pairing.last);
		free(pairing.last_rows);
	}
	free(pairing.partners);
}

void delta_between(struct delta *delta, const struct snapshot *before, const struct snapshot *now)
{
	struct section_pair pair = {
		.before_ticks = before ? before->at.uptime_ns / host_tick_ns(&before->host) : 0,
		.seconds = before ? clock_seconds(now->at.steady_ns - before->at.steady_ns)
				  : LONGEST_LIFE_S,
		.ticks_per_s = now->host.ticks_per_s,
		.follows = before && delta->intervals == 1 && !delta->since_boot &&
			   memcmp(&delta->end, &before->at, sizeof(delta->end)) == 0,
	};

	delta->host = now->host;
	delta->end = now->at;
	delta->since_boot = !before;
	delta->start_wall_ns = before ? before->at.wall_ns : now->at.wall_ns;
	delta->last_covered_ns = pair.follows ? delta->covered_ns : 0;
	delta->covered_ns = before ? now->at.steady_ns - before->at.steady_ns : now->at.uptime_ns;
	delta->intervals = 1;
	for (int id = 0; id < SECTION_COUNT; id++) {
		pair.before = before ? &before->sections[id] : NULL;
		pair.now = &now->sections[id];
		delta->folded[id] = 0;
		if (pair.now->collected)
			delta_section_between(&delta->sections[id], &pair);
		else
			section_clear(&delta->sections[id]);
	}
	delta_relate(delta, before, now);
}
