#include "archive/appender.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "base/file.h"
#include "base/trust.h"

static bool leave_file(struct appender *appender, struct error *error)
{
	if (!appender->path)
		return true;

	bool ok = !appender->unsynced || fdatasync(appender->log.file.fd) == 0 ||
		  fail_errno(error, errno, "cannot write %s", appender->path);

	log_close(&appender->log);
	free(appender->path);
	appender->path = NULL;
	appender->unsynced = false;
	return ok;
}

/* Still the file of that name, and no shorter than we knew it. */
static bool is_current(const struct appender *appender, int64_t day, struct stat *named)
{
	struct stat held;

	return appender->path && appender->day == day && lstat(appender->path, named) == 0 &&
	       fstat(appender->log.file.fd, &held) == 0 && held.st_ino == named->st_ino &&
	       named->st_size >= appender->log.file.size;
}

static int open_or_create(struct appender *appender, const char *path, bool create)
{
	const int flags = O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK;
	mode_t mode = archive_part_mode(appender->part);
	int fd = open(path, flags);

	if (fd < 0 && errno == ENOENT && create &&
	    (fd = open(path, flags | O_CREAT | O_EXCL, mode)) >= 0) {
		fchmod(fd, mode);
		appender->created = true;
	}
	return fd;
}

static bool open_file(struct appender *appender, int64_t day, bool create, struct stat *about,
		      struct error *error)
{
	char *path = archive_path(appender->folder, day, appender->part);
	int fd = open_or_create(appender, path, create);

	if (fd < 0 ? fail_errno(error, errno, "cannot write %s", path)
		   : folder_check_own(fd, path, about, error)) {
		appender->path = path;
		appender->day = day;
		log_open(&appender->log, fd, appender->payload);
		log_seek(&appender->log, INT64_MAX);
		return true;
	}
	free(path);
	return false;
}

bool appender_enter(struct appender *appender, int64_t wall_ns, bool create, struct error *error)
{
	int64_t day = wall_ns / NS_PER_DAY;
	struct stat about;

	if (!is_current(appender, day, &about) &&
	    !(leave_file(appender, error) && open_file(appender, day, create, &about, error)))
		return false;
	log_read_to_end(&appender->log, about.st_size);
	return true;
}

bool appender_add(struct appender *appender, bool key, struct log_time time,
		  const struct buf *content, struct error *error)
{
	bool ok = log_append(&appender->log, appender->path, key, time, content, error);

	appender->unsynced |= ok;
	return ok;
}

bool appender_add_note(struct appender *appender, int64_t wall_ns, const char *text,
		       struct error *error)
{
	bool ok = log_append_note(&appender->log, appender->path, wall_ns, text, error);

	appender->unsynced |= ok;
	return ok;
}

bool appender_close(struct appender *appender, struct error *error)
{
	bool ok = leave_file(appender, error);

	if (appender->created) {
		int folder = file_open_folder(AT_FDCWD, appender->folder);

		fsync(folder);
		file_close(&folder);
	}
	return ok;
}
