/* The kernel's limits on tasks and open files. */
#include "proc/reader.h"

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
	return section->used_count > 0;
}
