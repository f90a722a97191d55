/* Rows put in the order of a column, and cut to a number. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "table/column.h"

/* All zero leaves rows as they are. */
struct row_order {
	const char *column_name; /* as typed; its unit may be left out */
	bool limit_given;
	int64_t limit; /* 0 for none */
	const struct column *column;
};

/* Finds the column. `fallback` names the one to use if none was typed, or is NULL. */
bool row_order_settle(struct row_order *order, const struct column *catalogue, const char *fallback,
		      struct error *error);
/* Figures go from high to low, text and ids from low to high, and gaps last; ties keep their order.
 * `size` is that of one row. Returns how many are within the limit. */
size_t row_order_apply(const struct row_order *order, void *rows, size_t count, size_t size);
