#include "collect/files.h"

#include <sys/param.h>

#include "base/clock.h"
#include "proc/open_files.h"

/* A little below the share at which usestat asks who is filling it. */
#define FULL_PCT 85
#define GROWTH_KIB 1024
#define ALL_EVERY_NS (10 * NS_PER_S)
/* Beyond these, a process's descriptors are nearly all sockets. */
#define MOST_DESCRIPTORS 4096

static bool has_moved(const struct section *before, size_t old, const struct section *now,
		      size_t row, int field)
{
	int64_t value = section_get(now, row, field);

	return value > 0 && value != section_get(before, old, field);
}

static bool is_nearly_full(const struct section *filesystems, size_t row)
{
	double used = (double)section_get(filesystems, row, FILESYSTEM_USED_KIB);
	double available = (double)section_get(filesystems, row, FILESYSTEM_AVAILABLE_KIB);
	double inodes = (double)section_get(filesystems, row, FILESYSTEM_INODES);
	double free_inodes = (double)section_get(filesystems, row, FILESYSTEM_FREE_INODES);

	return (used > 0 && used * 100 >= FULL_PCT * (used + available)) ||
	       (inodes > 0 && (inodes - free_inodes) * 100 >= FULL_PCT * inodes);
}

static bool any_is_nearly_full(const struct section *filesystems)
{
	for (size_t row = 0; row < filesystems->rows; row++)
		if (section_get(filesystems, row, FILESYSTEM_ACCESS) == FILESYSTEM_WRITABLE &&
		    is_nearly_full(filesystems, row))
			return true;
	return false;
}

static bool any_tmpfs_grows(const struct section *before, const struct section *now)
{
	size_t cursor = 0;

	for (size_t row = 0; row < now->rows; row++) {
		int64_t old_kib = section_get(before, section_seek(before, &cursor, now, row),
					      FILESYSTEM_USED_KIB);

		if (old_kib >= 0 &&
		    section_get(now, row, FILESYSTEM_USED_KIB) / GROWTH_KIB >
			    old_kib / GROWTH_KIB &&
		    strcmp(section_string(now, row, FILESYSTEM_TYPE), "tmpfs") == 0)
			return true;
	}
	return false;
}

static bool has_flushed(const struct section *before, const struct section *now)
{
	size_t cursor = 0;

	for (size_t row = 0; row < now->rows; row++)
		if (has_moved(before, section_seek(before, &cursor, now, row), now, row,
			      DISK_FLUSHES))
			return true;
	return false;
}

enum choice {
	CHOOSE_ACTIVE,
	CHOOSE_NEW_TOO,
	CHOOSE_ALL,
};

static struct idset choose(const struct section *before, const struct section *now,
			   enum choice choice)
{
	struct idset pids = { 0 };
	size_t cursor = 0;

	for (size_t row = 0; row < now->rows; row++) {
		size_t old = section_seek(before, &cursor, now, row);

		if (section_get(now, row, TASK_KERNEL) != 1 &&
		    (choice == CHOOSE_ALL || (choice == CHOOSE_NEW_TOO && old == NO_ROW) ||
		     section_get(now, row, TASK_STATE) == 'D' ||
		     has_moved(before, old, now, row, TASK_READ_BYTES) ||
		     has_moved(before, old, now, row, TASK_WRITE_BYTES)))
			idset_add(&pids, (int)section_get(now, row, TASK_PID));
	}
	return pids;
}

/* Between two looks at every process, what the last one found stands. For deleted files that goes
 * for the chosen too, since only such a look tells who holds one first. */
static void keep_rows(const struct section *before, const struct idset *chosen,
		      struct snapshot *now)
{
	struct section *uses = &now->sections[SECTION_FILE_USE];
	struct section kept = { .type = uses->type };
	size_t cursor = 0;

	for (size_t old = 0; old < before->rows; old++) {
		int64_t pid = section_get(before, old, FILE_USE_PID);
		size_t row = section_seek(uses, &cursor, before, old);

		if (row != NO_ROW) {
			section_copy_field(uses, row, FILE_USE_DELETED_KIB, before, old);
			section_copy_field(uses, row, FILE_USE_DELETED_PATH, before, old);
		} else if (section_find(&now->sections[SECTION_PROCESS], pid) != NO_ROW &&
			   (!idset_has(chosen, pid) ||
			    section_get(before, old, FILE_USE_DELETED_KIB) > 0)) {
			section_set(&kept, section_copy_row(&kept, before, old), FILE_USE_FLUSHING,
				    0);
		}
	}
	if (kept.rows)
		section_copy_rows(uses, &kept, 0, kept.rows);
	section_sort(uses);
	section_free(&kept);
}

/* Writes to a full file system fail and those to tmpfs reach no disk, so no counter shows either.
 * While there are such, it follows all who write to files. */
static void read_files(struct files_collector *files, const struct snapshot *before,
		       struct snapshot *now)
{
	const struct section *old = before->sections, *new = now->sections;
	bool full = any_is_nearly_full(&new[SECTION_FILESYSTEM]);
	bool hidden = full || any_tmpfs_grows(&old[SECTION_FILESYSTEM], &new[SECTION_FILESYSTEM]);
	bool all = hidden &&
		   (!files->all_read_ns || now->at.steady_ns - files->all_read_ns >= ALL_EVERY_NS);
	struct idset pids = choose(&old[SECTION_PROCESS], &new[SECTION_PROCESS],
				   all	    ? CHOOSE_ALL
				   : hidden ? CHOOSE_NEW_TOO
					    : CHOOSE_ACTIVE);

	if (all || !hidden)
		files->all_read_ns = all ? now->at.steady_ns : 0;
	if (hidden)
		open_files_add_writers(&old[SECTION_FILE_USE], &pids);
	open_files_read(
		&(struct open_files_request){
			.pids = &pids,
			.lately_ns =
				before->at.steady_ns ? now->at.steady_ns - before->at.steady_ns : 0,
			.most_descriptors = MOST_DESCRIPTORS,
			.mappings = all && full,
			.glances = has_flushed(&old[SECTION_DISK], &new[SECTION_DISK]) },
		&now->sections[SECTION_FILE_USE]);
	if (hidden && !all)
		keep_rows(&old[SECTION_FILE_USE], &pids, now);
	idset_free(&pids);
}

static bool fill(void *self, const struct sample_in_hand *sample, struct error *error)
{
	struct files_collector *files = self;
	struct snapshot empty;

	(void)error;
	snapshot_init(&empty);
	read_files(files, sample->known ? sample->known : &empty, sample->now);
	return true;
}

struct collector *files_collector(struct files_collector *files)
{
	files->collector = (struct collector){ .self = files, .fill = fill };
	return &files->collector;
}
