#include "base/draft.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/strings.h"

#define WRITING (O_WRONLY | O_CLOEXEC | O_NOCTTY)

static char *name_beside(const char *target)
{
	char name[48];

	snprintf(name, sizeof(name), ".usekit.%d.%llx", getpid(),
		 (unsigned long long)clock_now_ns(CLOCK_REALTIME));
	return string_path_beside(target, name);
}

/* One without a name leaves nothing behind if we are killed, but takes /proc to be given one. */
static int create_beside(struct draft *draft)
{
	char *folder = string_path_beside(draft->target, ".");
	int fd = access("/proc/self/fd", X_OK) == 0 ? open(folder, WRITING | O_TMPFILE, 0666) : -1;

	free(folder);
	if (fd >= 0)
		return fd;
	draft->name = name_beside(draft->target);
	return open(draft->name, WRITING | O_CREAT | O_EXCL, 0666);
}

/* /dev/stdout may lead to a plain file, which the shell has opened and wants written to. */
static bool is_replaceable(const char *path, const struct stat *old)
{
	return S_ISREG(old->st_mode) && old->st_nlink == 1 && !file_is_within(path, "/proc") &&
	       !string_starts_with(path, "/dev/std") && !file_is_within(path, "/dev/fd");
}

/* A file on another device than its folder is mounted there. */
static bool take_after(int fd, const struct stat *old)
{
	struct stat own;

	return fstat(fd, &own) == 0 && own.st_dev == old->st_dev &&
	       fchown(fd, old->st_uid, old->st_gid) == 0 && fchmod(fd, old->st_mode & 0777) == 0;
}

int draft_open(struct draft *draft, const char *path)
{
	int old_fd = open(path, WRITING), fd = -1;
	struct stat old = { 0 };

	*draft = (struct draft){ 0 };
	if (old_fd < 0 && errno == ENOENT && lstat(path, &old) == 0)
		return open(path, WRITING | O_CREAT, 0666); /* a link to what is not there yet */
	if (old_fd < 0 && (errno != ENOENT || !*basename(path)))
		return -1;
	if (old_fd < 0) {
		draft->target = mem_string(path);
		return create_beside(draft);
	}
	if (fstat(old_fd, &old) == 0 && is_replaceable(path, &old) &&
	    (draft->target = realpath(path, NULL)) && (fd = create_beside(draft)) >= 0 &&
	    take_after(fd, &old)) {
		close(old_fd);
		return fd;
	}
	file_close(&fd);
	draft_free(draft);
	draft->in_place = S_ISREG(old.st_mode);
	return old_fd;
}

bool draft_begin(struct draft *draft, int fd)
{
	bool ok = !draft->in_place || ftruncate(fd, 0) == 0;

	draft->in_place = false;
	return ok;
}

bool draft_publish(struct draft *draft, int fd)
{
	char open_file[32];

	if (!draft->target)
		return draft_begin(draft, fd);
	if (!draft->name) {
		draft->name = name_beside(draft->target);
		snprintf(open_file, sizeof(open_file), "/proc/self/fd/%d", fd);
		if (linkat(AT_FDCWD, open_file, AT_FDCWD, draft->name, AT_SYMLINK_FOLLOW) != 0)
			return false;
	}
	if (rename(draft->name, draft->target) != 0)
		return false;
	free(draft->name);
	free(draft->target);
	*draft = (struct draft){ 0 };
	return true;
}

void draft_free(struct draft *draft)
{
	int cause = errno;

	if (draft->name)
		unlink(draft->name);
	free(draft->name);
	free(draft->target);
	*draft = (struct draft){ 0 };
	errno = cause;
}
