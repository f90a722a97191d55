#include "proc/task_stat.h"

#include "base/cursor.h"
#include "base/scan.h"

#define FLAG_KERNEL_THREAD 0x200000

/* A name may hold anything, brackets too, so it ends at the last one. */
bool task_stat_scan(const char *text, int last, struct task_stat *stat)
{
	const char *open = text ? strchr(text, '(') : NULL;
	const char *p = open ? strrchr(open, ')') : NULL;

	if (!p || p[1] != ' ' || !p[2])
		return false;
	stat->name = open + 1;
	stat->name_length = (size_t)(p - open - 1);
	stat->state = p[2];
	p += 3;
	for (int i = STAT_PARENT; i <= last; i++)
		stat->fields[i] = scan_signed(&p);
	return true;
}

bool task_stat_is_kernel(const struct task_stat *stat)
{
	return stat->fields[STAT_FLAGS] & FLAG_KERNEL_THREAD;
}

void task_stat_copy_name(const struct task_stat *stat, char *name, size_t size)
{
	cursor_copy_string(cursor_over(stat->name, stat->name_length), name, size);
}
