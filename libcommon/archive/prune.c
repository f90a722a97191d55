#include "archive/prune.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "base/clock.h"
#include "base/file.h"

struct stored_file {
	int64_t day, bytes;
	enum archive_part part;
};

struct disk_usage {
	int folder;
	LIST(struct stored_file) files;
	int64_t bytes;
};

static void count_file(void *context, const char *name, uint64_t inode)
{
	struct disk_usage *usage = context;
	struct stored_file file;
	struct stat about;

	(void)inode;
	if (!archive_parse_name(name, &file.day, &file.part) ||
	    fstatat(usage->folder, name, &about, AT_SYMLINK_NOFOLLOW) != 0 ||
	    !S_ISREG(about.st_mode))
		return;
	file.bytes = about.st_size;
	usage->bytes += file.bytes;
	*LIST_ADD(&usage->files) = file;
}

static int oldest_first(const void *a, const void *b)
{
	return COMPARE(((const struct stored_file *)a)->day, ((const struct stored_file *)b)->day);
}

static bool remove_file(const char *folder, const struct stored_file *file, struct error *error)
{
	char *path = archive_path(folder, file->day, file->part);
	bool ok = unlink(path) == 0 || errno == ENOENT ||
		  fail_errno(error, errno, "cannot remove %s", path);

	free(path);
	return ok;
}

/* The last day that is too old to stay, or -1. A silence longer than `keep_ns` would expire all
 * that came before it at once, and may be a wrong clock, so it adds nothing to anyone's age. */
static int64_t last_expired_day(const struct disk_usage *usage, int64_t keep_ns, int64_t now_ns)
{
	int64_t today = now_ns / NS_PER_DAY, later_day = today;
	bool recorded_today = false;

	for (size_t i = usage->files.count; keep_ns && i-- > 0;) {
		int64_t day = usage->files.items[i].day,
			silence_ns = (later_day - day - 1) * NS_PER_DAY;

		recorded_today |= day == today;
		if (day >= later_day)
			continue;
		if (silence_ns > keep_ns && later_day == today && !recorded_today)
			notice("the last record is %" PRId64
			       " days old by the clock, which may be wrong; --keep does not count those days",
			       today - day);
		if (silence_ns > keep_ns)
			now_ns -= silence_ns;
		if ((day + 1) * NS_PER_DAY <= now_ns - keep_ns)
			return day;
		later_day = day;
	}
	return -1;
}

bool archive_prune(const char *folder, struct archive_limits limits, int64_t now_ns,
		   struct error *error)
{
	if (!limits.keep_ns && !limits.max_bytes)
		return true;

	struct disk_usage usage = { .folder = file_open_folder(AT_FDCWD, folder) };
	bool ok = (usage.folder >= 0 && file_list_open(usage.folder, count_file, &usage)) ||
		  fail_errno(error, errno, "cannot read %s", folder);
	int64_t removed_day = -1;

	if (usage.files.count)
		qsort(usage.files.items, usage.files.count, sizeof(struct stored_file),
		      oldest_first);

	int64_t expired_day = last_expired_day(&usage, limits.keep_ns, now_ns);

	LIST_EACH(file, &usage.files) {
		bool old = file->day <= expired_day;
		bool large = limits.max_bytes && usage.bytes >= limits.max_bytes;

		if (ok && file->day != now_ns / NS_PER_DAY &&
		    (old || large || file->day == removed_day)) {
			ok = remove_file(folder, file, error);
			usage.bytes -= file->bytes;
			removed_day = file->day;
		}
	}
	file_close(&usage.folder);
	free(usage.files.items);
	if (!ok || !limits.max_bytes || usage.bytes < limits.max_bytes)
		return ok;
	fail(error,
	     "cannot record in %s: with no other day left, it holds %" PRId64
	     " bytes, which reaches --max-size",
	     folder, usage.bytes);
	return fail_remedy(error, "raise the limit, sample less often, or use --no-tasks");
}
