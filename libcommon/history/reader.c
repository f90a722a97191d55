#include "history/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/folder.h"
#include "archive/reader.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/strings.h"
#include "sysstat/safile.h"

bool history_reader_open(struct history_reader *reader, const char *path, uint64_t sections,
			 struct error *error)
{
	int fd = file_open(AT_FDCWD, path);
	struct stat about;
	char start[32];
	enum archive_part part;
	/* A file with one of our names is ours, whatever has become of its start. */
	bool is_named = archive_parse_name(basename(path), &(int64_t){ 0 }, &part);

	*reader = (struct history_reader){ .path = path, .refusal = fd < 0 ? errno : 0 };
	if (fd < 0)
		return fail_errno(error, errno, "cannot read %s", path);

	ssize_t got = fstat(fd, &about) == 0 && S_ISREG(about.st_mode)
			      ? pread(fd, start, sizeof(start), 0)
			      : -1;
	if (got >= 0 && is_named && part == ARCHIVE_PROFILE)
		return (reader->usekit = archive_reader_of_profile(fd));
	if (got >= 0 && (is_named || archive_recognises(start, (size_t)got)))
		return (reader->usekit = archive_reader_new(fd, sections));
	if (got > 0)
		return (reader->sysstat = safile_open(fd, path, sections, error));
	file_close(&fd);
	return fail(error, "cannot read %s: it is %s", path,
		    got ? "not a plain file that can be read" : "empty");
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

void history_tell_of_loss(const char *path, int64_t bytes, const char *why, int64_t after_ns,
			  int64_t before_ns)
{
	struct buf when = { 0 };

	if (after_ns != GAP)
		buf_printf(&when, " after %s", clock_moment_words(after_ns).text);
	if (before_ns != INT64_MAX)
		buf_printf(&when, "%s before %s", when.length ? " and" : "",
			   clock_moment_words(before_ns).text);
	notice("%s: lost %" PRId64 " byte%s%s: %s", path, bytes, string_plural((double)bytes, "s"),
	       buf_string(&when), why);
	buf_free(&when);
}
