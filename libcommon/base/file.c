#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/scan.h"
#include "base/trust.h"

int file_open(int dir, const char *path)
{
	return openat(dir, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

int file_open_folder(int dir, const char *path)
{
	return openat(dir, path, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
}

void file_close(int *fd)
{
	int cause = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = cause;
}

const char *file_reread(int fd, struct buf *into, bool short_is_end)
{
	for (into->length = 0; into->length <= FILE_MAX_BYTES;) {
		char *end = buf_reserve(into, 4096);
		size_t room = into->capacity - into->length - 1;
		ssize_t got = TEMP_FAILURE_RETRY(pread(fd, end, room, (off_t)into->length));

		if (got < 0)
			return NULL;
		into->length += (size_t)got;
		if (got == 0 || (short_is_end && (size_t)got < room))
			return buf_string(into);
	}
	errno = EFBIG;
	return NULL;
}

static const char *read_path(int dir, const char *path, struct buf *into, bool short_is_end)
{
	int fd = file_open(dir, path);
	const char *text = fd < 0 ? NULL : file_reread(fd, into, short_is_end);

	file_close(&fd);
	return text;
}

const char *file_read(int dir, const char *path, struct buf *into)
{
	return read_path(dir, path, into, false);
}

const char *file_read_record(int dir, const char *path, struct buf *into)
{
	return read_path(dir, path, into, true);
}

const char *file_text(int dir, struct buf *into, const char *format, ...)
{
	struct buf path = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&path, format, args);
	va_end(args);

	const char *text = file_read_record(dir, buf_string(&path), into);

	buf_free(&path);
	return text ? text : "";
}

int64_t file_read_number(int dir, const char *path)
{
	char digits[32] = "";
	const char *p = digits;
	int fd = file_open(dir, path);
	bool got = fd >= 0 && read(fd, digits, sizeof(digits) - 1) > 0;

	file_close(&fd);
	return got ? scan_signed(&p) : GAP;
}

static bool is_subfolder(const struct dirent64 *entry)
{
	return (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) &&
	       strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

/* opendir would add a 32 KB allocation and two system calls to each of thousands of folders. */
static bool list(int folder, bool folders_only, file_visitor *visit, void *context)
{
	_Alignas(struct dirent64) char entries[16384];
	ssize_t got;

	while ((got = getdents64(folder, entries, sizeof(entries))) > 0) {
		for (ssize_t at = 0; at < got;) {
			const struct dirent64 *entry = (const void *)(entries + at);

			if (folders_only ? is_subfolder(entry) : entry->d_name[0] != '.')
				visit(context, entry->d_name, entry->d_ino);
			at += entry->d_reclen;
		}
	}
	return got == 0;
}

bool file_list_open(int folder, file_visitor *visit, void *context)
{
	return list(folder, false, visit, context);
}

bool file_list_folders(int folder, file_visitor *visit, void *context)
{
	return list(folder, true, visit, context);
}

bool file_list(int dir, const char *path, file_visitor *visit, void *context)
{
	int folder = file_open_folder(dir, path);
	bool listed = folder >= 0 && file_list_open(folder, visit, context);

	file_close(&folder);
	return listed;
}

bool file_write(int fd, const void *bytes, size_t length)
{
	for (size_t done = 0; done < length;) {
		ssize_t put = write(fd, (const char *)bytes + done, length - done);

		if (put >= 0)
			done += (size_t)put;
		else if (errno == EAGAIN) /* someone who shares it made it non-blocking */
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (errno != EINTR)
			return false;
	}
	return true;
}

bool file_is_within(const char *path, const char *ancestor)
{
	size_t length = strcmp(ancestor, "/") == 0 ? 0 : strlen(ancestor);

	return path && strncmp(path, ancestor, length) == 0 &&
	       (!path[length] || path[length] == '/');
}

int file_open_plain(const char *path)
{
	struct stat about;
	int fd = stat(path, &about) == 0 && S_ISREG(about.st_mode) && trust_path(path, TRUST_LINKS)
			 ? file_open(AT_FDCWD, path)
			 : -1;

	/* The kernel's own files pass for plain ones, but a read of some never ends or takes data
	 * away. */
	if (fd >= 0 && (fstat(fd, &about) != 0 || !S_ISREG(about.st_mode) ||
			(!about.st_size && strcmp(path, "/proc/kallsyms") != 0)))
		file_close(&fd);
	return fd;
}

const char *file_temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && folder[0] ? folder : "/tmp";
}

int file_temporary(void)
{
	char *path = mem_format("%s/usekit.XXXXXX", file_temporary_folder());
	int fd = mkostemp(path, O_CLOEXEC);

	if (fd >= 0)
		unlink(path);
	free(path);
	return fd;
}

static void add_entry(void *names, const char *name, uint64_t inode)
{
	(void)inode;
	*LIST_ADD((string_list *)names) = mem_string(name);
}

string_list file_list_sorted(const char *path)
{
	string_list names = { 0 };

	file_list(AT_FDCWD, path, add_entry, &names);
	string_list_sort(&names);
	return names;
}
