/* Reading whole files and listing folders. `dir` is a descriptor or AT_FDCWD. A failure leaves
 * its cause in errno. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "base/buf.h"
#include "base/strings.h"

/* Above /proc/interrupts on 8,192 CPUs; a longer file fails with EFBIG. */
#define FILE_MAX_BYTES (256 << 20)

/* Opens for reading without waiting on a FIFO, adopting a terminal or leaking across exec. */
int file_open(int dir, const char *path);
int file_open_folder(int dir, const char *path);
/* Closes *fd if it is open, sets it to -1 and leaves errno alone. */
void file_close(int *fd);

/* Each replaces the contents of `into` and returns them as a string, or returns NULL. */
const char *file_reread(int fd, struct buf *into, bool short_is_end);
const char *file_read(int dir, const char *path, struct buf *into);
/* Saves a system call, for files that the kernel writes in one piece: a short read is the end. */
const char *file_read_record(int dir, const char *path, struct buf *into);
/* The same for a path that is formatted, and "" for a file that cannot be read. */
const char *file_text(int dir, struct buf *into, const char *format, ...) PRINTF_LIKE(3, 4);

/* The signed number that a file starts with, or GAP. */
int64_t file_read_number(int dir, const char *path);

/* Calls `visit` with the name and inode of each entry that does not start with a dot. */
typedef void file_visitor(void *context, const char *name, uint64_t inode);
bool file_list(int dir, const char *path, file_visitor *visit, void *context);
/* The same for a folder that was just opened. */
bool file_list_open(int folder, file_visitor *visit, void *context);

/* The same for the entries that may be folders, even if they start with a dot. */
bool file_list_folders(int folder, file_visitor *visit, void *context);

/* The names of its entries, sorted; none if it cannot be read. */
string_list file_list_sorted(const char *path);

/* Writes everything, through signals and short writes. */
bool file_write(int fd, const void *bytes, size_t length);

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether a path, which may be NULL, is that one or lies below it. Both start with a slash. */
bool file_is_within(const char *path, const char *ancestor);
/* For a path that a file names: it opens only a plain file, so no device notices, and follows no
 * planted link. */
int file_open_plain(const char *path);
/* A file without a name, open for reading and writing, in the folder that TMPDIR gives. */
int file_temporary(void);
const char *file_temporary_folder(void);
