/* cgstat: what each cgroup uses, against its limits. */
#include <stdlib.h>

#include "base/parse.h"
#include "monitor/items.h"
#include "proc/cgroup.h"
#include "proc/short_names.h"
#include "report/devices.h"

struct cgstat {
	struct item_tool items;
	int64_t depth;
};

enum {
	OPT_DEPTH = OPTION_IDS_TOOL,
};

#define USE_SORT "use --sort with cpu_pct, memory_kib, tasks, read_kib_per_s or write_kib_per_s"

static const struct option_spec options[] = {
	HEADING("Which cgroups"),
	OPTION('z', "skip-idle", NULL, "leave out cgroups that did nothing"),
	OPTION(OPT_DEPTH, "depth", "N", "show cgroups at most N levels below the root"),
	REFUSED('c', NULL, NULL, USE_SORT),
	REFUSED('m', NULL, NULL, USE_SORT),
	REFUSED('t', NULL, NULL, USE_SORT),
	REFUSED('i', NULL, NULL, USE_SORT),
	REFUSED('p', NULL, NULL, "they are in the order of their paths by default"),
	REFUSED('b', NULL, NULL, "it never redraws the screen"),
	REFUSED('d', NULL, "DELAY", "give INTERVAL and COUNT"),
	REFUSED('n', NULL, "COUNT", "give INTERVAL and COUNT"),
	{ 0 },
};

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct cgstat *self = context;

	self->items.skip_idle |= id == 'z';
	return id != OPT_DEPTH ||
	       parse_integer(value, "--depth", 0, INT32_MAX, &self->depth, error);
}

static bool is_meant(const void *self, const struct item *cgroup, const char *name)
{
	(void)self;
	return short_names_include(&cgroup->delta->sections[SECTION_CGROUP_NAME],
				   item_string(cgroup, CGROUP_NAME), name);
}

static bool is_shown(const void *context, const struct item *cgroup, bool named)
{
	const struct cgstat *self = context;
	int64_t depth = 0;

	(void)named;
	for (const char *p = item_string(cgroup, CGROUP_NAME); p && *p; p++)
		depth += p[0] == '/' && p[1];
	return depth <= self->depth;
}

static bool prepare(void *context, struct error *error)
{
	struct cgstat *self = context;
	struct monitor *monitor = &self->items.monitor;

	LIST_EACH(name, &monitor->names) {
		char *typed = *name;

		*name = cgroup_name(typed);
		free(typed);
	}
	monitor->default_order = "cgroup";
	/* A cgroup may be in just one of the first version's hierarchies. */
	if (monitor->names.count || self->items.skip_idle)
		monitor->needs.details |= DETAIL_CGROUP_ALL;
	if (monitor->names.count)
		monitor->needs.sections |= NEED(SECTION_CGROUP_NAME);
	monitor_offer_cgroup_names(monitor);
	return items_show(&self->items, &cgroup_report, error);
}

static const struct monitor_tool cgstat = {
	.tool = { .name = "cgstat",
		  .usage = "[options] [CGROUP...] [INTERVAL [COUNT]]",
		  .summary = "Report what each cgroup uses, against its limits.",
		  .examples = "  cgstat --sort cpu_pct --limit 10 1     the busiest, each second\n"
			      "  cgstat system.slice --from -1h --summary\n",
		  .options = options },
	.report = &cgroup_report,
	.take_option = take_option,
	.prepare = prepare,
	.inspect = items_inspect,
	.conclude = items_conclude,
};

int main(int argc, char **argv)
{
	static const struct item_kind cgroups = { .section = SECTION_CGROUP,
						  .noun = "cgroup",
						  .is_meant = is_meant,
						  .is_shown = is_shown };
	struct cgstat self = { .items.kind = &cgroups, .depth = INT32_MAX };

	(void)argc;
	return items_main(&self.items, &cgstat, argv);
}
