/* Who uses a disk or a file system, by the files that they have open. */
#include "base/clock.h"
#include "check/blame.h"
#include "figure/storage.h"
#include "proc/open_files.h"

/* Of a file system's growth, and of its use: who has less is not what fills it. */
#define LEAST_GROWTH_SHARE 0.25
#define LEAST_USE_SHARE 0.1

static struct storage storage_of_disk(const struct item *disk)
{
	return (struct storage){ .disk = item_string(disk, DISK_NAME), .device = GAP };
}

static struct storage storage_of_filesystem(const struct item *filesystem)
{
	return (struct storage){ .device = section_get(filesystem->section, filesystem->row,
						       FILESYSTEM_DEVICE) };
}

static struct culprit charge_of(const struct item *process, double weight)
{
	return (struct culprit){ .name = section_text(process->section, process->row, TASK_NAME),
				 .pid = item_integer(process, TASK_PID),
				 .weight = item_string(process, TASK_NAME) ? weight : 0 };
}

static struct text *written_path(struct storage storage, const struct delta *files, int64_t pid)
{
	FILE_USE_EACH(use, files, pid)
	if (storage_holds(storage, &use))
		return section_text(use.section, use.row, FILE_USE_WRITTEN_PATH);
	return NULL;
}

/* Nobody has moved more on a disk than the disk has. */
static double within(struct storage_share share, struct storage_share most)
{
	return fmin(share.read_bytes_per_s, most.read_bytes_per_s) +
	       fmin(share.write_bytes_per_s, most.write_bytes_per_s);
}

static void charge_users(struct charges *charges, const struct delta *delta,
			 const struct delta *files, struct storage storage,
			 struct storage_share most)
{
	ITEM_EACH(process, delta, SECTION_PROCESS) {
		struct storage_share share = storage_share_of(storage, &process, files);
		struct culprit charge = charge_of(&process, within(share, most));

		if (fmin(share.write_bytes_per_s, most.write_bytes_per_s) > charge.weight / 2)
			charge.detail = written_path(storage, files, charge.pid);
		charges_add(charges, charge);
	}
}

static void charge_parents(struct charges *charges, const struct delta *delta,
			   struct storage_share most)
{
	ITEM_EACH(process, delta, SECTION_PROCESS) {
		struct culprit charge =
			charge_of(&process, within(storage_unseen_share(&process), most));

		charge.by_children = true;
		charges_add(charges, charge);
	}
}

static bool is_the_only_one(const struct item *disk)
{
	ITEM_EACH(other, disk->delta, SECTION_DISK)
		if (other.row != disk->row && !item_string(&other, DISK_PARENT) &&
		    (item_value(&other, DISK_READ_SECTORS) > 0 ||
		     item_value(&other, DISK_WRITE_SECTORS) > 0))
			return false;
	return true;
}

/* Those whose files tell nothing are suspects only if the others leave most of it unexplained. */
void blame_disk_users(const struct checker *checker, struct check *check, const struct item *disk)
{
	if (check->culprits.blame != BLAME_NOBODY ||
	    !checker->delta->sections[SECTION_PROCESS].rows)
		return;

	const struct delta *files = checker_files(checker, LOOK_AT_ACTIVE);
	struct storage_share moved = { .read_bytes_per_s =
					       item_rate(disk, DISK_READ_SECTORS) * SECTOR_BYTES,
				       .write_bytes_per_s =
					       item_rate(disk, DISK_WRITE_SECTORS) * SECTOR_BYTES };
	struct charges charges = { 0 };

	charge_users(&charges, checker->delta, files, storage_of_disk(disk), moved);

	double known = charges_total(&charges);

	if (known < (moved.read_bytes_per_s + moved.write_bytes_per_s) / 2) {
		charge_users(&charges, checker->delta, files, STORAGE_UNKNOWN, moved);
		charge_parents(&charges, checker->delta, moved);
	}
	check->culprits = charges_judge(&charges, known >= charges_total(&charges) / 2 ||
								  is_the_only_one(disk)
							  ? BLAME_DISK
							  : BLAME_ANY_DISK);
}

/* `path` is the field that names the file. */
static struct culprit charge_of_use(const struct item *use, int path, double weight)
{
	return (struct culprit){ .name = section_text(use->section, use->row, FILE_USE_NAME),
				 .pid = item_integer(use, FILE_USE_PID),
				 .detail = section_text(use->section, use->row, path),
				 .weight = weight };
}

void blame_flushers(const struct checker *checker, struct check *check, const struct item *disk)
{
	if (check->culprits.blame != BLAME_NOBODY)
		return;

	const struct delta *files = checker_files(checker, LOOK_AT_ACTIVE | LOOK_FOR_FLUSHES);
	struct charges charges = { 0 };

	ITEM_EACH(use, files, SECTION_FILE_USE)
		if (storage_holds(storage_of_disk(disk), &use) ||
		    item_value(&use, FILE_USE_DEVICE) == FILE_USE_EVERY_DEVICE)
			charges_add(&charges,
				    charge_of_use(&use, FILE_USE_WRITTEN_PATH,
						  item_value(&use, FILE_USE_FLUSHING) *
							  (double)delta_present_ns(
								  files, use.section, use.row)));
	check->culprits = charges_judge(&charges, BLAME_FLUSHES);
}

static double growth_bytes_per_s(const struct item *item, int kib_field)
{
	return item_growth(item, kib_field) * 1024 / clock_seconds(item->delta->covered_ns);
}

/* Opening a large file looks like growth too, so none counts for more than the whole. */
static void charge_growth(struct charges *charges, const struct delta *files,
			  struct storage storage, double most)
{
	ITEM_EACH(use, files, SECTION_FILE_USE) {
		double growth = growth_bytes_per_s(&use, FILE_USE_WRITABLE_KIB);

		if (growth > 0 && storage_holds(storage, &use) &&
		    item_value(&use, FILE_USE_WRITTEN_KIB) > 0)
			charges_add(charges,
				    charge_of_use(&use, FILE_USE_WRITTEN_PATH, fmin(growth, most)));
	}
}

/* History may show that a process's files were there all the time, and did not cause the growth. */
static bool is_cleared(const struct item *use, const struct item *filesystem)
{
	double growth_kib = item_growth(filesystem, FILESYSTEM_USED_KIB);

	return growth_kib > 0 &&
	       item_growth(use, FILE_USE_WRITABLE_KIB) < growth_kib * LEAST_GROWTH_SHARE &&
	       delta_present_ns(use->delta, use->section, use->row) == use->delta->covered_ns;
}

/* Those of deleted files are named as their holders. */
static void charge_sizes(struct charges *charges, const struct delta *files,
			 const struct item *filesystem)
{
	ITEM_EACH(use, files, SECTION_FILE_USE) {
		double kib = item_value(&use, FILE_USE_WRITTEN_KIB) -
			     item_value(&use, FILE_USE_DELETED_KIB);

		if (storage_holds(storage_of_filesystem(filesystem), &use) &&
		    kib >= item_value(filesystem, FILESYSTEM_USED_KIB) * LEAST_USE_SHARE &&
		    !is_cleared(&use, filesystem))
			charges_add(charges, charge_of_use(&use, FILE_USE_WRITTEN_PATH, kib));
	}
}

/* True if the charges name somebody, and explain enough of that growth. It leaves them empty. */
static bool convict(struct check *check, struct charges *charges, enum blame blame, double growth)
{
	bool is_enough = !(charges_total(charges) < growth * LEAST_GROWTH_SHARE);

	check->culprits = charges_judge(charges, blame);
	if (!is_enough)
		culprits_free(&check->culprits);
	return check->culprits.blame != BLAME_NOBODY;
}

/* From the best evidence to the worst. Writes that fail, or go to tmpfs, are in no counter. */
void blame_writers(const struct checker *checker, struct check *check,
		   const struct item *filesystem)
{
	struct storage storage = storage_of_filesystem(filesystem);

	if (check->culprits.blame != BLAME_NOBODY)
		return;

	const struct delta *files = checker_files(checker, LOOK_AT_ALL);
	const char *type = item_string(filesystem, FILESYSTEM_TYPE);
	double growth = growth_bytes_per_s(filesystem, FILESYSTEM_USED_KIB);
	struct storage_share writes = { .write_bytes_per_s = INFINITY };
	struct charges charges = { 0 };

	if (growth > 0)
		charge_growth(&charges,
			      checker->evidence ? evidence_of_growth(checker->evidence) : files,
			      storage, growth);
	if (convict(check, &charges, BLAME_FILES, growth))
		return;
	if (storage.device != GAP)
		charge_users(&charges, checker->delta, files, storage, writes);
	if (convict(check, &charges, BLAME_FILES, growth))
		return;
	if (growth > 0 && !(type && strcmp(type, "tmpfs") == 0)) {
		charge_users(&charges, checker->delta, files, STORAGE_UNKNOWN, writes);
		charge_parents(&charges, checker->delta, writes);
	}
	if (convict(check, &charges, BLAME_WRITES, growth))
		return;
	charge_sizes(&charges, files, filesystem);
	check->culprits = charges_judge(&charges, BLAME_LARGE_FILES);
}

double blame_holders(const struct checker *checker, struct check *check,
		     const struct item *filesystem)
{
	const struct delta *files = checker_files(checker, LOOK_AT_ALL);
	struct charges charges = { 0 };

	ITEM_EACH(use, files, SECTION_FILE_USE)
		if (storage_holds(storage_of_filesystem(filesystem), &use))
			charges_add(&charges,
				    charge_of_use(&use, FILE_USE_DELETED_PATH,
						  item_value(&use, FILE_USE_DELETED_KIB)));

	double kib = charges_total(&charges);

	check->further = charges_judge(&charges, BLAME_DELETED);
	return kib;
}
