/* The least, the greatest and the last value of each cell. */
#include "usar.h"

struct extreme *extremes_of(struct extremes *extremes, const char *row_key, const char *column)
{
	extremes->key.length = 0;
	buf_puts(&extremes->key, row_key);
	buf_puts(&extremes->key, column);

	size_t number = intern_add(&extremes->keys, extremes->key.data, extremes->key.length);

	if (number >= extremes->cells.count)
		*LIST_ADD(&extremes->cells) =
			(struct extreme){ .least = NAN, .most = NAN, .last = NAN };
	return &extremes->cells.items[number];
}

void extremes_clear(struct extremes *extremes)
{
	intern_free(&extremes->keys);
	free(extremes->cells.items);
	buf_free(&extremes->key);
	*extremes = (struct extremes){ 0 };
}
