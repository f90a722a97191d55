/* The default view, as the options lay it out. */
#include "base/clock.h"
#include "vstat.h"

static void widen(struct table *table)
{
	static const struct {
		const char *group;
		int width;
	} widths[] = { { "procs", 4 }, { "memory", 12 }, { "cpu", 3 } };

	LIST_EACH(column, &table->columns)
		for (size_t i = 0; column->group && i < ARRAY_LEN(widths); i++)
			if (strcmp(column->group, widths[i].group) == 0)
				column->width = widths[i].width;
}

/* In history, the zone's name may change along the way. */
static void date_the_time(struct column *column, bool history)
{
	struct tm now;

	column->flags = COLUMN_DATED;
	column->width = 19;
	column->group = "timestamp";
	column->heading =
		!history && localtime_r(&(time_t){ time(NULL) }, &now) ? now.tm_zone : "local time";
}

static char *default_columns(const struct vstat *self)
{
	bool text = self->monitor.text;
	const char *cache = "buffers_kib,cache_kib", *activity = "inactive_kib,active_kib";

	return mem_format(
		"%srunning,blocked,swap_used_kib,free_kib,%s,swap_in_kib_per_s,"
		"swap_out_kib_per_s,read_kib_per_s,write_kib_per_s,intr_per_s,cswch_per_s,"
		"%s,sys_pct,idle_pct,iowait_pct,steal_pct%s%s%s%s",
		text ? "" : "time,interval_s,", text && self->active ? activity : cache,
		text && self->wide ? "host_usr_pct" : "usr_pct", self->wide ? ",guest_pct" : "",
		self->active ? "," : "", self->active ? activity : "",
		self->stamped || self->monitor.history ? ",time" : "");
}

bool overview_prepare(struct vstat *self, struct error *error)
{
	struct monitor *monitor = &self->monitor;

	if (self->no_first && monitor->since_boot)
		return fail_usage(error,
				  "cannot use -y without an interval: nothing would be left");

	char *columns = default_columns(self);
	struct monitor_table *shown =
		monitor_show(monitor, &overview_report, columns, &self->unit, error);

	free(columns);
	if (!shown)
		return false;
	monitor->boot_first = !self->no_first;
	if (self->wide)
		widen(&shown->table);
	if (table_column(&shown->table, "time"))
		date_the_time(table_column(&shown->table, "time"), monitor->history);
	return true;
}
