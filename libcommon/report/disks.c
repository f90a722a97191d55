/* Block devices, as iostat -x shows them. */
#include "figure/disk.h"
#include "report/devices.h"
#include "snapshot/histogram.h"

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

/* The argument is a field of SECTION_DISK_LATENCY and a share in thousandths. */
#define QUANTILE_OF(field, per_mille) ((field)*1000 + (per_mille))

static struct cell get_quantile(const void *row, int arg)
{
	const struct item *disk = row;
	const struct section *latencies = &disk->delta->sections[SECTION_DISK_LATENCY];
	size_t own = section_find_string(latencies, item_string(disk, DISK_NAME));

	return cell_number(histogram_quantile(section_histogram(latencies, own, arg / 1000),
					      arg % 1000 / 1000.0) /
			   1e6);
}

#define QUANTILE(name, heading, help, field, per_mille)                                            \
	COLUMN(name, heading, 8, COLUMN_REAL, "ms", help " took no longer, within 7%; needs BPF",  \
	       .get = get_quantile, .arg = QUANTILE_OF(field, per_mille), .decimals = 3,           \
	       .needs.sections = NEED(SECTION_DISK_LATENCY), .flags = COLUMN_VARIANT)
#define QUANTILES(word, words, letter, field)                                                      \
	QUANTILE(word "_p50_ms", letter "_p50", "half of the " words, field, 500),                 \
		QUANTILE(word "_p90_ms", letter "_p90", "90% of the " words, field, 900),          \
		QUANTILE(word "_p99_ms", letter "_p99", "99% of the " words, field, 990),          \
		QUANTILE(word "_p999_ms", letter "_p99.9", "99.9% of the " words, field, 999)

#define KIND(word, letter, kind)                                                                   \
	COLUMN(word "s_per_s", letter "/s", 7, COLUMN_REAL, "1/s", word "s that completed",        \
	       .get = item_get_rate, .arg = (kind)),                                               \
		COLUMN(word "_kib_per_s", letter "kB/s", 9, COLUMN_REAL, "KiB/s",                  \
		       "the data that those requests moved", .get = get_kib_rate, .arg = (kind)),  \
		COLUMN(word "_merges_per_s", letter "rqm/s", 8, COLUMN_REAL, "1/s",                \
		       word "s that were merged into others", .get = item_get_rate,                \
		       .arg = (int)(kind) + DISK_REQUEST_MERGES),                                  \
		COLUMN(word "_merged_pct", "%" letter "rqm", 6, COLUMN_REAL, "%",                  \
		       "the share of such requests that were merged", .get = get_merged_pct,       \
		       .arg = (kind)),                                                             \
		COLUMN(word "_await_ms", letter "_await", 7, COLUMN_REAL, "ms",                    \
		       "the mean time of a " word ", queueing included", .get = get_await,         \
		       .arg = (kind)),                                                             \
		COLUMN(word "_size_kib", letter "areq-sz", 8, COLUMN_REAL, "KiB",                  \
		       "the mean size of a " word, .get = get_size, .arg = (kind))

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("device", "Device", 13, COLUMN_TEXT, "", "its name; device-mapper's if it has one",
	       .get = get_figure, .arg = NAME, .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	KIND("read", "r", DISK_READS),
	KIND("write", "w", DISK_WRITES),
	KIND("discard", "d", DISK_DISCARDS),
	COLUMN("flushes_per_s", "f/s", 7, COLUMN_REAL, "1/s", "flushes of its cache",
	       .get = item_get_rate, .arg = DISK_FLUSHES),
	COLUMN("flush_await_ms", "f_await", 7, COLUMN_REAL, "ms", "the mean time of a flush",
	       .get = get_await, .arg = DISK_FLUSHES),
	COLUMN("queue_length", "aqu-sz", 7, COLUMN_REAL, "requests",
	       "queued or in service, on average", .get = get_figure, .arg = QUEUE),
	COLUMN("util_pct", "%util", 6, COLUMN_REAL, "%",
	       "time with any request; a device that serves many at once may have more to give",
	       .get = get_figure, .arg = BUSY),
	COLUMN("requests_per_s", "tps", 8, COLUMN_REAL, "1/s", "reads, writes and discards",
	       .get = get_figure, .arg = REQUESTS),
	COLUMN("size_kib", "areq-sz", 8, COLUMN_REAL, "KiB",
	       "the mean size of a read, write or discard", .get = get_figure, .arg = SIZE),
	COLUMN("await_ms", "await", 7, COLUMN_REAL, "ms",
	       "the mean time of a read, write or discard", .get = get_figure, .arg = AWAIT),
	COLUMN("in_flight", "inflight", 8, COLUMN_LEVEL, "requests", "in service when sampled",
	       .get = item_get_value, .arg = DISK_IN_FLIGHT),
	QUANTILES("read", "reads", "r", DISK_LATENCY_READS),
	QUANTILES("write", "writes", "w", DISK_LATENCY_WRITES),
	QUANTILES("flush", "flushes", "f", DISK_LATENCY_FLUSHES),
	COLUMN("errors", "errors", 6, COLUMN_INTEGER, "",
	       "commands that failed, where the driver counts them", .get = item_get_value,
	       .arg = DISK_ERRORS, .needs.details = DETAIL_DISK_ERRORS),
	COLUMN("timeouts", "timeouts", 8, COLUMN_INTEGER, "",
	       "commands that timed out, where the driver counts them", .get = item_get_value,
	       .arg = DISK_TIMEOUTS, .needs.details = DETAIL_DISK_ERRORS),
	COLUMN("kernel_name", "kname", 8, COLUMN_TEXT, "", "the kernel's name, such as dm-0",
	       .get = item_get_string, .arg = DISK_NAME, .flags = COLUMN_IDENTITY),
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
