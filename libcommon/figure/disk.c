#include "figure/disk.h"

const char *disk_name(const struct item *disk)
{
	return item_string(disk, item_string(disk, DISK_ALIAS) ? DISK_ALIAS : DISK_NAME);
}

double disk_busy_pct(const struct item *disk)
{
	return at_most_100(item_rate(disk, DISK_BUSY_MS) / 10);
}

double disk_queue_length(const struct item *disk)
{
	return item_rate(disk, DISK_QUEUE_MS) / 1000;
}

/* Old kernels do not count discards. */
double disk_rate_of_all(const struct item *disk, enum disk_request_field field)
{
	double discards = item_rate(disk, DISK_DISCARDS + (int)field);

	return item_rate(disk, DISK_READS + (int)field) +
	       item_rate(disk, DISK_WRITES + (int)field) + (isnan(discards) ? 0 : discards);
}

double disk_await_ms(const struct item *disk)
{
	return disk_rate_of_all(disk, DISK_REQUEST_MS) / disk_rate_of_all(disk, DISK_REQUEST_COUNT);
}

double disk_flush_pct(const struct item *disk)
{
	return at_most_100(item_rate(disk, DISK_FLUSH_MS) / 10);
}
