#include "figure/storage.h"

/* A script or a settings file that stays open says nothing of where a process reads. */
#define LEAST_READ_KIB 256
#define LEAST_WRITTEN_KIB 0.01

bool storage_holds(struct storage storage, const struct item *use)
{
	const char *names = storage.disk ? item_string(use, FILE_USE_DISKS) : NULL;

	if (!storage.disk)
		return section_get(use->section, use->row, FILE_USE_DEVICE) == storage.device;
	for (size_t length; names && (length = strcspn(names, " "));
	     names = scan_blanks(names + length))
		if (strncmp(names, storage.disk, length) == 0 && !storage.disk[length])
			return true;
	return false;
}

/* From 0 to 1. What is on no disk, as in tmpfs, is not in the process's counters. */
static double part_on(struct storage storage, int64_t pid, const struct delta *files, int field,
		      double least_kib)
{
	double here_kib = 0, all_kib = 0;

	FILE_USE_EACH(use, files, pid)
	{
		double kib = item_string(&use, FILE_USE_DISKS)
				     ? sum_known(0, item_value(&use, field))
				     : 0;

		all_kib += kib;
		here_kib += storage_holds(storage, &use) ? kib : 0;
	}
	if (!storage.disk && storage.device == GAP)
		return all_kib < least_kib;
	return all_kib < least_kib ? 0 : here_kib / all_kib;
}

struct storage_share storage_share_of(struct storage storage, const struct item *process,
				      const struct delta *files)
{
	int64_t pid = section_get(process->section, process->row, TASK_PID);
	double read = item_rate(process, TASK_READ_BYTES),
	       written = item_rate(process, TASK_WRITE_BYTES);

	return (struct storage_share){
		.read_bytes_per_s = read > 0 ? read * part_on(storage, pid, files,
							      FILE_USE_READ_KIB, LEAST_READ_KIB)
					     : 0,
		.write_bytes_per_s =
			written > 0 ? written * part_on(storage, pid, files, FILE_USE_WRITTEN_KIB,
							LEAST_WRITTEN_KIB)
				    : 0,
	};
}

struct storage_share storage_unseen_share(const struct item *process)
{
	return (struct storage_share){
		.read_bytes_per_s = sum_known(0, item_spread_rate(process, TASK_UNSEEN_READ_BYTES)),
		.write_bytes_per_s =
			sum_known(0, item_spread_rate(process, TASK_UNSEEN_WRITE_BYTES)),
	};
}
