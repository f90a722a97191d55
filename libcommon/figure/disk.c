#include "figure/disk.h"

#include <stdio.h>
#include <sys/sysmacros.h>

#include "figure/known.h"

static bool equals(const char *own, const char *name)
{
	return own && strcmp(own, name) == 0;
}

bool disk_is_called(const struct item *disk, const char *name)
{
	int64_t device = item_integer(disk, DISK_DEVICE);
	char numbers[32];

	if (!scan_prefix(&name, "/dev/mapper/"))
		scan_prefix(&name, "/dev/");
	if (device != GAP)
		snprintf(numbers, sizeof(numbers), "dev%u-%u", major(device), minor(device));
	return equals(item_string(disk, DISK_NAME), name) ||
	       equals(item_string(disk, DISK_ALIAS), name) ||
	       (device != GAP && equals(numbers, name));
}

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
	double sum = item_rate(disk, DISK_READS + (int)field) +
		     item_rate(disk, DISK_WRITES + (int)field) + (known_or_zero(discards));

	return field == DISK_REQUEST_COUNT && isnan(sum) ? item_rate(disk, DISK_REQUESTS) : sum;
}

double disk_await_ms(const struct item *disk)
{
	return disk_rate_of_all(disk, DISK_REQUEST_MS) / disk_rate_of_all(disk, DISK_REQUEST_COUNT);
}

double disk_flush_pct(const struct item *disk)
{
	return at_most_100(item_rate(disk, DISK_FLUSH_MS) / 10);
}
