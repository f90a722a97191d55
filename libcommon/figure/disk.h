/* The figures of a disk: a row of SECTION_DISK. */
#pragma once

#include "figure/item.h"

/* The fields of reads, of writes and of discards, counted from DISK_READS and the like. */
enum disk_request_field {
	DISK_REQUEST_COUNT,
	DISK_REQUEST_MERGES,
	DISK_REQUEST_SECTORS,
	DISK_REQUEST_MS,
};

/* By either of its names, with or without /dev/; or in sysstat's files by its numbers: dev8-0. */
bool disk_is_called(const struct item *disk, const char *name);
/* Its name in device-mapper, if it has one. */
const char *disk_name(const struct item *disk);
/* The share of the time in which it had any request. */
double disk_busy_pct(const struct item *disk);
double disk_queue_length(const struct item *disk);
/* Of reads, writes and discards together. */
double disk_rate_of_all(const struct item *disk, enum disk_request_field field);
/* The mean time that those took; not finite if there were none. */
double disk_await_ms(const struct item *disk);
/* The share of the time that it spent on flushes. */
double disk_flush_pct(const struct item *disk);

/* No partition, and not one that has been idle since boot. */
static inline bool disk_is_whole_and_used(const struct item *disk)
{
	return item_value(disk, DISK_USED) > 0 && !item_string(disk, DISK_PARENT);
}
