#include "table/sort.h"

#include <stdlib.h>
#include <string.h>

#include "table/format.h"

struct keyed {
	double number;
	char *text;
	size_t index;
};

/* max for max_ms, where only one column fits. */
static const struct column *find_without_unit(const struct column *catalogue, const char *name,
					      unsigned variant)
{
	const struct column *found = NULL;
	size_t length = strlen(name);

	for (const struct column *column = catalogue; column->name; column++) {
		if (strncmp(column->name, name, length) != 0 || column->name[length] != '_' ||
		    !column->unit[0] || column->flags & COLUMN_VARIANT & ~variant)
			continue;
		if (found)
			return NULL;
		found = column;
	}
	return found;
}

bool row_order_settle(struct row_order *order, const struct column *catalogue, const char *fallback,
		      struct error *error)
{
	const char *name = order->column_name ? order->column_name : fallback;

	if (!name)
		return true;
	order->column = column_find(catalogue, name, strlen(name));
	if (!order->column)
		order->column = find_without_unit(catalogue, name, 0);
	if (!order->column)
		order->column = find_without_unit(catalogue, name, COLUMN_VARIANT);
	if (!order->column)
		return column_refuse(catalogue, name, strlen(name), error);
	return order->column->get ||
	       fail_usage(error, "bad --sort '%s': it is the same in every row", name);
}

static int by_key(const void *a, const void *b)
{
	const struct keyed *left = a, *right = b;
	int order =
		COMPARE(!left->text && isnan(left->number), !right->text && isnan(right->number));

	if (!order)
		order = left->text && right->text ? strverscmp(left->text, right->text)
						  : COMPARE(left->number, right->number);
	return order ? order : COMPARE(left->index, right->index);
}

static void sort_rows(const struct column *column, char *rows, size_t count, size_t size)
{
	struct keyed *keys = mem_alloc(count, sizeof(*keys));
	char *copy = memcpy(mem_alloc(count, size), rows, count * size);

	for (size_t i = 0; i < count; i++) {
		struct cell cell = column->get(rows + i * size, column->arg);

		keys[i] = (struct keyed){ .number = column->flags & COLUMN_IDENTITY ? cell.number
										    : -cell.number,
					  .text = cell.text ? mem_string(cell.text) : NULL,
					  .index = i };
	}
	qsort(keys, count, sizeof(*keys), by_key);
	for (size_t i = 0; i < count; i++) {
		memcpy(rows + i * size, copy + keys[i].index * size, size);
		free(keys[i].text);
	}
	free(copy);
	free(keys);
}

size_t row_order_apply(const struct row_order *order, void *rows, size_t count, size_t size)
{
	if (order->column && count > 1)
		sort_rows(order->column, rows, count, size);
	return order->limit && (uint64_t)order->limit < count ? (size_t)order->limit : count;
}
