#include "monitor/items.h"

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

static bool is_wanted(void *context, const struct item *item)
{
	struct item_tool *self = context;
	bool named = is_named(self, item);

	return (named || !self->monitor.names.count) &&
	       (!self->skip_idle || item_is_active(item)) &&
	       (!self->kind->is_shown || self->kind->is_shown(self, item, named));
}

struct monitor_table *items_show(struct item_tool *self, const struct report *report,
				 struct error *error)
{
	self->filter = (struct item_filter){ .passes = is_wanted, .context = self };
	return monitor_show(&self->monitor, report, NULL, &self->filter, error);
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
	struct delta first;

	if (self->inspected || self->monitor.recorded)
		return MONITOR_GO_ON;
	self->inspected = true;
	delta_init(&first);
	if (self->monitor.names.count)
		delta_between(&first, NULL, snapshot);
	ITEM_EACH(item, &first, self->kind->section)
		is_named(self, &item);
	delta_free(&first);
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

	int status = monitor_main(&self->monitor, tool, self, argv);

	idset_free(&self->found);
	return status;
}
