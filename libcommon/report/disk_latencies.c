/* The distribution of the lengths of each disk's requests, as biolatency shows it. */
#include "base/escape.h"
#include "figure/disk.h"
#include "report/bars.h"
#include "report/devices.h"

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("device", "Device", 13, COLUMN_TEXT, "", "the disk",
	       COLUMN_STRING(struct bucket_row, subject), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("kind", "kind", 5, COLUMN_TEXT, "", "read, write or flush",
	       COLUMN_STRING(struct bucket_row, kind), .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("from_ms", "from", 9, COLUMN_REAL, "ms",
	       "the shortest request in the bucket, queueing included",
	       COLUMN_NUMBER(struct bucket_row, from_ms), .decimals = 6, .flags = COLUMN_IDENTITY),
	COLUMN("to_ms", "to", 9, COLUMN_REAL, "ms", "where the next bucket starts",
	       COLUMN_NUMBER(struct bucket_row, to_ms), .decimals = 6, .flags = COLUMN_IDENTITY),
	COLUMN("requests", "requests", 9, COLUMN_INTEGER, "",
	       "how many requests of that length ended", COLUMN_NUMBER(struct bucket_row, waits)),
	{ 0 },
};

static void put_disk(struct table *table, const struct item *disk)
{
	static const struct {
		const char *one, *title;
	} kinds[] = {
		[DISK_LATENCY_READS] = { "read", "Reads" },
		[DISK_LATENCY_WRITES] = { "write", "Writes" },
		[DISK_LATENCY_FLUSHES] = { "flush", "Flushes" },
	};
	const struct section *latencies = &disk->delta->sections[SECTION_DISK_LATENCY];
	size_t row = section_find_string(latencies, item_string(disk, DISK_NAME));

	for (int field = DISK_LATENCY_READS; field <= DISK_LATENCY_FLUSHES; field++) {
		const struct histogram *lengths = section_histogram(latencies, row, field);

		if (table->style.format != TABLE_TEXT) {
			bars_write_rows(table, disk_name(disk), kinds[field].one, lengths);
		} else if (lengths) {
			buf_printf(&table->output->buf, "\n%s of ", kinds[field].title);
			escape_text(&table->output->buf, disk_name(disk));
			buf_puts(&table->output->buf, ":\n");
			bars_draw(&table->output->buf, "requests", lengths);
		}
	}
}

static void put_latencies(struct table *table, const struct report_input *input)
{
	ITEM_EACH(disk, input->delta, SECTION_DISK)
		if (item_filter_passes(input->options, &disk))
			put_disk(table, &disk);
}

const struct report disk_latency_report = {
	.name = "disk latencies",
	.columns = columns,
	.text_defaults = "device",
	.machine_defaults = "time,interval_s,device,kind,from_ms,to_ms,requests",
	.rows = put_latencies,
	.section = SECTION_DISK,
	.needs.sections = NEED(SECTION_DISK_LATENCY),
	.own_heading = true,
};
