#include "vstat.h"

static const struct option_spec options[] = {
	HEADING("Layout"),
	OPTION('a', "active", NULL,
	       "show active and inactive memory in place of buffers and cache"),
	OPTION('w', "wide", NULL, "use wider columns, and give guest time its own"),
	OPTION('t', "timestamp", NULL, "add the date and time to each line"),
	OPTION('n', "one-header", NULL, "do not repeat the heading on a terminal"),
	OPTION('y', "no-first", NULL, "leave out the first line, the average since boot"),
	OPTION('S', "unit", "k|K|m|M", "show memory in kB, KiB, MB or MiB (text only)"),
	HEADING("Other reports"),
	OPTION('s', "stats", NULL, "list memory levels and event counts, one to a line"),
	OPTION('f', "forks", NULL, "show the number of forks since boot"),
	OPTION('m', "slabs", NULL, "list the kernel's slab caches; needs root"),
	REFUSED('d', "disk", NULL, "diskstat reports on disks"),
	REFUSED('D', "disk-sum", NULL, "diskstat reports on disks"),
	REFUSED('p', "partition", "DEVICE", "diskstat -p reports on partitions"),
	{ 0 },
};

static bool take_unit(struct vstat *self, const char *value, struct error *error)
{
	static const char letters[] = "kKmM";
	static const double bytes[] = { 1e3, 1024, 1e6, 1024 * 1024 };
	const char *letter = strlen(value) == 1 ? strchr(letters, value[0]) : NULL;

	if (!letter)
		return fail_usage(error, "bad unit '%s': expected k, K, m or M", value);
	self->unit = (struct memory_unit){ .letter = *letter, .bytes = bytes[letter - letters] };
	return true;
}

static bool take_view(struct vstat *self, int id, struct error *error)
{
	if (self->view && self->view != id)
		return fail_usage(error, "cannot use -%c with -%c: each is a view of its own",
				  self->view, id);
	self->view = id;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct vstat *self = context;

	self->active |= id == 'a';
	self->wide |= id == 'w';
	self->stamped |= id == 't';
	self->one_heading |= id == 'n';
	self->no_first |= id == 'y';
	if (id == 'S')
		return take_unit(self, value, error);
	return !strchr("sfm", id) || take_view(self, id, error);
}

static const struct report *report_of(const struct vstat *self)
{
	switch (self->view) {
	case 's':
		return &totals_report;
	case 'f':
		return &forks_report;
	case 'm':
		return &slab_report;
	default:
		return &overview_report;
	}
}

static const struct column *columns_of(const void *self)
{
	return report_of(self)->columns;
}

static bool totals_prepare(struct vstat *self, struct error *error)
{
	struct monitor_table *shown =
		monitor_show(&self->monitor, report_of(self), NULL, &self->unit, error);

	if (shown)
		shown->bare = true;
	return shown;
}

static bool prepare(void *context, struct error *error)
{
	struct vstat *self = context;
	struct monitor *monitor = &self->monitor;

	if (!monitor->text && self->unit.letter != 'K') {
		fail_usage(error, "cannot use -S %c in this format: a column's name has its unit",
			   self->unit.letter);
		return fail_remedy(error, "in other formats, memory is always in KiB");
	}
	if ((self->view && self->stamped) || (self->view == 'm' && self->unit.letter != 'K')) {
		fail_usage(error, "cannot use -%c with -%c", self->stamped ? 't' : 'S', self->view);
		return self->stamped ? fail_remedy(error, "use --columns +time") : false;
	}
	monitor->no_banner = monitor->no_average = true;
	monitor->timeless = self->view;
	if (self->one_heading)
		monitor->terminal_rows = monitor->since_boot ? monitor->terminal_rows : 0;
	if (self->view == 'm')
		return slabs_prepare(self, error);
	return self->view ? totals_prepare(self, error) : overview_prepare(self, error);
}

static enum monitor_verdict inspect(void *context, const struct snapshot *snapshot,
				    struct error *error)
{
	(void)snapshot;
	(void)error;
	return ((struct vstat *)context)->failed ? MONITOR_GONE : MONITOR_GO_ON;
}

static bool conclude(void *context, struct error *error)
{
	const struct vstat *self = context;

	*error = self->failure;
	return !self->failed;
}

static const struct monitor_tool vstat = {
	.tool = { .name = "vstat",
		  .usage = MONITOR_USAGE,
		  .summary = "Report the run queue, memory, paging and CPU time on one line.",
		  .examples =
			  "  vstat 1                              since boot, then each second\n"
			  "  vstat -ywt -S M 5                    wide, in MiB, with the time\n"
			  "  vstat --columns +available_kib 1     with available memory\n",
		  .options = options,
		  .columns_of = columns_of },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = inspect,
	.conclude = conclude,
};

int main(int argc, char **argv)
{
	struct vstat self = { .unit = { .letter = 'K', .bytes = 1024 } };

	(void)argc;
	return monitor_main(&self.monitor, &vstat, &self, argv);
}
