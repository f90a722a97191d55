/* Keeping an archive within its limits of age and size. */
#include "archive/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

struct stored {
	int64_t day, bytes;
	enum archive_part part;
};

struct census {
	int folder;
	LIST(struct stored) files;
	int64_t bytes;
};

static void count_file(void *context, const char *name, uint64_t inode)
{
	struct census *census = context;
	struct stored file;
	struct stat about;

	(void)inode;
	if (!archive_parse_name(name, &file.day, &file.part) ||
	    fstatat(census->folder, name, &about, AT_SYMLINK_NOFOLLOW) != 0 ||
	    !S_ISREG(about.st_mode))
		return;
	file.bytes = about.st_size;
	census->bytes += file.bytes;
	*LIST_ADD(&census->files) = file;
}

static int oldest_first(const void *a, const void *b)
{
	return COMPARE(((const struct stored *)a)->day, ((const struct stored *)b)->day);
}

static bool remove_file(const char *folder, const struct stored *file, struct error *error)
{
	char *path = archive_path(folder, file->day, file->part);
	bool ok = unlink(path) == 0 || errno == ENOENT ||
		  fail_errno(error, errno, "cannot remove %s", path);

	free(path);
	return ok;
}

bool archive_prune(const char *folder, struct archive_limits limits, int64_t now_ns,
		   struct error *error)
{
	if (!limits.keep_ns && !limits.max_bytes)
		return true;

	struct census census = { file_open_folder(AT_FDCWD, folder) };
	bool ok = (census.folder >= 0 && file_list_open(census.folder, count_file, &census)) ||
		  fail_errno(error, errno, "cannot read %s", folder);
	int64_t doomed_day = -1;

	if (census.files.count)
		qsort(census.files.items, census.files.count, sizeof(struct stored), oldest_first);
	LIST_EACH(file, &census.files) {
		bool old =
			limits.keep_ns && (file->day + 1) * NS_PER_DAY <= now_ns - limits.keep_ns;
		bool large = limits.max_bytes && census.bytes >= limits.max_bytes;

		if (ok && file->day != now_ns / NS_PER_DAY &&
		    (old || large || file->day == doomed_day)) {
			ok = remove_file(folder, file, error);
			census.bytes -= file->bytes;
			doomed_day = file->day;
		}
	}
	file_close(&census.folder);
	free(census.files.items);
	if (!ok || !limits.max_bytes || census.bytes < limits.max_bytes)
		return ok;
	fail(error,
	     "cannot record in %s: with no other day left, it holds %" PRId64
	     " bytes, which reaches --max-size",
	     folder, census.bytes);
	return fail_remedy(error, "raise the limit, sample less often, or use --no-tasks");
}
