#include "archive/appender.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "base/file.h"
#include "base/trust.h"
#include "cli/signals.h"

#define LOCK_PATIENCE_S 30
#define RUNNING_LOCK "running"
#define LOCK_POLL_NS (4 * NS_PER_MS)

static bool make_folder(const char *path, mode_t mode)
{
	return mkdir(path, mode) == 0 ? chmod(path, mode) == 0 : errno == EEXIST;
}

static bool make_with_parents(const char *path)
{
	char *parent = mem_string(path);

	for (char *slash = parent; (slash = strchr(slash + 1, '/')) && slash[1]; *slash = '/') {
		*slash = '\0';
		make_folder(parent, geteuid() == 0 ? 0755 : 0700);
	}
	free(parent);
	return make_folder(path, 0755);
}

/* Its owner could read what we append, or hold it locked. Takes over `fd` if it fails. */
static bool check_own(int fd, const char *path, struct stat *about, struct error *error)
{
	if (fstat(fd, about) == 0 && S_ISREG(about->st_mode) && about->st_uid == geteuid() &&
	    (about->st_nlink == 1 || trust_path(path, TRUST_ENTRY)))
		return true;
	file_close(&fd);
	return fail(error, "cannot write %s: %s", path,
		    !S_ISREG(about->st_mode) ? "it is not a plain file"
		    : about->st_uid != geteuid()
			    ? "it belongs to another user"
			    : "it has a second name, which may be another user's doing");
}

static int open_lock(const char *folder, const char *name, struct error *error)
{
	if (!trust_check(folder, TRUST_ENTRY, "write to", error))
		return -1;

	/* Whoever could open it could hold it, and so stop the recording. */
	const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, mode = 0600;
	char *path = mem_format("%s/%s%s.lock", folder, name[0] ? "." : "", name);
	int lock = open(path, flags, mode);

	if (lock < 0 && errno == ENOENT && make_with_parents(folder))
		lock = open(path, flags, mode);
	if (lock < 0) {
		int cause = errno;

		fail_errno(error, cause, "cannot write to %s", folder);
		if (cause == EACCES || cause == EROFS || cause == ENOTDIR)
			fail_remedy(error,
				    "name a folder of yours with --archive or USEKIT_ARCHIVE");
	} else if (!check_own(lock, path, &(struct stat){ 0 }, error)) {
		lock = -1;
	}
	free(path);
	return lock;
}

int folder_lock_open(const char *folder, struct error *error)
{
	return open_lock(folder, "", error);
}

int folder_claim(const char *folder, enum archive_part part, struct error *error)
{
	int lock = open_lock(folder, archive_parts[part].name, error);

	if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
		fail(error, "cannot record %s in %s: another sysrec does so already",
		     archive_parts[part].contents, folder);
		file_close(&lock);
	}
	return lock;
}

int folder_attend(const char *folder, struct error *error)
{
	int lock = open_lock(folder, RUNNING_LOCK, error);

	if (lock >= 0)
		flock(lock, LOCK_SH);
	return lock;
}

bool folder_is_attended(const char *folder)
{
	int lock = open_lock(folder, RUNNING_LOCK, &(struct error){ 0 });
	bool attended = lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0;

	file_close(&lock);
	return attended;
}

bool folder_lock_take(int lock, const char *folder, struct error *error)
{
	int64_t deadline_ns = clock_now_ns(CLOCK_MONOTONIC) + LOCK_PATIENCE_S * NS_PER_S;

	while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
		if (errno != EWOULDBLOCK)
			return fail_errno(error, errno, "cannot lock %s", folder);
		if (clock_now_ns(CLOCK_MONOTONIC) > deadline_ns) {
			fail(error, "cannot lock %s: another writer has held it for %d seconds",
			     folder, LOCK_PATIENCE_S);
			return fail_remedy(error, "lslocks shows which");
		}
		if (signals_take_stop().signal)
			return fail(error, "cannot lock %s: stopped while another writer held it",
				    folder);
		nanosleep(&(struct timespec){ .tv_nsec = LOCK_POLL_NS }, NULL);
	}
	return true;
}

void folder_lock_release(int lock)
{
	flock(lock, LOCK_UN);
}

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
		   : check_own(fd, path, about, error)) {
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
