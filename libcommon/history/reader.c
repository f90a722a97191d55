#include "history/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "archive/reader.h"
#include "base/file.h"
#include "sysstat/safile.h"

static bool is_compressed(const char *start, size_t length)
{
	static const char *const magics[] = { "\x1f\x8b", "\xfd\x37zXZ", "BZh",
					      "\x28\xb5\x2f\xfd" };

	for (size_t i = 0; i < ARRAY_LEN(magics); i++)
		if (length >= strlen(magics[i]) && memcmp(start, magics[i], strlen(magics[i])) == 0)
			return true;
	return false;
}

/* A file with one of our names is ours, whatever has become of its start. */
static bool has_our_name(const char *path)
{
	enum archive_part part;
	int64_t day;

	return archive_parse_name(basename(path), &day, &part);
}

bool history_reader_open(struct history_reader *reader, const char *path, uint64_t sections,
			 struct error *error)
{
	int fd = file_open(AT_FDCWD, path);
	struct stat about;
	char start[32];

	*reader = (struct history_reader){ .path = path, .refusal = fd < 0 ? errno : 0 };
	if (fd < 0)
		return fail_errno(error, errno, "cannot read %s", path);

	ssize_t got = fstat(fd, &about) == 0 && S_ISREG(about.st_mode)
			      ? pread(fd, start, sizeof(start), 0)
			      : -1;
	if (got >= 0 && (has_our_name(path) || archive_recognises(start, (size_t)got)))
		return (reader->usekit = archive_reader_new(fd, sections));
	if (got >= 0 && safile_recognises(start, (size_t)got))
		return (reader->sysstat = safile_open(fd, path, sections, error));
	file_close(&fd);
	if (got < 0)
		return fail(error, "cannot read %s: it is not a plain file that can be read", path);
	if (is_compressed(start, (size_t)got))
		return fail(error, "cannot read %s: it is compressed, and has to be unpacked first",
			    path);
	return fail(error, "cannot read %s: it is %s", path,
		    got ? "an archive of neither sysrec nor sysstat" : "empty");
}

void history_reader_close(struct history_reader *reader)
{
	archive_reader_free(reader->usekit);
	safile_close(reader->sysstat);
	*reader = (struct history_reader){ 0 };
}

int64_t history_reader_seek(struct history_reader *reader, int64_t wall_ns)
{
	if (reader->usekit)
		return archive_seek(reader->usekit, wall_ns);
	return reader->sysstat && safile_start_ns(reader->sysstat) < wall_ns ? wall_ns : GAP;
}

bool history_reader_goes_back(struct history_reader *reader)
{
	return reader->usekit ? archive_goes_back(reader->usekit) : reader->sysstat != NULL;
}

struct entry history_reader_next(struct history_reader *reader)
{
	if (reader->usekit)
		return archive_next(reader->usekit);
	return reader->sysstat ? safile_next(reader->sysstat) : (struct entry){ .kind = ENTRY_END };
}

struct time_span history_reader_span(struct history_reader *reader)
{
	if (reader->usekit)
		return archive_span(reader->usekit);
	return reader->sysstat ? safile_span(reader->sysstat) : NO_TIME_SPAN;
}
