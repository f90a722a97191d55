#include "base/unpack.h"

#include <archive.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/library.h"
#include "base/mem.h"

#define SONAME "libarchive.so.13"
#define BLOCK_BYTES 65536

#define FUNCTION(name) LIBRARY_FUNCTION(archive_read_, name)
#define LOAD(name) LIBRARY_FIND(&reading, library, archive_read_, name)

static struct {
	FUNCTION(new);
	FUNCTION(support_filter_gzip);
	FUNCTION(support_filter_xz);
	FUNCTION(support_filter_bzip2);
	FUNCTION(support_filter_zstd);
	FUNCTION(support_format_raw);
	FUNCTION(open_fd);
	FUNCTION(next_header);
	FUNCTION(data);
	FUNCTION(free);
} reading;

struct packed {
	struct archive *archive;
	int fd;
};

static bool load_library(void)
{
	void *library = reading.free ? NULL : LIBRARY_OPEN(SONAME);

	return reading.free || (library && LOAD(new) && LOAD(support_filter_gzip) &&
				LOAD(support_filter_xz) && LOAD(support_filter_bzip2) &&
				LOAD(support_filter_zstd) && LOAD(support_format_raw) &&
				LOAD(open_fd) && LOAD(next_header) && LOAD(data) && LOAD(free));
}

static ssize_t read_packed(void *cookie, char *bytes, size_t room)
{
	ssize_t got = reading.data(((struct packed *)cookie)->archive, bytes, room);

	return got < 0 ? -1 : got;
}

static int close_packed(void *cookie)
{
	struct packed *packed = cookie;

	reading.free(packed->archive);
	close(packed->fd);
	free(packed);
	return 0;
}

FILE *unpack_open(int fd, const char *path, struct error *error)
{
	if (!load_library()) {
		close(fd);
		fail(error, "cannot read %s: if it is compressed, that needs " SONAME, path);
		fail_remedy(error, "install libarchive, or unpack the file");
		return NULL;
	}

	struct packed *packed = mem_alloc(1, sizeof(*packed));
	struct archive *archive = reading.new();
	struct archive_entry *entry;
	FILE *stream = NULL;

	*packed = (struct packed){ .archive = archive, .fd = fd };
	reading.support_filter_gzip(archive);
	reading.support_filter_xz(archive);
	reading.support_filter_bzip2(archive);
	reading.support_filter_zstd(archive);
	reading.support_format_raw(archive);
	if (reading.open_fd(archive, fd, BLOCK_BYTES) == ARCHIVE_OK &&
	    reading.next_header(archive, &entry) == ARCHIVE_OK)
		stream = fopencookie(
			packed, "r",
			(cookie_io_functions_t){ .read = read_packed, .close = close_packed });
	if (!stream) {
		close_packed(packed);
		fail(error, "cannot read %s: it is compressed, and damaged or cut short", path);
	}
	return stream;
}
