#include "history/tape.h"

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

bool tape_open(struct tape *tape, const char *path, uint64_t sections, struct error *error)
{
	int fd = file_open(AT_FDCWD, path);
	struct stat about;
	char start[32];

	*tape = (struct tape){ path, .refusal = fd < 0 ? errno : 0 };
	if (fd < 0)
		return fail_errno(error, errno, "cannot read %s", path);

	ssize_t got = fstat(fd, &about) == 0 && S_ISREG(about.st_mode)
			      ? pread(fd, start, sizeof(start), 0)
			      : -1;
	if (got >= 0 && (has_our_name(path) || archive_recognises(start, (size_t)got)))
		return (tape->ours = archive_reader_new(fd, sections));
	if (got >= 0 && safile_recognises(start, (size_t)got))
		return (tape->theirs = safile_open(fd, path, sections, error));
	file_close(&fd);
	if (got < 0)
		return fail(error, "cannot read %s: it is not a plain file that can be read", path);
	if (is_compressed(start, (size_t)got))
		return fail(error, "cannot read %s: it is compressed, and has to be unpacked first",
			    path);
	return fail(error, "cannot read %s: it is %s", path,
		    got ? "an archive of neither sysrec nor sysstat" : "empty");
}

void tape_close(struct tape *tape)
{
	archive_reader_free(tape->ours);
	safile_close(tape->theirs);
	*tape = (struct tape){ 0 };
}

int64_t tape_seek(struct tape *tape, int64_t wall_ns)
{
	if (tape->ours)
		return archive_seek(tape->ours, wall_ns);
	return tape->theirs && safile_start_ns(tape->theirs) < wall_ns ? wall_ns : GAP;
}

bool tape_goes_back(struct tape *tape)
{
	return tape->ours ? archive_goes_back(tape->ours) : tape->theirs != NULL;
}

struct entry tape_next(struct tape *tape)
{
	if (tape->ours)
		return archive_next(tape->ours);
	return tape->theirs ? safile_next(tape->theirs) : (struct entry){ ENTRY_END };
}
