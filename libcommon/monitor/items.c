#include "monitor/items.h"

#include <stdlib.h>

static bool is_named(struct item_tool *self, const struct item *item)
{
	bool named = false;

	LIST_EACH(name, &self->monitor.names) {
		if (self->kind->is_meant(self, item, *name)) {
			idset_add(&self->found, (int)(name - self->monitor.names.items));
			named = true;
		}
	}
	return named;
}

void items_write(void *context, struct report *report, const struct delta *delta)
{
	struct item_tool *self = context;
	LIST(struct item) items = { 0 };

	ITEM_EACH(item, delta, self->kind->section) {
		bool named = is_named(self, &item);

		if ((named || !self->monitor.names.count) &&
		    (!self->skip_idle || item_is_active(&item)) &&
		    (!self->kind->is_shown || self->kind->is_shown(self, &item, named)))
			*LIST_ADD(&items) = item;
	}
	items.count = row_order_apply(&self->monitor.order, items.items, items.count,
				      sizeof(struct item));
	LIST_EACH(item, &items)
		table_row(&report->table, item);
	free(items.items);
}

bool items_conclude(void *context, struct error *error)
{
	const struct item_tool *self = context;

	LIST_EACH(name, &self->monitor.names)
		if (!idset_has(&self->found, name - self->monitor.names.items))
			return fail(error, "cannot show '%s': there is no such %s", *name,
				    self->kind->noun);
	return true;
}

/* One that is missing may yet come, so it ends the run only when nothing else is left. */
enum monitor_verdict items_inspect(void *context, const struct snapshot *snapshot,
				   struct error *error)
{
	struct item_tool *self = context;
	const struct section *section = &snapshot->sections[self->kind->section];

	if (self->inspected || self->monitor.recorded)
		return MONITOR_GO_ON;
	self->inspected = true;
	for (struct item item = { NULL, section }; item.row < section->rows; item.row++)
		is_named(self, &item);
	if (items_conclude(self, error))
		return MONITOR_GO_ON;
	if (!idset_count(&self->found))
		return MONITOR_FAILED;
	if (!self->monitor.since_boot)
		error_print(error);
	return MONITOR_GO_ON;
}

int items_main(struct item_tool *self, const struct monitor_tool *tool, char **argv)
{
	self->monitor.takes_names = self->monitor.ranks = true;
	self->monitor.essential = NEED(self->kind->section);

	int status = monitor_main(&self->monitor, tool, self, argv);

	idset_free(&self->found);
	return status;
}
