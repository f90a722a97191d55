#include "proc/flushes.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/mappings.h"

#define CALL_ARGUMENTS 6

struct glance {
	int dir;
	string_list *links;
	struct buf text;
};

static bool writes_through(struct glance *glance, int fd)
{
	char path[32];

	snprintf(path, sizeof(path), "fdinfo/%d", fd);

	const char *text = file_read_record(glance->dir, path, &glance->text);

	return text && strtoul(scan_find_key(text, "flags:"), NULL, 8) & O_DSYNC;
}

static bool flushes_descriptor(struct glance *glance, int64_t call, const uint64_t *arguments)
{
	bool writes = call == SYS_write || call == SYS_pwrite64 || call == SYS_writev ||
		      call == SYS_pwritev || call == SYS_pwritev2;

	return call == SYS_fsync || call == SYS_fdatasync || call == SYS_syncfs ||
	       (call == SYS_pwritev2 && arguments[CALL_ARGUMENTS - 1] & (RWF_DSYNC | RWF_SYNC)) ||
	       (writes && writes_through(glance, (int)arguments[0]));
}

static void add_mapping(struct glance *glance, uint64_t address)
{
	const char *p = file_read(glance->dir, "maps", &glance->text);
	struct file_mapping mapping;

	while (p && mappings_next(&p, &mapping))
		if (address >= mapping.start && address < mapping.end)
			*LIST_ADD(glance->links) = mem_string(mapping.link);
}

/* The file has the call's number, and then its arguments. */
static void look_at_thread(void *context, const char *tid, uint64_t inode)
{
	struct glance *glance = context;
	char *path = mem_format("task/%s/syscall", tid);
	const char *p = file_read_record(glance->dir, path, &glance->text);
	int64_t call = p ? scan_number(&p) : GAP;
	uint64_t arguments[CALL_ARGUMENTS];

	(void)inode;
	free(path);
	for (size_t i = 0; i < ARRAY_LEN(arguments); i++)
		if (call == GAP || !scan_hex(&p, &arguments[i]))
			return;
	if (call == SYS_sync)
		*LIST_ADD(glance->links) = mem_string("");
	else if (call == SYS_msync)
		add_mapping(glance, arguments[0]);
	else if (flushes_descriptor(glance, call, arguments))
		*LIST_ADD(glance->links) = mem_format("fd/%d", (int)arguments[0]);
}

void flushes_glance(int dir, string_list *links)
{
	struct glance glance = { .dir = dir, .links = links };

	file_list(dir, "task", look_at_thread, &glance);
	buf_free(&glance.text);
}
