/* The errors of ext4. Some kernels stop its writes after one, and still list it as writable. */
#include <limits.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "proc/reader.h"

static const char *text_of(struct proc *proc, const char *folder, const char *device,
			   const char *file)
{
	return file_text(proc->root, &proc->scratch, "%s/fs/ext4/%s/%s", folder, device, file);
}

static int64_t number_of(struct proc *proc, const char *device, const char *file)
{
	const char *text = text_of(proc, "sys", device, file);

	return scan_number(&text);
}

/* The count is on the disk, and lasts until the file system is checked. */
void ext4_add_errors(struct proc *proc, struct section *filesystems, size_t row)
{
	dev_t number = (dev_t)section_get(filesystems, row, FILESYSTEM_DEVICE);
	char link[48], target[PATH_MAX] = "";

	snprintf(link, sizeof(link), "sys/dev/block/%u:%u", major(number), minor(number));
	if (readlinkat(proc->root, link, target, sizeof(target) - 1) <= 0)
		return;

	const char *device = basename(target);
	int64_t errors = number_of(proc, device, "errors_count");

	section_set(filesystems, row, FILESYSTEM_ERRORS, errors);
	if (errors > 0 && section_get(filesystems, row, FILESYSTEM_ACCESS) == FILESYSTEM_WRITABLE &&
	    number_of(proc, device, "last_error_time") >=
		    section_get(&proc->now->sections[SECTION_SYSTEM], 0, SYSTEM_BOOT_TIME_S) &&
	    strstr(text_of(proc, "proc", device, "options"), "errors=remount-ro"))
		section_set(filesystems, row, FILESYSTEM_ACCESS, FILESYSTEM_FORCED_READ_ONLY);
}
