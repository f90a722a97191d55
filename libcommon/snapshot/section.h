/* A section is rows of one type: an identity, then named fields. It is stored by field, and a
 * field that nobody set takes no memory and reads as a gap. */
#pragma once

#include "base/scan.h"
#include "base/text.h"

#define SECTION_MAX_FIELDS 44
/* A delta keeps its bookkeeping in slots past the fields. */
#define SECTION_MAX_SLOTS (2 * SECTION_MAX_FIELDS + 4)
#define NO_ROW SIZE_MAX

enum field_kind {
	FIELD_KEY,     /* part of the row's identity; keys come first */
	FIELD_TICKS,   /* CPU time, which the kernel lets step back: that counts as none */
	FIELD_COUNTER, /* only rises; a fall is a gap */
	FIELD_GAUGE,   /* a level, never negative, averaged over time */
	FIELD_LABEL,   /* describes the row; the latest value stands */
};

struct field {
	const char *name;
	enum field_kind kind;
	bool text;
	bool summed; /* in a type with `parts`: its change is the sum of theirs */
};

struct section;

struct section_type {
	const char *name;
	const struct field *fields;
	int field_count, key_count;
	bool confidential; /* it tells what users do, so not everyone may read it in an archive */

	/* Rows that are born and end, as tasks do. One that is absent is idle, not unknown. */
	bool mortal;
	int birth_field;      /* its start, in clock ticks since boot */
	int weight_fields[2]; /* the counters by whose sum ended rows are kept or folded */
	/* The section whose rows make up ours; they share the first key, and the fields. */
	const struct section_type *parts;
	/* Optional: false if a row kept its identity but its counters are now another's. */
	bool (*continues)(const struct section *before, size_t before_row,
			  const struct section *now, size_t row);
};

union value {
	int64_t number;
	double real;	   /* a gauge in a delta. GAP has the bits of -0.0, which no gauge is */
	struct text *text; /* held by the section; NULL is a gap */
};

struct section {
	const struct section_type *type;
	bool collected; /* false if it was not asked for or could not be read; true if just empty */
	size_t rows, capacity;
	union value *slots[SECTION_MAX_SLOTS];
	uint8_t used[SECTION_MAX_SLOTS]; /* the slots that exist */
	int used_count;
};

void section_init(struct section *section, const struct section_type *type);
void section_free(struct section *section);
/* Drops the rows from `rows` on, keeping the memory. */
void section_truncate(struct section *section, size_t rows);
/* Drops each row for which `keep` is false. */
void section_filter(struct section *section, const bool *keep);

/* Each returns the index of the first new row. */
size_t section_add_row(struct section *section);
size_t section_copy_rows(struct section *section, const struct section *from, size_t first,
			 size_t count);

static inline size_t section_copy_row(struct section *section, const struct section *from,
				      size_t row)
{
	return section_copy_rows(section, from, row, 1);
}

/* Replaces all rows with those of `from`. */
void section_copy(struct section *section, const struct section *from);

/* The slot's values, created as gaps if need be. */
union value *section_slot(struct section *section, int slot);

static inline int64_t section_get(const struct section *section, size_t row, int field)
{
	return row < section->rows && section->slots[field] ? section->slots[field][row].number
							    : GAP;
}

static inline struct text *section_text(const struct section *section, size_t row, int field)
{
	return row < section->rows && section->slots[field] ? section->slots[field][row].text
							    : NULL;
}

static inline const char *section_string(const struct section *section, size_t row, int field)
{
	const struct text *text = section_text(section, row, field);

	return text ? text->string : NULL;
}

static inline void section_set(struct section *section, size_t row, int field, int64_t number)
{
	if (section->slots[field])
		section->slots[field][row].number = number;
	else if (number != GAP)
		section_slot(section, field)[row].number = number;
}

/* Takes its own hold on `text`. */
void section_set_text(struct section *section, size_t row, int field, struct text *text);
void section_set_string(struct section *section, size_t row, int field, const char *bytes,
			size_t length);
/* Copies one field, of either sort, from a section of the same type. */
void section_copy_field(struct section *section, size_t row, int field, const struct section *from,
			size_t from_row);

/* Compares identities. */
int section_compare(const struct section *a, size_t a_row, const struct section *b, size_t b_row);
/* Orders the rows by identity, as pairing and the searches below need, and drops repeats. It is
 * linear if all but a few rows at the end are in order. */
void section_sort(struct section *section);

/* For walking two sections in step: moves *cursor up to the row with the identity of `row` in
 * `other`, and returns it, or NO_ROW. */
size_t section_seek(const struct section *section, size_t *cursor, const struct section *other,
		    size_t row);
/* The first row whose first key, a number, is `key`; or NO_ROW. */
size_t section_find(const struct section *section, int64_t key);
