#include "snapshot/aggregation.h"

#include "snapshot/fold.h"

/* The number of the row that has these keys, or else the next number. */
static size_t index_row(struct aggregation *sums, const struct section *section, size_t row)
{
	sums->key.length = 0;
	for (int key = 0; key < section->type->key_count; key++) {
		if (section->type->fields[key].text) {
			const char *string = section_string(section, row, key);

			buf_putc(&sums->key, string ? '+' : '-');
			if (string)
				buf_add(&sums->key, string, strlen(string) + 1);
		} else {
			int64_t number = section_get(section, row, key);

			buf_add(&sums->key, &number, sizeof(number));
		}
	}
	return intern_add(&sums->index, buf_string(&sums->key), sums->key.length);
}

static void make_room(struct aggregation *sums)
{
	size_t own_rows = sums->rows.rows - (sums->folded > 0);

	if (!sums->limit || own_rows / 2 < sums->limit)
		return;
	sums->folded += section_cap(&sums->rows, sums->limit);
	intern_free(&sums->index);
	for (size_t row = 0; row < sums->rows.rows; row++)
		index_row(sums, &sums->rows, row);
}

size_t aggregation_add(struct aggregation *sums, const struct section *from, size_t from_row)
{
	make_room(sums);

	size_t row = index_row(sums, from, from_row);

	if (row == sums->rows.rows)
		return section_copy_row(&sums->rows, from, from_row);
	section_fold_row(&sums->rows, row, from, from_row);
	for (int field = 0; field < from->type->field_count; field++)
		if (from->type->fields[field].kind == FIELD_LABEL &&
		    !section_is_gap(from, from_row, field))
			section_copy_field(&sums->rows, row, field, from, from_row);
	return row;
}

void aggregation_clear(struct aggregation *sums)
{
	section_free(&sums->rows);
	intern_free(&sums->index);
	buf_free(&sums->key);
	*sums = (struct aggregation){ .rows.type = sums->rows.type, .limit = sums->limit };
}
