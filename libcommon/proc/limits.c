/* The kernel's limits on tasks and open files, and the sizes of its tables. */
#include "proc/reader.h"

static void read_tables(struct proc *proc, struct section *section)
{
	const char *inodes = reader_record(proc, "proc/sys/fs/inode-state");
	int64_t made = inodes ? scan_number(&inodes) : GAP;
	int64_t unused = inodes ? scan_number(&inodes) : GAP;
	const char *dentries = reader_record(proc, "proc/sys/fs/dentry-state");

	if (unused != GAP && made >= unused)
		section_set(section, 0, LIMITS_INODES, made - unused);
	if (dentries) {
		scan_skip_words(&dentries, 1);
		section_set(section, 0, LIMITS_UNUSED_DENTRIES, scan_number(&dentries));
	}
	section_set(section, 0, LIMITS_TERMINALS, reader_number(proc, "proc/sys/kernel/pty/nr"));
}

bool read_limits(struct proc *proc, struct section *section)
{
	const char *files = reader_record(proc, "proc/sys/fs/file-nr");
	size_t row = section_add_row(section);

	if (files) {
		section_set(section, row, LIMITS_FILES, scan_number(&files));
		scan_skip_words(&files, 1);
		section_set(section, row, LIMITS_MAX_FILES, scan_number(&files));
	}
	section_set(section, row, LIMITS_MAX_THREADS,
		    reader_number(proc, "proc/sys/kernel/threads-max"));
	section_set(section, row, LIMITS_MAX_PID, reader_number(proc, "proc/sys/kernel/pid_max"));
	if (proc->request.needs.details & DETAIL_KERNEL_TABLES)
		read_tables(proc, section);
	return section->used_count > 0;
}
