/* The file "stat" of a process or a thread. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The fields of stat, numbered as in proc(5). */
enum {
	STAT_PARENT = 4,
	STAT_FLAGS = 9,
	STAT_MINOR_FAULTS = 10,
	STAT_CHILD_MINOR_FAULTS = 11,
	STAT_MAJOR_FAULTS = 12,
	STAT_CHILD_MAJOR_FAULTS = 13,
	STAT_USER = 14,
	STAT_SYSTEM = 15,
	STAT_CHILD_USER = 16,
	STAT_CHILD_SYSTEM = 17,
	STAT_NICE = 19,
	STAT_THREADS = 20,
	STAT_START = 22,
	STAT_VSIZE = 23,
	STAT_RSS = 24,
	STAT_STACK = 28,
	STAT_IGNORED_SIGNALS = 33,
	STAT_CPU = 39,
	STAT_PRIORITY = 40,
	STAT_POLICY = 41,
	STAT_IO_DELAY = 42,
	STAT_GUEST = 43,
	STAT_CHILD_GUEST = 44,
	STAT_COUNT,
};

struct task_stat {
	const char *name;
	size_t name_length;
	char state;
	int64_t fields[STAT_COUNT];
};

/* Takes the fields up to the one numbered `last`; any that the text lacks is GAP. The text may be
 * NULL, and `name` points into it. */
bool task_stat_scan(const char *text, int last, struct task_stat *stat);
bool task_stat_is_kernel(const struct task_stat *stat);
/* Copies the name, with a NUL and cut to that size. */
void task_stat_copy_name(const struct task_stat *stat, char *name, size_t size);
