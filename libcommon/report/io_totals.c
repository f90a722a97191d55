/* The I/O of all disks together, as sar -b shows it. */
#include "figure/disk.h"
#include "figure/system.h"
#include "proc/disks.h"
#include "report/activity.h"

/* What these do is counted again at the disks beneath them, or reaches none. */
static bool is_real(const struct item *disk)
{
	return !(disks_traits(item_string(disk, DISK_NAME)) & (DISK_STACKED | DISK_REACHES_NONE)) &&
	       !item_string(disk, DISK_PARENT);
}

static struct cell get_rate(const void *row, int field)
{
	static const int of_disk[] = {
		[IO_TOTAL_READS] = DISK_READS,
		[IO_TOTAL_WRITES] = DISK_WRITES,
		[IO_TOTAL_READ_SECTORS] = DISK_READ_SECTORS,
		[IO_TOTAL_WRITE_SECTORS] = DISK_WRITE_SECTORS,
		[IO_TOTAL_DISCARDS] = DISK_DISCARDS,
		[IO_TOTAL_DISCARD_SECTORS] = DISK_DISCARD_SECTORS,
	};
	const struct delta *delta = system_delta(row);
	double sum = NAN;
	bool any = false;

	if (delta->sections[SECTION_IO_TOTAL].collected || !delta->sections[SECTION_DISK].collected)
		return cell_number(delta_system_rate(delta, SECTION_IO_TOTAL, field));
	ITEM_EACH(disk, delta, SECTION_DISK) {
		if (!is_real(&disk))
			continue;

		double rate = field == IO_TOTAL_REQUESTS
				      ? disk_rate_of_all(&disk, DISK_REQUEST_COUNT)
				      : item_rate(&disk, of_disk[field]);

		sum = sum_known(sum, rate * item_presence(&disk));
		any = true;
	}
	return cell_number(any ? sum : 0);
}

#define RATE(name, heading, field, help)                                                           \
	COLUMN(name "_per_s", heading, 9, COLUMN_REAL, "1/s", help, .get = get_rate,               \
	       .arg = IO_TOTAL_##field,                                                            \
	       .needs.sections = NEED(SECTION_DISK) | NEED(SECTION_IO_TOTAL))

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	RATE("requests", "tps", REQUESTS, "reads, writes and discards of all real disks"),
	RATE("reads", "rtps", READS, "reads that completed"),
	RATE("writes", "wtps", WRITES, "writes that completed"),
	RATE("discards", "dtps", DISCARDS, "discards that completed"),
	RATE("read_sectors", "bread/s", READ_SECTORS, "blocks of 512 bytes read"),
	RATE("write_sectors", "bwrtn/s", WRITE_SECTORS, "blocks of 512 bytes written"),
	RATE("discard_sectors", "bdscd/s", DISCARD_SECTORS, "blocks of 512 bytes discarded"),
	{ 0 },
};

const struct report io_total_report = SYSTEM_REPORT("io_totals", columns, SECTION_SYSTEM);
