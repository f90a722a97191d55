#include "figure/storage.h"

/* A script or a settings file that stays open says nothing of where a process reads. */
#define LEAST_READ_KIB 256
#define LEAST_WRITTEN_KIB 0.01

bool storage_holds(struct storage storage, const struct item *use)
{
	const char *names = storage.disk ? item_string(use, FILE_USE_DISKS) : NULL;

	if (!storage.disk)
		return item_integer(use, FILE_USE_DEVICE) == storage.device;
	for (size_t length; names && (length = strcspn(names, " "));
	     names = scan_blanks(names + length))
		if (strncmp(names, storage.disk, length) == 0 && !storage.disk[length])
			return true;
	return false;
}

struct direction {
	int task_bytes, file_kib, disk_sectors;
	double least_kib;
};

static const struct direction reading = { TASK_READ_BYTES, FILE_USE_READ_KIB, DISK_READ_SECTORS,
					  LEAST_READ_KIB };
static const struct direction writing = { TASK_WRITE_BYTES, FILE_USE_WRITTEN_KIB,
					  DISK_WRITE_SECTORS, LEAST_WRITTEN_KIB };

/* A process's files on one device, and the bytes a second that they are taken to have had. */
struct part {
	bool is_wanted;
	double kib, most, taken;
};

typedef LIST(struct part) part_list;

/* What the disk right beneath the files moved, with the writes that may still wait in the cache. */
static double most_on(const struct delta *delta, const char *disks, const struct direction *way)
{
	char *name = mem_substring(disks, strcspn(disks, " "));
	struct item disk = item_at(delta, SECTION_DISK,
				   section_find_string(&delta->sections[SECTION_DISK], name));
	struct item memory = item_at(delta, SECTION_MEMORY, 0);
	double most = item_rate(&disk, way->disk_sectors) * SECTOR_BYTES +
		      (way == &writing ? item_spread_rate(&memory, MEMORY_DIRTY) * 1024 : 0);

	free(name);
	return isnan(most) ? INFINITY : most;
}

/* By size, but what one disk cannot have had goes to the others. Each round fills one at least.
 * Returns what none has room for. */
static double share_out(part_list *parts, double rest)
{
	for (size_t round = 0; round < parts->count; round++) {
		double amount = rest, open_kib = 0;

		LIST_EACH(part, parts)
			open_kib += part->taken < part->most ? part->kib : 0;
		LIST_EACH(part, parts) {
			double more = part->taken < part->most ? amount * part->kib / open_kib : 0;

			rest -= fmin(more, part->most - part->taken);
			part->taken = fmin(part->taken + more, part->most);
		}
		if (rest < 1)
			return 0;
	}
	return rest;
}

/* What is on no disk, as in tmpfs, is not in the process's counters. */
static double rate_on(struct storage storage, const struct item *process, const struct delta *files,
		      const struct direction *way)
{
	int64_t pid = item_integer(process, TASK_PID);
	double rate = item_rate(process, way->task_bytes), all_kib = 0, here = 0;
	part_list parts = { 0 };

	if (!(rate > 0))
		return 0;
	FILE_USE_EACH(use, files, pid)
	{
		const char *disks = item_string(&use, FILE_USE_DISKS);
		double kib = item_value(&use, way->file_kib);

		if (!disks || !(kib > 0))
			continue;
		all_kib += kib;
		*LIST_ADD(&parts) = (struct part){ .is_wanted = storage_holds(storage, &use),
						   .kib = kib,
						   .most = most_on(process->delta, disks, way) };
	}
	if (all_kib >= way->least_kib) {
		double rest = share_out(&parts, rate);

		LIST_EACH(part, &parts)
			here += part->is_wanted ? part->taken + rest * part->kib / all_kib : 0;
	} else if (!storage.disk && storage.device == GAP) {
		here = rate;
	}
	free(parts.items);
	return here;
}

struct storage_share storage_share_of(struct storage storage, const struct item *process,
				      const struct delta *files)
{
	return (struct storage_share){
		.read_bytes_per_s = rate_on(storage, process, files, &reading),
		.write_bytes_per_s = rate_on(storage, process, files, &writing),
	};
}

struct storage_share storage_unseen_share(const struct item *process)
{
	return (struct storage_share){
		.read_bytes_per_s =
			known_or_zero(item_spread_rate(process, TASK_UNSEEN_READ_BYTES)),
		.write_bytes_per_s =
			known_or_zero(item_spread_rate(process, TASK_UNSEEN_WRITE_BYTES)),
	};
}
