/* diskstat: block devices, as iostat -x shows them. */
#include "base/clock.h"
#include "monitor/items.h"
#include "view/cpu.h"

struct diskstat {
	struct item_tool items;
	bool devices, cpu, partitions, stamped, no_first, mebibytes;
};

enum {
	OPT_REFUSED = OPTION_IDS_TOOL,
};

static const struct option_spec options[] = {
	{ 'p', "partitions", "DEVICES", "add partitions: of these disks, or of ALL",
	  OPTION_OPTIONAL },
	{ 'z', "skip-idle", NULL, "leave out devices that did nothing" },
	{ 'd', NULL, NULL, "only the devices" },
	{ 'c', NULL, NULL, "only the CPUs' line" },
	{ 'm', NULL, NULL, "text shows MiB/s" },
	{ 't', "timestamp", NULL, "add the time" },
	{ 'y', "no-first", NULL, "leave out the first report, which is since boot" },
	{ 'x', NULL, NULL, "extended figures; always so" },
	{ 'k', NULL, NULL, "KiB/s; the default" },
	{ 'N', NULL, NULL, "device-mapper's names; always so" },
	{ 's', .help = "use --columns device,requests_per_s,await_ms,queue_length,util_pct",
	  OPTION_REFUSED },
	{ 'h', .help = "sizes are in KiB, or with -m in MiB; --help is the help", OPTION_REFUSED },
	{ 'g', .value = "NAME", .help = "devices are not added up", OPTION_REFUSED },
	{ 'H', .help = "devices are not added up", OPTION_REFUSED },
	{ 'j', .value = "TYPE", .help = "names are the kernel's or device-mapper's",
	  OPTION_REFUSED },
	{ 'f', .value = "DIR", .help = "use --sysroot", OPTION_REFUSED },
	{ 'o', .value = "FORMAT", .help = "use --json or --csv", OPTION_REFUSED },
	{ OPT_REFUSED, "human", .help = "sizes are in KiB, or with -m in MiB", OPTION_REFUSED },
	{ OPT_REFUSED + 1, "dec", .help = "figures always have two decimals", OPTION_REFUSED },
	{ 0 },
};

/* Each kind of request has these fields after its count. */
enum {
	MERGES = 1,
	SECTORS,
	MS,
};

/* As in iostat, the mean of no requests is 0. */
static double each(double sum, double count)
{
	return count == 0 && sum >= 0 ? 0 : sum / count;
}

/* Old kernels do not count discards. */
static double of_all_kinds(const struct item *disk, int offset)
{
	double discards = item_rate(disk, DISK_DISCARDS + offset);

	return item_rate(disk, DISK_READS + offset) + item_rate(disk, DISK_WRITES + offset) +
	       (isnan(discards) ? 0 : discards);
}

static struct cell get_kib_rate(const void *disk, int kind)
{
	return cell_number(item_rate(disk, kind + SECTORS) / 2);
}

static struct cell get_mib_rate(const void *disk, int kind)
{
	return cell_number(item_rate(disk, kind + SECTORS) / 2048);
}

static struct cell get_merged_pct(const void *disk, int kind)
{
	double merges = item_rate(disk, kind + MERGES);

	return cell_number(each(merges, merges + item_rate(disk, kind)) * 100);
}

static struct cell get_await(const void *disk, int kind)
{
	return cell_number(each(item_rate(disk, kind == DISK_FLUSHES ? DISK_FLUSH_MS : kind + MS),
				item_rate(disk, kind)));
}

static struct cell get_size(const void *disk, int kind)
{
	return cell_number(each(item_rate(disk, kind + SECTORS) / 2, item_rate(disk, kind)));
}

enum figure {
	NAME,
	REQUESTS,
	SIZE,
	AWAIT,
	QUEUE,
	BUSY,
};

static struct cell get_figure(const void *disk, int figure)
{
	switch ((enum figure)figure) {
	case NAME:
		return cell_text(disk_name(disk));
	case REQUESTS:
		return cell_number(of_all_kinds(disk, 0));
	case SIZE:
		return cell_number(each(of_all_kinds(disk, SECTORS) / 2, of_all_kinds(disk, 0)));
	case AWAIT:
		return cell_number(each(of_all_kinds(disk, MS), of_all_kinds(disk, 0)));
	case QUEUE:
		return cell_number(disk_queue_length(disk));
	case BUSY:
		break;
	}
	return cell_number(disk_busy_pct(disk));
}

#define KIND(word, letter, kind)                                                                   \
	{ word "s_per_s",	   letter "/s",	  7,   COLUMN_REAL, "1/s",                         \
	  word "s that completed", item_get_rate, kind },                                          \
		{ word "_kib_per_s", letter "kB/s", 9,	 COLUMN_REAL, "KiB/s",                     \
		  "what they moved", get_kib_rate,  kind },                                        \
		{ word "_merges_per_s", letter "rqm/s", 8,                                         \
		  COLUMN_REAL,		"1/s",		word "s that were merged into others",     \
		  item_get_rate,	(kind) + MERGES },                                         \
		{ word "_merged_pct",                                                              \
		  "%" letter "rqm",                                                                \
		  6,                                                                               \
		  COLUMN_REAL,                                                                     \
		  "%",                                                                             \
		  "their share of all that were asked for",                                        \
		  get_merged_pct,                                                                  \
		  kind },                                                                          \
		{ word "_await_ms",                                                                \
		  letter "_await",                                                                 \
		  7,                                                                               \
		  COLUMN_REAL,                                                                     \
		  "ms",                                                                            \
		  "the mean time of a " word ", queueing included",                                \
		  get_await,                                                                       \
		  kind },                                                                          \
	{                                                                                          \
		word "_size_kib", letter "areq-sz", 8, COLUMN_REAL, "KiB",                         \
			"the mean size of a " word, get_size, kind                                 \
	}

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	{ "device", "Device", 13, COLUMN_TEXT, "", "its name; device-mapper's if it has one",
	  get_figure, NAME, .flags = COLUMN_LEFT | COLUMN_IDENTITY },
	KIND("read", "r", DISK_READS),
	KIND("write", "w", DISK_WRITES),
	KIND("discard", "d", DISK_DISCARDS),
	{ "flushes_per_s", "f/s", 7, COLUMN_REAL, "1/s", "flushes of its cache", item_get_rate,
	  DISK_FLUSHES },
	{ "flush_await_ms", "f_await", 7, COLUMN_REAL, "ms", "the mean time of a flush", get_await,
	  DISK_FLUSHES },
	{ "queue_length", "aqu-sz", 7, COLUMN_REAL, "requests", "queued or in service, on average",
	  get_figure, QUEUE },
	{ "util_pct", "%util", 6, COLUMN_REAL, "%",
	  "time with any request; a device that serves many at once may have more to give",
	  get_figure, BUSY },
	{ "requests_per_s", "tps", 8, COLUMN_REAL, "1/s", "reads, writes and discards", get_figure,
	  REQUESTS },
	{ "size_kib", "areq-sz", 8, COLUMN_REAL, "KiB", "their mean size", get_figure, SIZE },
	{ "await_ms", "await", 7, COLUMN_REAL, "ms", "their mean time", get_figure, AWAIT },
	{ "in_flight", "inflight", 8, COLUMN_LEVEL, "requests", "in service when sampled",
	  item_get_value, DISK_IN_FLIGHT },
	{ "kernel_name", "kname", 8, COLUMN_TEXT, "", "the kernel's name, such as dm-0",
	  item_get_string, DISK_NAME, .flags = COLUMN_IDENTITY },
	{ 0 },
};

#define NAMES_OF(word)                                                                             \
	word "s_per_s," word "_kib_per_s," word "_merges_per_s," word "_merged_pct," word          \
	     "_await_ms," word "_size_kib,"
#define DEFAULTS                                                                                   \
	"device," NAMES_OF("read") NAMES_OF("write")                                               \
		NAMES_OF("discard") "flushes_per_s,flush_await_ms,queue_length,util_pct"

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct diskstat *self = context;

	(void)error;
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
	if (!scan_prefix(&name, "/dev/mapper/"))
		scan_prefix(&name, "/dev/");
	return equals(item_string(disk, DISK_NAME), name) ||
	       equals(item_string(disk, DISK_ALIAS), name) ||
	       (self->partitions && equals(parent, name));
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

static void write_text(void *context, struct report *report, const struct delta *delta)
{
	const struct diskstat *self = context;
	struct buf *out = &report->table.output->buf;
	bool spacious = !report->table.style.no_header;

	buf_puts(out, spacious ? "\n" : "");
	if (self->stamped || (spacious && report->monitor->history))
		clock_put_local(out, delta->end.wall_ns, "%m/%d/%y %T\n");
	if (self->cpu)
		put_cpu(out, delta);
	if (!self->devices)
		return;
	buf_puts(out, self->cpu ? "\n" : "");
	table_heading(&report->table);
	items_write(context, report, delta);
}

static void show_mebibytes(struct table *table)
{
	LIST_EACH(column, &table->columns) {
		if (column->get != get_kib_rate)
			continue;
		column->get = get_mib_rate;
		column->heading = column->arg == DISK_READS    ? "rMB/s"
				  : column->arg == DISK_WRITES ? "wMB/s"
							       : "dMB/s";
	}
}

static bool prepare(void *context, struct error *error)
{
	struct diskstat *self = context;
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

	struct report *report = monitor->text
					? monitor_add_report(monitor, DEFAULTS, write_text, error)
					: monitor_add_report(monitor, "time,interval_s," DEFAULTS,
							     items_write, error);
	if (!report)
		return false;
	report->bare = monitor->no_average = true;
	monitor->boot_first = !self->no_first;
	monitor->default_order = "device";
	monitor->needs.sections |= self->cpu ? NEED(SECTION_CPU) : 0;
	if (self->mebibytes)
		show_mebibytes(&report->table);
	return true;
}

static const struct monitor_tool diskstat = {
	.tool = { .name = "diskstat",
		  .usage = "[options] [DEVICE...|ALL] [INTERVAL [COUNT]]",
		  .summary = "Report the requests, delays and load of block devices.",
		  .examples = "  diskstat -dyz 1                  the busy devices, each second\n"
			      "  diskstat -p sda --from -1h       one disk and its partitions\n",
		  .options = options,
		  .columns = columns },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = items_inspect,
	.conclude = items_conclude,
};

int main(int argc, char **argv)
{
	static const struct item_kind disks = { SECTION_DISK, "device", is_meant, is_shown };
	struct diskstat self = { .items.kind = &disks };

	(void)argc;
	return items_main(&self.items, &diskstat, argv);
}
