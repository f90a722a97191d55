#include "proc/flushes.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include "base/file.h"
#include "base/scan.h"

struct glance {
	int dir;
	descriptor_list *descriptors;
	struct buf text;
};

static bool writes_through(struct glance *glance, int fd)
{
	char path[32];

	snprintf(path, sizeof(path), "fdinfo/%d", fd);

	const char *text = file_read_record(glance->dir, path, &glance->text);

	return text && strtoul(scan_find_key(text, "flags:"), NULL, 8) & O_DSYNC;
}

/* The file has the call's number, and then its arguments. */
static void look_at_thread(void *context, const char *tid, uint64_t inode)
{
	struct glance *glance = context;
	char *path = mem_format("task/%s/syscall", tid);
	const char *p = file_read_record(glance->dir, path, &glance->text);
	int64_t call = p ? scan_number(&p) : GAP;
	uint64_t fd;

	(void)inode;
	free(path);
	if (call == GAP || !scan_hex(&p, &fd) || fd > INT32_MAX)
		return;
	if (call == SYS_fsync || call == SYS_fdatasync || call == SYS_syncfs ||
	    ((call == SYS_write || call == SYS_pwrite64 || call == SYS_writev ||
	      call == SYS_pwritev) &&
	     writes_through(glance, (int)fd)))
		*LIST_ADD(glance->descriptors) = (int)fd;
}

void flushes_glance(int dir, descriptor_list *descriptors)
{
	struct glance glance = { .dir = dir, .descriptors = descriptors };

	file_list(dir, "task", look_at_thread, &glance);
	buf_free(&glance.text);
}
