/* A section is rows of one type: an identity, then named fields. It is stored by field, and a
 * field that nobody set takes no memory and reads as a gap. */
#pragma once

#include "base/mem.h"
#include "base/scan.h"
#include "base/text.h"

/* A section pays for the fields that its type has, and its rows for those that are set. */
#define SECTION_MAX_FIELDS 250
/* A delta keeps its bookkeeping in slots past the fields: so many, and with the field itself, so
 * many for each. */
#define SECTION_SPARE_SLOTS 7
#define SECTION_SLOTS_PER_FIELD 4
#define NO_ROW SIZE_MAX

enum field_kind {
	FIELD_KEY,	  /* part of the row's identity; keys come first */
	FIELD_TICKS,	  /* CPU time, which the kernel lets step back a little: that is none */
	FIELD_COUNTER,	  /* only rises; a fall is a gap */
	FIELD_GAUGE,	  /* a level, never negative, averaged over time */
	FIELD_LABEL,	  /* describes the row; the latest value stands */
	FIELD_MAXIMUM,	  /* the greatest value since the sample before; the greatest stands */
	FIELD_AT_MAXIMUM, /* follows a maximum and describes it: when it was, or whose */
	FIELD_HISTOGRAM,  /* a counter for each bucket; see histogram.h */
};

struct field {
	const char *name;
	enum field_kind kind;
	bool text;
	bool summed; /* in a type with `parts`: its change is the sum of theirs */
	bool weighs; /* where rows are capped, those with the greatest sum of such counters stay */
	bool followed; /* a delta keeps its growth too, and the peak of a gauge */
	bool wraps;    /* the kernel writes the counter in 32 bits */
	/* The fastest that a counter can rise; for ticks, in CPUs. 0 is far beyond any machine. */
	double most_per_s;
};

/* Whether it is one number that rises, so that a delta holds its change. */
static inline bool field_is_counter(const struct field *field)
{
	return field->kind == FIELD_TICKS || field->kind == FIELD_COUNTER;
}

/* What a delta makes of a row that the earlier snapshot did not have. */
enum new_rows {
	/* Its counters have an unknown past, as a disk's do: a row that has any is left out. */
	NEW_ROWS_WAIT,
	/* It did not exist, as with sums that a collector keeps: it counts from zero. */
	NEW_ROWS_FROM_ZERO,
	/* The same, unless the earlier one has an (others) row, in which it may have been,
	 * and its `start_field` is not 1. */
	NEW_ROWS_UNLESS_CUT,
	/* It counts from zero if its `start_field` is since the earlier snapshot, as with tasks.
	 * Otherwise it has only come into view, and its counters are gaps. */
	NEW_ROWS_BY_START,
	/* The same where `start_field` is a serial number, which is new if it is the highest yet.
	 */
	NEW_ROWS_BY_SERIAL,
};

struct section;
struct histogram;

/* Those of a snapshot are in schema.c. A collector can declare others for its own use. */
struct section_type {
	const char *name;
	const struct field *fields; /* set with SECTION_FIELDS */
	int field_count, key_count;
	bool confidential; /* it tells what users do, so not everyone may read it in an archive */
	/* No archive of ours has it: those have no form for histograms, and no need of sums. */
	bool unarchived;

	enum new_rows new_rows;
	int start_field;       /* clock ticks since boot, a serial number, or a mark */
	bool idle_when_absent; /* so its rates are over all the time, not just while it was there */
	bool capped;	       /* a merge folds the lightest of its ended rows into (others) */

	/* The section whose rows make up ours; they share the first key, and the fields. */
	const struct section_type *parts;
	/* Optional: false if a row kept its identity but its counters are now another's. */
	bool (*continues)(const struct section *before, size_t before_row,
			  const struct section *now, size_t row);
};

/* Initialises a type's fields from an array, which must not be too long. */
#define SECTION_FIELDS(array)                                                                      \
	.fields = (array),                                                                         \
	.field_count = (int)sizeof(struct {                                                        \
		_Static_assert(ARRAY_LEN(array) <= SECTION_MAX_FIELDS, "too many fields");         \
		char byte_for_each[ARRAY_LEN(array)];                                              \
	})

/* Whether it has any counter or histogram. */
bool section_type_counts(const struct section_type *type);

union value {
	int64_t number;
	double real;	   /* a gauge in a delta. GAP has the bits of -0.0, which no gauge is */
	struct text *text; /* held by the section; NULL is a gap */
	struct histogram *histogram; /* held by the section; NULL is empty */
};

/* With its type set and all else zero, it is empty. */
struct section {
	const struct section_type *type;
	bool collected; /* false if it was not asked for or could not be read; true if just empty */
	size_t rows, capacity;
	union value **slots; /* each field's values, or NULL; it exists from the first row on */
	uint16_t *used;	     /* the slots that have values */
	int used_count;
};

_Static_assert(SECTION_SLOTS_PER_FIELD *SECTION_MAX_FIELDS + SECTION_SPARE_SLOTS <= UINT16_MAX,
	       "widen `used`");

void section_init(struct section *section, const struct section_type *type);
void section_free(struct section *section);
/* Drops the rows from `rows` on, keeping the memory. */
void section_truncate(struct section *section, size_t rows);

/* Leaves it empty and not collected, keeping the memory. */
static inline void section_clear(struct section *section)
{
	if (section->rows)
		section_truncate(section, 0);
	section->collected = false;
}

/* Drops each row for which `keep` is false. */
void section_filter(struct section *section, const bool *keep);
/* The same for a condition on `row`, which is tried on all rows, in order, before any goes. */
#define SECTION_KEEP(section, row, condition)                                                      \
	do {                                                                                       \
		bool *keep_ = mem_alloc((section)->rows, sizeof(*keep_));                          \
		for (size_t row = 0; (row) < (section)->rows; (row)++)                             \
			keep_[row] = (condition);                                                  \
		section_filter(section, keep_);                                                    \
		free(keep_);                                                                       \
	} while (0)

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

/* For a slot of numbers: forgets that it ever had a value, if it has none now. */
void section_drop_if_empty(struct section *section, int slot);

/* False if no row ever had a value there. */
static inline bool section_has_slot(const struct section *section, int slot)
{
	return section->slots && section->slots[slot];
}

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

static inline struct histogram *section_histogram(const struct section *section, size_t row,
						  int field)
{
	return row < section->rows && section->slots[field] ? section->slots[field][row].histogram
							    : NULL;
}

/* For a field of any sort. */
bool section_is_gap(const struct section *section, size_t row, int field);

static inline void section_set(struct section *section, size_t row, int field, int64_t number)
{
	if (section->slots[field])
		section->slots[field][row].number = number;
	else if (number != GAP)
		section_slot(section, field)[row].number = number;
}

/* Takes its own hold on `text`. */
void section_set_text(struct section *section, size_t row, int field, struct text *text);
void section_set_substring(struct section *section, size_t row, int field, const char *bytes,
			   size_t length);
/* NULL leaves the field as it is. */
void section_set_string(struct section *section, size_t row, int field, const char *string);
/* Takes its own hold on `histogram`. */
void section_set_histogram(struct section *section, size_t row, int field,
			   struct histogram *histogram);
/* Copies one field, of any sort, from a section of the same type. */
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
/* The same in a section whose one key is text. `key` may be NULL. */
size_t section_find_string(const struct section *section, const char *key);
