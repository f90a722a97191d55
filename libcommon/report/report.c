#include "report/report.h"

#include "figure/item.h"

void report_system_row(struct table *table, const struct report_input *input)
{
	table_row(table, &input->delta);
}

bool item_filter_passes(const struct item_filter *filter, const struct item *item)
{
	return !filter || filter->passes(filter->context, item);
}

static int by_label(const void *a, const void *b, void *field)
{
	const struct item *left = a, *right = b;
	int order = COMPARE(section_get(left->section, left->row, *(int *)field),
			    section_get(right->section, right->row, *(int *)field));

	return order ? order : COMPARE(left->row, right->row);
}

void report_item_rows(struct table *table, const struct report_input *input)
{
	const struct item_filter *filter = input->options;
	LIST(struct item) items = { 0 };

	ITEM_EACH(item, input->delta, input->report->section)
		if (item_filter_passes(filter, &item))
			*LIST_ADD(&items) = item;
	if (filter && filter->order_field && items.count)
		qsort_r(items.items, items.count, sizeof(struct item), by_label,
			&(int){ filter->order_field });
	report_put_in_order(table, input, items.items, items.count, sizeof(struct item));
	free(items.items);
}

void report_put_in_order(struct table *table, const struct report_input *input, void *rows,
			 size_t count, size_t size)
{
	count = row_order_apply(input->order, rows, count, size);
	for (size_t i = 0; i < count; i++)
		table_row(table, (char *)rows + i * size);
}
