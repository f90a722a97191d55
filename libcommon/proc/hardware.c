/* The CPU's model, and the hardware's complaints: thermal throttling and memory errors. */
#include <inttypes.h>
#include <stdlib.h>

#include "proc/reader.h"

/* False if there is no such file. Takes over `path`. */
static bool add_count(struct proc *proc, struct section *section, int field, char *path)
{
	int64_t count = file_read_number(proc->root, path);

	free(path);
	if (count >= 0)
		section_set(section, 0, field, add_known(section_get(section, 0, field), count));
	return count >= 0;
}

static void read_model(struct proc *proc, struct section *section)
{
	const struct section *before = &proc->before->sections[SECTION_HARDWARE];

	if (before->collected && proc->live) {
		section_copy_field(section, 0, HARDWARE_CPU_MODEL, before, 0);
		return;
	}

	const char *text = reader_record(proc, "proc/cpuinfo");
	const char *model = scan_find_key(text ? text : "", "model name");

	if (scan_prefix(&model, ":"))
		section_set_substring(section, 0, HARDWARE_CPU_MODEL, scan_blanks(model),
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
	/* Each CPU repeats the count of its package. */
	if (section_get(section, 0, HARDWARE_THERMAL_THROTTLES) != GAP)
		add_count(proc, section, HARDWARE_THERMAL_THROTTLES,
			  mem_format("sys/devices/system/cpu/cpu%" PRId64
				     "/thermal_throttle/package_throttle_count",
				     section_get(cpus, 0, CPU_ID)));
	for (int i = 0; add_count(proc, section, HARDWARE_CORRECTED_ERRORS,
				  mem_format("sys/devices/system/edac/mc/mc%d/ce_count", i));
	     i++)
		add_count(proc, section, HARDWARE_UNCORRECTED_ERRORS,
			  mem_format("sys/devices/system/edac/mc/mc%d/ue_count", i));
	return true;
}
