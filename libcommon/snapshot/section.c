#include "snapshot/section.h"

#include <string.h>

#include "snapshot/histogram.h"

static bool holds_text(const struct section *section, int slot)
{
	return slot < section->type->field_count && section->type->fields[slot].text;
}

static bool holds_histograms(const struct section *section, int slot)
{
	return slot < section->type->field_count &&
	       section->type->fields[slot].kind == FIELD_HISTOGRAM;
}

static union value gap_of(const struct section *section, int slot)
{
	bool pointer = holds_text(section, slot) || holds_histograms(section, slot);

	return (union value){ .number = pointer ? 0 : GAP };
}

/* These two take and drop the holds of a slot's rows, from `first` up to `end`. */
static void hold_values(struct section *section, int slot, size_t first, size_t end)
{
	if (holds_text(section, slot))
		for (size_t row = first; row < end; row++)
			text_hold(section->slots[slot][row].text);
	else if (holds_histograms(section, slot))
		for (size_t row = first; row < end; row++)
			histogram_hold(section->slots[slot][row].histogram);
}

static void release_values(struct section *section, int slot, size_t first, size_t end)
{
	if (holds_text(section, slot))
		for (size_t row = first; row < end; row++)
			text_release(section->slots[slot][row].text);
	else if (holds_histograms(section, slot))
		for (size_t row = first; row < end; row++)
			histogram_release(section->slots[slot][row].histogram);
}

bool section_type_counts(const struct section_type *type)
{
	for (int i = 0; i < type->field_count; i++)
		if (field_is_counter(&type->fields[i]) || type->fields[i].kind == FIELD_HISTOGRAM)
			return true;
	return false;
}

void section_init(struct section *section, const struct section_type *type)
{
	*section = (struct section){ .type = type };
}

void section_truncate(struct section *section, size_t rows)
{
	for (int i = 0; rows < section->rows && i < section->used_count; i++)
		release_values(section, section->used[i], rows, section->rows);
	section->rows = rows;
}

void section_free(struct section *section)
{
	section_truncate(section, 0);
	for (int i = 0; i < section->used_count; i++)
		free(section->slots[section->used[i]]);
	free(section->slots);
	free(section->used);
	section_init(section, section->type);
}

static void create_slot_table(struct section *section)
{
	size_t count =
		SECTION_SLOTS_PER_FIELD * (size_t)section->type->field_count + SECTION_SPARE_SLOTS;

	section->slots = mem_alloc(count, sizeof(union value *));
	section->used = mem_alloc(count, sizeof(*section->used));
}

union value *section_slot(struct section *section, int slot)
{
	if (!section->slots)
		create_slot_table(section);
	if (!section->slots[slot]) {
		union value *values = mem_resize(NULL, section->capacity, sizeof(*values));

		for (size_t row = 0; row < section->rows; row++)
			values[row] = gap_of(section, slot);
		section->slots[slot] = values;
		section->used[section->used_count++] = (uint16_t)slot;
	}
	return section->slots[slot];
}

void section_drop_if_empty(struct section *section, int slot)
{
	for (size_t row = 0; row < section->rows; row++)
		if (section_get(section, row, slot) != GAP)
			return;
	for (int i = 0; i < section->used_count; i++) {
		if (section->used[i] != slot)
			continue;
		section->used[i] = section->used[--section->used_count];
		free(section->slots[slot]);
		section->slots[slot] = NULL;
	}
}

static void reserve(struct section *section, size_t rows)
{
	if (rows <= section->capacity)
		return;
	if (!section->slots)
		create_slot_table(section);
	section->capacity = rows + rows / 2;
	for (int i = 0; i < section->used_count; i++) {
		union value **values = &section->slots[section->used[i]];

		*values = mem_resize(*values, section->capacity, sizeof(**values));
	}
}

size_t section_add_row(struct section *section)
{
	reserve(section, section->rows + 1);
	for (int i = 0; i < section->used_count; i++)
		section->slots[section->used[i]][section->rows] = gap_of(section, section->used[i]);
	return section->rows++;
}

size_t section_copy_rows(struct section *section, const struct section *from, size_t first,
			 size_t count)
{
	size_t added = section->rows;

	if (!count)
		return added;
	reserve(section, added + count);
	for (int i = 0; i < from->used_count; i++)
		if (!section->slots[from->used[i]])
			section_slot(section, from->used[i]);
	for (int i = 0; i < section->used_count; i++) {
		int slot = section->used[i];
		union value *values = section->slots[slot] + added;
		const union value *source = from->slots[slot];

		if (source) {
			memcpy(values, source + first, count * sizeof(*values));
			hold_values(section, slot, added, added + count);
		} else {
			for (size_t n = 0; n < count; n++)
				values[n] = gap_of(section, slot);
		}
	}
	section->rows += count;
	return added;
}

static void copy_texts(struct section *section, int slot, const union value *source)
{
	const union value *values = section->slots[slot];

	for (size_t row = 0, rows = section->rows; row < rows; row++) {
		struct text *text = source ? source[row].text : NULL;

		if (text != values[row].text)
			section_set_text(section, row, slot, text);
	}
}

/* From one sample to the next, a section mostly keeps its shape, and its texts their holders. */
static bool copy_in_place(struct section *section, const struct section *from)
{
	const struct field *fields = section->type->fields;
	int field_count = section->type->field_count, used_count = section->used_count, shared = 0;
	size_t rows = from->rows;

	if (!rows || section->rows != rows)
		return false;
	for (int i = 0; i < used_count; i++) {
		int slot = section->used[i];
		union value *values = section->slots[slot];
		const union value *source = from->slots[slot];

		shared += source != NULL;
		if (slot < field_count && fields[slot].kind == FIELD_HISTOGRAM)
			return false;
		if (slot < field_count && fields[slot].text)
			copy_texts(section, slot, source);
		else if (source && rows == 1)
			*values = *source;
		else if (source)
			memcpy(values, source, rows * sizeof(*values));
		else
			for (size_t row = 0; row < rows; row++)
				values[row].number = GAP;
	}
	return shared == from->used_count;
}

void section_copy(struct section *section, const struct section *from)
{
	if (!copy_in_place(section, from)) {
		section_truncate(section, 0);
		section_copy_rows(section, from, 0, from->rows);
	}
	section->collected = from->collected;
}

void section_filter(struct section *section, const bool *keep)
{
	size_t count = 0;

	for (size_t row = 0; row < section->rows; row++) {
		if (!keep[row])
			continue;
		for (int i = 0; count < row && i < section->used_count; i++) {
			union value *values = section->slots[section->used[i]];

			SWAP(values[count], values[row]);
		}
		count++;
	}
	section_truncate(section, count);
}

void section_set_text(struct section *section, size_t row, int field, struct text *text)
{
	struct text *old = section_text(section, row, field);

	if (text == old)
		return;
	section_slot(section, field)[row].text = text_hold(text);
	text_release(old);
}

void section_set_substring(struct section *section, size_t row, int field, const char *bytes,
			   size_t length)
{
	struct text *old = section_text(section, row, field);

	if (old && strncmp(old->string, bytes, length) == 0 && strlen(old->string) == length)
		return;
	section_slot(section, field)[row].text = text_new(bytes, length);
	text_release(old);
}

void section_set_string(struct section *section, size_t row, int field, const char *string)
{
	if (string)
		section_set_substring(section, row, field, string, strlen(string));
}

void section_set_histogram(struct section *section, size_t row, int field,
			   struct histogram *histogram)
{
	struct histogram *old = section_histogram(section, row, field);

	if (histogram == old)
		return;
	section_slot(section, field)[row].histogram = histogram_hold(histogram);
	histogram_release(old);
}

bool section_is_gap(const struct section *section, size_t row, int field)
{
	return row >= section->rows || !section->slots[field] ||
	       section->slots[field][row].number == gap_of(section, field).number;
}

void section_copy_field(struct section *section, size_t row, int field, const struct section *from,
			size_t from_row)
{
	if (holds_text(section, field))
		section_set_text(section, row, field, section_text(from, from_row, field));
	else if (holds_histograms(section, field))
		section_set_histogram(section, row, field,
				      section_histogram(from, from_row, field));
	else
		section_set(section, row, field, section_get(from, from_row, field));
}

int section_compare(const struct section *a, size_t a_row, const struct section *b, size_t b_row)
{
	int order = 0;

	for (int key = 0; !order && key < a->type->key_count; key++) {
		if (a->type->fields[key].text) {
			order = text_compare(section_text(a, a_row, key),
					     section_text(b, b_row, key));
		} else {
			int64_t left = section_get(a, a_row, key),
				right = section_get(b, b_row, key);

			order = COMPARE(left, right);
		}
	}
	return order;
}

static int compare_rows(const void *a, const void *b, void *section)
{
	size_t left = *(const size_t *)a, right = *(const size_t *)b;
	int order = section_compare(section, left, section, right);

	return order ? order : COMPARE(left, right);
}

/* The rows' indexes in order, given that the first `sorted` already are. */
static size_t *sorted_order(struct section *section, size_t sorted)
{
	size_t *order = mem_alloc(section->rows, sizeof(*order));

	for (size_t row = sorted; row < section->rows; row++)
		order[row] = row;
	qsort_r(order + sorted, section->rows - sorted, sizeof(*order), compare_rows, section);
	for (size_t head = 0, tail = sorted, out = 0; head < sorted; out++) {
		if (tail < section->rows &&
		    section_compare(section, order[tail], section, head) < 0)
			order[out] = order[tail++];
		else
			order[out] = head++;
	}
	return order;
}

static void drop_repeats(struct section *section)
{
	SECTION_KEEP(section, row,
		     row == 0 || section_compare(section, row - 1, section, row) != 0);
}

void section_sort(struct section *section)
{
	size_t sorted = 1;

	while (sorted < section->rows && section_compare(section, sorted - 1, section, sorted) < 0)
		sorted++;
	if (sorted >= section->rows)
		return;

	size_t *order = sorted_order(section, sorted);
	union value *spare = mem_resize(NULL, section->capacity, sizeof(*spare));

	for (int i = 0; i < section->used_count; i++) {
		union value **values = &section->slots[section->used[i]];

		for (size_t row = 0; row < section->rows; row++)
			spare[row] = (*values)[order[row]];
		SWAP(spare, *values);
	}
	free(spare);
	free(order);
	drop_repeats(section);
}

size_t section_seek(const struct section *section, size_t *cursor, const struct section *other,
		    size_t row)
{
	for (; *cursor < section->rows; ++*cursor) {
		int order = section_compare(section, *cursor, other, row);

		if (order > 0)
			break;
		if (order == 0)
			return (*cursor)++;
	}
	return NO_ROW;
}

size_t section_find(const struct section *section, int64_t key)
{
	size_t low = 0, high = section->rows;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (section_get(section, middle, 0) < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low < section->rows && section_get(section, low, 0) == key ? low : NO_ROW;
}

size_t section_find_string(const struct section *section, const char *key)
{
	for (size_t low = 0, high = section->rows; key && low < high;) {
		size_t middle = low + (high - low) / 2;
		const char *own = section_string(section, middle, 0);
		int order = own ? strcmp(own, key) : -1;

		if (order == 0)
			return middle;
		if (order < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return NO_ROW;
}
