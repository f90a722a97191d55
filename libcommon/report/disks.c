/* Block devices, as iostat -x shows them. */
#include "figure/disk.h"
#include "report/devices.h"

/* As in iostat, the mean of no requests is 0. */
static double each(double sum, double count)
{
	return count == 0 && sum >= 0 ? 0 : sum / count;
}

static struct cell get_kib_rate(const void *disk, int kind)
{
	return cell_number(item_rate(disk, kind + DISK_REQUEST_SECTORS) / 2);
}

static struct cell get_mib_rate(const void *disk, int kind)
{
	return cell_number(item_rate(disk, kind + DISK_REQUEST_SECTORS) / 2048);
}

static struct cell get_merged_pct(const void *disk, int kind)
{
	double merges = item_rate(disk, kind + DISK_REQUEST_MERGES);

	return cell_number(each(merges, merges + item_rate(disk, kind)) * 100);
}

static struct cell get_await(const void *disk, int kind)
{
	return cell_number(
		each(item_rate(disk, kind == DISK_FLUSHES ? DISK_FLUSH_MS : kind + DISK_REQUEST_MS),
		     item_rate(disk, kind)));
}

static struct cell get_size(const void *disk, int kind)
{
	return cell_number(
		each(item_rate(disk, kind + DISK_REQUEST_SECTORS) / 2, item_rate(disk, kind)));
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
		return cell_number(disk_rate_of_all(disk, DISK_REQUEST_COUNT));
	case SIZE:
		return cell_number(each(disk_rate_of_all(disk, DISK_REQUEST_SECTORS) / 2,
					disk_rate_of_all(disk, DISK_REQUEST_COUNT)));
	case AWAIT:
		return cell_number(
			disk_rate_of_all(disk, DISK_REQUEST_COUNT) == 0 ? 0 : disk_await_ms(disk));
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
		{ word "_merges_per_s",                                                            \
		  letter "rqm/s",                                                                  \
		  8,                                                                               \
		  COLUMN_REAL,                                                                     \
		  "1/s",                                                                           \
		  word "s that were merged into others",                                           \
		  item_get_rate,                                                                   \
		  (kind) + DISK_REQUEST_MERGES },                                                  \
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

const struct report disk_report = {
	.name = "disks",
	.columns = columns,
	.text_defaults = DEFAULTS,
	.machine_defaults = "time,interval_s," DEFAULTS,
	.rows = report_item_rows,
	.section = SECTION_DISK,
};

void disk_report_use_mebibytes(struct table *table)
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
