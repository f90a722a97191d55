/* Where runtimes leave the names of their code, and which of those files to believe. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/scan.h"
#include "base/strings.h"
#include "base/trust.h"
#include "symbol/jit.h"

bool jit_is_anonymous(const char *path)
{
	static const char *const starts[] = { "//anon", "/dev/zero", "/anon_hugepage", "[stack",
					      "[heap]", "/SYSV",     "[anon:",	       "/memfd:" };

	for (size_t i = 0; i < ARRAY_LEN(starts); i++)
		if (string_starts_with(path, starts[i]))
			return true;
	return false;
}

bool jit_is_dump(const char *path)
{
	const char *name = basename(path);

	return path[0] == '/' && scan_prefix(&name, "jit-") && scan_number(&name) != GAP &&
	       strstr(name, ".dump");
}

char *jit_map_path(int64_t pid)
{
	return mem_format("/tmp/perf-%" PRId64 ".map", pid);
}

int jit_open(const char *path, int64_t pid)
{
	char *process = mem_format("/proc/%" PRId64, pid);
	struct stat about, owner;
	int fd = file_open_plain(path);

	if (!trust_path(path, TRUST_ENTRY) &&
	    (fstat(fd, &about) != 0 || stat(process, &owner) != 0 || owner.st_uid != about.st_uid ||
	     about.st_nlink > 1)) {
		file_close(&fd);
		errno = EPERM;
	}
	free(process);
	return fd;
}

/* It is the last of NSpid. */
int64_t jit_own_pid(int64_t pid)
{
	char *path = mem_format("/proc/%" PRId64 "/status", pid);
	struct buf text = { 0 };
	const char *p = scan_find_key(file_read(AT_FDCWD, path, &text) ? text.data : "", "NSpid:");

	for (int64_t next; (next = scan_number(&p)) != GAP;)
		pid = next;
	buf_free(&text);
	free(path);
	return pid;
}

int jit_open_map(int64_t pid)
{
	char *inside = mem_format("/proc/%" PRId64 "/root/tmp/perf-%" PRId64 ".map", pid,
				  jit_own_pid(pid)),
	     *outside = jit_map_path(pid);
	int fd = jit_open(inside, pid);

	errno = ENOENT;
	fd = fd < 0 ? jit_open(outside, pid) : fd;
	free(outside);
	free(inside);
	return fd;
}
