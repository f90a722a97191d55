/* The kernel's limits on tasks and open files, and what the hardware has to complain of. */
#include <inttypes.h>
#include <stdlib.h>

#include "proc/reader.h"

static int64_t read_number(struct proc *proc, const char *path)
{
	const char *text = reader_record(proc, path);

	return text ? scan_number(&text) : GAP;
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
		    read_number(proc, "proc/sys/kernel/threads-max"));
	section_set(section, row, LIMITS_MAX_PID, read_number(proc, "proc/sys/kernel/pid_max"));
	return section->used_count > 0;
}

/* False if there is no such file. Takes over `path`. */
static bool add_count(struct proc *proc, struct section *section, int field, char *path)
{
	int64_t count = file_read_number(proc->root, path), sum = section_get(section, 0, field);

	free(path);
	if (count >= 0 && !__builtin_add_overflow(sum == GAP ? 0 : sum, count, &sum))
		section_set(section, 0, field, sum);
	return count >= 0;
}

/* Follows read_frequency, which may just have read the same file. */
static void read_model(struct proc *proc, struct section *section)
{
	const struct section *before = &proc->before->sections[SECTION_HARDWARE];
	bool at_hand = proc->last_path && strcmp(proc->last_path, "proc/cpuinfo") == 0 &&
		       !proc->last_errno;

	if (before->collected && proc->live) {
		section_copy_field(section, 0, HARDWARE_CPU_MODEL, before, 0);
		return;
	}

	const char *text = at_hand ? proc->text.data : reader_record(proc, "proc/cpuinfo");
	const char *model = scan_find_key(text ? text : "", "model name");

	if (scan_prefix(&model, ":"))
		section_set_string(section, 0, HARDWARE_CPU_MODEL, scan_blanks(model),
				   strcspn(scan_blanks(model), "\r\n"));
}

bool read_hardware(struct proc *proc, struct section *section)
{
	const struct section *cpus = &proc->now->sections[SECTION_CPU];

	section_add_row(section);
	read_model(proc, section);
	for (size_t row = 0; row < cpus->rows; row++)
		if (!add_count(proc, section, HARDWARE_THERMAL_THROTTLES,
			       mem_format("sys/devices/system/cpu/cpu%" PRId64
					  "/thermal_throttle/core_throttle_count",
					  section_get(cpus, row, CPU_ID))))
			break;
	for (int i = 0; add_count(proc, section, HARDWARE_CORRECTED_ERRORS,
				  mem_format("sys/devices/system/edac/mc/mc%d/ce_count", i));
	     i++)
		add_count(proc, section, HARDWARE_UNCORRECTED_ERRORS,
			  mem_format("sys/devices/system/edac/mc/mc%d/ue_count", i));
	return true;
}
