#include "base/clock.h"
#include "diskstat.h"
#include "figure/cpu.h"
#include "figure/disk.h"
#include "report/devices.h"

enum {
	OPT_BY = OPTION_IDS_TOOL,
	OPT_HIST,
	OPT_REFUSED,
};

#define GROUPINGS "device|process"

static const struct option_spec options[] = {
	HEADING("What to show"),
	OPTION('p', "partitions", "DEVICES", "show partitions too: of these disks, or of ALL",
	       .kind = OPTION_OPTIONAL),
	OPTION('z', "skip-idle", NULL, "leave out devices that did nothing"),
	OPTION('d', NULL, NULL, "show only the devices, without the line for CPUs"),
	OPTION('c', NULL, NULL, "show only the line for CPUs"),
	OPTION('y', "no-first", NULL, "leave out the first report, the average since boot"),
	OPTION(OPT_BY, "by", GROUPINGS, "with process, show who uses each disk; exact with BPF"),
	OPTION(OPT_HIST, "hist", NULL, "show the distribution of requests' lengths; needs BPF"),
	HEADING("Layout"),
	OPTION('m', NULL, NULL, "show throughput in MiB/s (text only)"),
	OPTION('k', NULL, NULL, "show throughput in KiB/s; the default"),
	OPTION('t', "timestamp", NULL, "print the time above each report"),
	OPTION('x', NULL, NULL, "accepted for iostat's users; figures are always extended"),
	OPTION('N', NULL, NULL, "accepted for iostat's users; LVM names are always shown"),
	REFUSED('s', NULL, NULL,
		"use --columns device,requests_per_s,await_ms,queue_length,util_pct"),
	REFUSED('h', NULL, NULL, "sizes are in KiB, or with -m in MiB; --help is the help"),
	REFUSED('g', NULL, "NAME", "devices are not added up"),
	REFUSED('H', NULL, NULL, "devices are not added up"),
	REFUSED('j', NULL, "TYPE", "names are the kernel's or device-mapper's"),
	REFUSED('f', NULL, "DIR", "use --sysroot"),
	REFUSED('o', NULL, "FORMAT", "use --json or --csv"),
	REFUSED(OPT_REFUSED, "human", NULL, "sizes are in KiB, or with -m in MiB"),
	REFUSED(OPT_REFUSED + 1, "dec", NULL, "figures always have two decimals"),
	{ 0 },
};

/* `grouping` is NULL for --hist. Neither report is kept since boot. */
static bool take_report(struct diskstat *self, const char *grouping, struct error *error)
{
	int choice = self->by_process;

	if (grouping && !cli_choose(grouping, "--by", GROUPINGS, &choice, error))
		return false;
	self->by_process = choice;
	self->histogram |= !grouping;
	self->items.monitor.unasked_interval_ns =
		self->by_process || self->histogram ? NS_PER_S : 0;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct diskstat *self = context;

	if (id == OPT_BY || id == OPT_HIST)
		return take_report(self, value, error);
	self->items.skip_idle |= id == 'z';
	self->devices |= id == 'd';
	self->cpu |= id == 'c';
	self->stamped |= id == 't';
	self->no_first |= id == 'y';
	self->partitions |= id == 'p';
	self->mebibytes = id == 'm' || (self->mebibytes && id != 'k');
	if (value)
		monitor_add_names(&self->items.monitor, value);
	return true;
}

static bool equals(const char *known, const char *name)
{
	return known && strcmp(known, name) == 0;
}

static bool is_meant(const void *context, const struct item *disk, const char *name)
{
	const struct diskstat *self = context;
	const char *parent = item_string(disk, DISK_PARENT);

	if (equals(name, "ALL"))
		return !parent || self->partitions;
	if (disk_is_called(disk, name))
		return true;
	scan_prefix(&name, "/dev/");
	return self->partitions && equals(parent, name);
}

static bool is_shown(const void *context, const struct item *disk, bool named)
{
	const struct diskstat *self = context;

	return named || (item_value(disk, DISK_USED) > 0 &&
			 (self->partitions || !item_string(disk, DISK_PARENT)));
}

static void put_cpu(struct buf *out, const struct delta *delta)
{
	static const int shares[] = { SHARE(SHARE_USER) | SHARE(SHARE_GUEST),
				      SHARE(SHARE_NICE) | SHARE(SHARE_GUEST_NICE),
				      SHARES_KERNEL,
				      SHARE(SHARE_IOWAIT),
				      SHARE(SHARE_STEAL),
				      SHARE(SHARE_IDLE) };
	struct cpu_time time = cpu_time_of_all(delta);

	buf_puts(out, "avg-cpu:  %user   %nice %system %iowait  %steal   %idle\n       ");
	for (size_t i = 0; i < ARRAY_LEN(shares); i++) {
		double pct = cpu_time_pct(&time, shares[i]);

		if (isnan(pct))
			buf_printf(out, "%8s", "-");
		else
			buf_printf(out, "%8.2f", pct);
	}
	buf_putc(out, '\n');
}

static void write_text(void *context, struct monitor_table *shown, const struct delta *delta)
{
	const struct diskstat *self = context;
	struct buf *out = &shown->table.output->buf;
	bool spacious = !shown->table.style.no_header;

	buf_puts(out, spacious ? "\n" : "");
	if (self->stamped || (spacious && shown->monitor->history))
		clock_put_local(out, delta->end.wall_ns, "%m/%d/%y %T\n");
	if (self->cpu)
		put_cpu(out, delta);
	if (!self->devices)
		return;
	buf_puts(out, self->cpu ? "\n" : "");
	table_heading(&shown->table);
	monitor_put_rows(shown, delta);
}

static void write_bars(void *self, struct monitor_table *shown, const struct delta *delta)
{
	(void)self;
	if (shown->average && !shown->monitor->summary && delta->intervals == 1)
		return;
	buf_printf(&shown->table.output->buf, "\n%s %s up to %s\n", shown->average ? "All" : "The",
		   clock_length_words(delta->covered_ns).text,
		   clock_moment_words(delta->end.wall_ns).text);
	monitor_put_rows(shown, delta);
}

static bool show_devices(struct diskstat *self, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;
	const struct table_style *style = &monitor->cli.style;

	if (!monitor->text && (self->cpu || self->mebibytes)) {
		fail_usage(error, "cannot use -%c in this format: it is for text only",
			   self->cpu ? 'c' : 'm');
		return fail_remedy(error, self->cpu ? "cpustat has the CPUs"
						    : "other formats are always in KiB");
	}
	if (self->no_first && monitor->since_boot)
		return fail_usage(error,
				  "cannot use -y without an interval: nothing would be left");
	if (!self->cpu && !self->devices) {
		self->devices = true;
		self->cpu = monitor->text && !style->no_header &&
			    (!style->columns || style->columns[0] == '+');
	}

	struct monitor_table *shown = items_show(&self->items, &disk_report, error);

	if (!shown)
		return false;
	shown->write = monitor->text ? write_text : NULL;
	shown->bare = monitor->no_average = true;
	monitor->boot_first = !self->no_first;
	monitor->default_order = "device";
	monitor->needs.sections |= self->cpu ? NEED(SECTION_CPU) : 0;
	if (self->mebibytes)
		disk_report_use_mebibytes(&shown->table);
	return true;
}

static bool show_requests(struct diskstat *self, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;

	if (self->cpu || self->mebibytes || self->partitions)
		return fail_usage(error, "cannot use -%c with %s",
				  self->cpu	    ? 'c'
				  : self->mebibytes ? 'm'
						    : 'p',
				  self->by_process ? "--by process" : "--hist");
	if (!self->by_process && (monitor->order.column_name || monitor->order.limit_given))
		return fail_usage(error, "cannot use --sort or --limit on a histogram's buckets");
	monitor->no_average = monitor->unasked && !monitor->summary;
	monitor->default_order = self->by_process ? "kib_per_s" : NULL;
	if (self->by_process && !items_show(&self->items, &disk_user_report, error))
		return false;
	if (!self->histogram)
		return true;

	struct monitor_table *shown = items_show(&self->items, &disk_latency_report, error);

	if (shown && monitor->text) {
		shown->write = write_bars;
		shown->bare = shown->labels_average = true;
	}
	return shown;
}

static const struct column *columns_of(const void *context)
{
	const struct diskstat *self = context;

	return (self->by_process  ? &disk_user_report
		: self->histogram ? &disk_latency_report
				  : &disk_report)
		->columns;
}

static bool prepare(void *context, struct error *error)
{
	struct diskstat *self = context;

	return (self->by_process || self->histogram ? show_requests : show_devices)(self, error);
}

static enum monitor_verdict inspect(void *self, const struct snapshot *snapshot,
				    struct error *error)
{
	sources_inspect(self, snapshot);
	return items_inspect(self, snapshot, error);
}

static const struct monitor_tool diskstat = {
	.tool = { .name = "diskstat",
		  .usage = "[options] [DEVICE...|ALL] [INTERVAL [COUNT]]",
		  .summary = "Report the requests, delays and load of block devices.",
		  .examples = "  diskstat -dyz 1                  the busy devices, each second\n"
			      "  diskstat --by process 1          who uses which disk\n"
			      "  diskstat -p sda --from -1h       one disk and its partitions\n",
		  .options = options,
		  .columns_of = columns_of },
	.take_option = take_option,
	.prepare = prepare,
	.start = sources_start,
	.inspect = inspect,
	.conclude = items_conclude,
};

int main(int argc, char **argv)
{
	static const struct item_kind disks = { .section = SECTION_DISK,
						.noun = "device",
						.is_meant = is_meant,
						.is_shown = is_shown };
	struct diskstat self = { .items.kind = &disks };

	(void)argc;
	return items_main(&self.items, &diskstat, argv);
}
