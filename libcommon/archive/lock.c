#include "archive/lock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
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

bool folder_check_own(int fd, const char *path, struct stat *about, struct error *error)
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
	} else if (!folder_check_own(lock, path, &(struct stat){ 0 }, error)) {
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
	int64_t deadline_ns = clock_monotonic_ns() + LOCK_PATIENCE_S * NS_PER_S;

	while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
		if (errno != EWOULDBLOCK)
			return fail_errno(error, errno, "cannot lock %s", folder);
		if (clock_monotonic_ns() > deadline_ns) {
			fail(error, "cannot lock %s: another writer has held it for %d seconds",
			     folder, LOCK_PATIENCE_S);
			return fail_remedy(error, "lslocks shows which");
		}
		if (signals_take_stop().signal)
			return fail(error, "cannot lock %s: stopped while another writer held it",
				    folder);
		clock_pause(LOCK_POLL_NS);
	}
	return true;
}

void folder_lock_release(int lock)
{
	flock(lock, LOCK_UN);
}
