#include "proc/cgroup_io.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "proc/disks.h"

/* Of one direction. A stacked device may hand its requests on in its own name, as dm-crypt and
 * RAID 5 do, and then the disks have less than it has. */
struct byte_sums {
	int64_t on_disks, most_on_stacked;
};

static void list_stacked(struct proc *proc, struct stacked_devices *stacked)
{
	stacked->listed = true;
	for (const char *p = reader_text(proc, "proc/diskstats"); p && *p; p = scan_next_line(p)) {
		int64_t major = scan_number(&p), minor = scan_number(&p);
		char number[48];

		if (disks_traits(scan_blanks(p)) & DISK_STACKED) {
			snprintf(number, sizeof(number), "%" PRId64 ":%" PRId64, major, minor);
			intern_string(&stacked->numbers, number);
		}
	}
}

/* A device that has no figures gets no line of its own, so the last of several is the one. False if
 * the line names none. */
static bool take_device(const struct stacked_devices *stacked, const char **cursor,
			bool *is_stacked)
{
	bool any = false;

	for (const char *p; scan_is_digit(*(p = scan_blanks(*cursor))); any = true) {
		scan_skip_words(cursor, 1);
		*is_stacked = intern_find(&stacked->numbers, p, strcspn(p, " \t\n")) != INTERN_NONE;
	}
	return any;
}

static void take_bytes(struct byte_sums *sums, const char **cursor, const char *key,
		       bool is_stacked)
{
	int64_t bytes = scan_prefix(cursor, key) ? scan_number(cursor) : GAP, sum;

	if (is_stacked)
		sums->most_on_stacked = MAX(sums->most_on_stacked, bytes);
	else if (bytes != GAP && !__builtin_add_overflow(sums->on_disks, bytes, &sum))
		sums->on_disks = sum;
}

/* 8:0 rbytes=1 wbytes=2 ...; or 8:0 Read 1, and a line for Write. Where the first version counts
 * nothing, it has only a total of 0. */
struct cgroup_io cgroup_io_parse(struct proc *proc, struct stacked_devices *stacked,
				 const char *text, bool unified)
{
	struct byte_sums read = { 0 }, written = { 0 };
	bool known = unified, is_stacked = false;

	if (!stacked->listed)
		list_stacked(proc, stacked);
	for (const char *p = text; *p; p = scan_next_line(p)) {
		if (!take_device(stacked, &p, &is_stacked))
			continue;
		known = true;
		take_bytes(&read, &p, unified ? "rbytes=" : "Read", is_stacked);
		take_bytes(&written, &p, unified ? "wbytes=" : "Write", is_stacked);
	}
	return (struct cgroup_io){
		.read_bytes = known ? MAX(read.on_disks, read.most_on_stacked) : GAP,
		.write_bytes = known ? MAX(written.on_disks, written.most_on_stacked) : GAP,
	};
}
