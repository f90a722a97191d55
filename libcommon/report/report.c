#include "report/report.h"

#include "figure/item.h"

void report_system_row(struct table *table, const struct report_input *input)
{
	table_row(table, &input->delta);
}

void report_item_rows(struct table *table, const struct report_input *input)
{
	const struct item_filter *filter = input->options;
	LIST(struct item) items = { 0 };

	ITEM_EACH(item, input->delta, input->report->section)
		if (!filter || filter->passes(filter->context, &item))
			*LIST_ADD(&items) = item;
	items.count = row_order_apply(input->order, items.items, items.count, sizeof(struct item));
	LIST_EACH(item, &items)
		table_row(table, item);
	free(items.items);
}
