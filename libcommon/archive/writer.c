#include "archive/writer.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/chain.h"
#include "archive/folder.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/trust.h"
#include "cli/signals.h"

#define LOCK_PATIENCE_S 30
#define LOCK_POLL_NS (4 * NS_PER_MS)
#define MIN_SPACING_NS (10 * NS_PER_MS)

/* One part's file for one day. A reader follows its end, so that what is built on is what was
 * really written, by us or by another. */
struct day_file {
	char *path;
	int64_t day;
	struct archive_reader *tail;
	bool unsynced;
};

struct archive_writer {
	const char *folder;
	int lock;
	bool created; /* a file, so the folder has to be flushed too */
	struct day_file files[ARCHIVE_PARTS];
};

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

struct archive_writer *archive_writer_open(const char *folder, struct error *error)
{
	if (!trust_check(folder, TRUST_ENTRY, "write to", error))
		return NULL;

	/* Whoever could open it could hold it, and so stop the recording. */
	const int flags = O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, mode = 0600;
	char *path = mem_format("%s/.lock", folder);
	int lock = open(path, flags, mode);

	if (lock < 0 && errno == ENOENT && make_with_parents(folder))
		lock = open(path, flags, mode);

	int cause = errno;
	bool own = lock < 0 || check_own(lock, path, &(struct stat){ 0 }, error);

	free(path);
	if (!own)
		return NULL;
	if (lock < 0) {
		fail_errno(error, cause, "cannot write to %s", folder);
		if (cause == EACCES || cause == EROFS || cause == ENOTDIR)
			fail_remedy(error,
				    "name a folder of yours with --archive or USEKIT_ARCHIVE");
		return NULL;
	}

	struct archive_writer *writer = mem_alloc(1, sizeof(*writer));

	writer->folder = folder;
	writer->lock = lock;
	return writer;
}

static bool leave_file(struct day_file *file, struct error *error)
{
	bool ok = !file->unsynced || fdatasync(file->tail->file.fd) == 0 ||
		  fail_errno(error, errno, "cannot write %s", file->path);

	archive_reader_free(file->tail);
	free(file->path);
	*file = (struct day_file){ 0 };
	return ok;
}

bool archive_writer_close(struct archive_writer *writer, struct error *error)
{
	bool ok = true;

	file_close(&writer->lock);
	for (int part = 0; part < ARCHIVE_PARTS; part++)
		ok &= leave_file(&writer->files[part], error);
	if (writer->created) {
		int folder = file_open_folder(AT_FDCWD, writer->folder);

		fsync(folder);
		file_close(&folder);
	}
	free(writer);
	return ok;
}

static void catch_up(struct archive_reader *tail, int64_t size)
{
	tail->file.size = size;
	while (archive_next(tail).kind != ENTRY_END)
		continue;
}

/* Still the file of that name, and no shorter than we knew it. */
static bool is_current(const struct day_file *file, int64_t day, struct stat *named)
{
	struct stat held;

	return file->tail && file->day == day && lstat(file->path, named) == 0 &&
	       fstat(file->tail->file.fd, &held) == 0 && held.st_ino == named->st_ino &&
	       named->st_size >= file->tail->file.size;
}

static int open_or_create(struct archive_writer *writer, const char *path, mode_t mode, bool create)
{
	const int flags = O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK;
	int fd = open(path, flags);

	if (fd < 0 && errno == ENOENT && create &&
	    (fd = open(path, flags | O_CREAT | O_EXCL, mode)) >= 0) {
		fchmod(fd, mode);
		writer->created = true;
	}
	return fd;
}

static bool enter_file(struct archive_writer *writer, enum archive_part part, int64_t day,
		       bool create, struct error *error)
{
	struct day_file *file = &writer->files[part];
	struct stat about;

	if (is_current(file, day, &about)) {
		catch_up(file->tail, about.st_size);
		return true;
	}
	if (!leave_file(file, error))
		return false;
	file->path = archive_path(writer->folder, day, part);
	file->day = day;

	int fd = open_or_create(writer, file->path, part == ARCHIVE_TASKS ? 0600 : 0644, create);

	if (fd < 0)
		return fail_errno(error, errno, "cannot write %s", file->path);
	if (!check_own(fd, file->path, &about, error))
		return false;
	file->tail = archive_reader_new(fd, archive_sections(part));
	archive_seek(file->tail, INT64_MAX);
	catch_up(file->tail, about.st_size);
	return true;
}

static void pause_for(int64_t ns)
{
	nanosleep(&(struct timespec){ 0, (long)ns }, NULL);
}

bool archive_lock(struct archive_writer *writer, struct error *error)
{
	int64_t deadline_ns = clock_now_ns(CLOCK_MONOTONIC) + LOCK_PATIENCE_S * NS_PER_S;
	struct error ignored;

	while (flock(writer->lock, LOCK_EX | LOCK_NB) != 0) {
		if (errno != EWOULDBLOCK)
			return fail_errno(error, errno, "cannot lock %s", writer->folder);
		if (clock_now_ns(CLOCK_MONOTONIC) > deadline_ns) {
			fail(error, "cannot lock %s: another writer has held it for %d seconds",
			     writer->folder, LOCK_PATIENCE_S);
			return fail_remedy(error, "lslocks shows which");
		}
		if (signals_take_stop().signal)
			return fail(error, "cannot lock %s: stopped while another writer held it",
				    writer->folder);
		pause_for(LOCK_POLL_NS);
	}
	if (enter_file(writer, ARCHIVE_SYSTEM, clock_now_ns(CLOCK_REALTIME) / NS_PER_DAY, false,
		       &ignored)) {
		int64_t since_ns =
			clock_now_ns(CLOCK_BOOTTIME) -
			writer->files[ARCHIVE_SYSTEM].tail->decoder.snapshot.at.steady_ns;

		if (since_ns >= 0 && since_ns < MIN_SPACING_NS)
			pause_for(MIN_SPACING_NS - since_ns);
	}
	return true;
}

void archive_unlock(struct archive_writer *writer)
{
	flock(writer->lock, LOCK_UN);
}

static bool write_frame(struct day_file *file, enum frame_kind kind, const struct buf *body,
			struct error *error)
{
	const struct frame_file *end = &file->tail->file;
	struct buf out = { 0 };

	if (end->size < ARCHIVE_HEADER_BYTES)
		buf_puts(&out, &ARCHIVE_HEADER[end->size]);
	frame_put(&out, kind, kind == FRAME_DELTA ? file->tail->chain.checksum : 0, body);

	bool ok = file_write(end->fd, out.data, out.length) ||
		  fail_errno(error, errno, "cannot write %s", file->path);

	if (!ok && ftruncate(end->fd, end->size) == 0)
		fail_remedy(error,
			    "what it held is intact; --keep and --max-size bound an archive");
	file->unsynced |= ok;
	buf_free(&out);
	return ok;
}

static bool can_build_on(const struct archive_reader *tail, const struct buf *description,
			 const struct moment *at)
{
	const struct buf *known = &tail->decoder.description;

	return tail->chain.samples && tail->chain.samples < ARCHIVE_KEY_SAMPLES &&
	       at->steady_ns - tail->chain.key_steady_ns < ARCHIVE_KEY_NS &&
	       at->wall_ns >= tail->decoder.snapshot.at.wall_ns &&
	       known->length == description->length &&
	       memcmp(known->data, description->data, known->length) == 0;
}

static bool append_part(struct day_file *file, uint64_t sections, const struct snapshot *sample,
			struct error *error)
{
	struct archive_reader *tail = file->tail;
	struct snapshot *before = &tail->decoder.snapshot;
	struct key_head head = tail->chain.head;
	struct buf description = { 0 }, plain = { 0 }, body = { 0 };

	encode_description(&description, &sample->host, sections);

	bool key = !can_build_on(tail, &description, &sample->at);

	if (key) {
		buf_varint(&body, ARCHIVE_VERSION);
		buf_varint(&body, (uint64_t)MAX(head.latest_ns, sample->at.wall_ns));
		buf_varint(&body, head.went_back || sample->at.wall_ns < head.latest_ns);
		buf_counted(&plain, description.data, description.length);
		snapshot_clear(before);
		before->at = (struct moment){ 0 };
		tail->chain.samples = 0;
	}
	encode_sample(&plain, before, sample, sections);
	frame_pack(&body, &plain);

	bool ok = plain.length < FRAME_MAX_BYTES - FRAME_MAX_BYTES / 128
			  ? write_frame(file, key ? FRAME_KEY : FRAME_DELTA, &body, error)
			  : fail(error, "cannot write %s: a record may hold 254 MiB", file->path);

	buf_free(&description);
	buf_free(&plain);
	buf_free(&body);
	return ok;
}

bool archive_append(struct archive_writer *writer, const struct snapshot *sample,
		    struct error *error)
{
	if (sample->at.wall_ns < 0 || sample->at.wall_ns > CLOCK_MAX_NS)
		return fail(error, "cannot record: the clock is not between 1970 and 2100");
	for (int part = 0; part < ARCHIVE_PARTS; part++) {
		uint64_t sections = archive_sections(part);

		if (snapshot_collected(sample) & sections &&
		    !(enter_file(writer, part, sample->at.wall_ns / NS_PER_DAY, true, error) &&
		      append_part(&writer->files[part], sections, sample, error)))
			return false;
	}
	return true;
}

bool archive_note(struct archive_writer *writer, int64_t wall_ns, const char *text,
		  struct error *error)
{
	struct buf body = { 0 };

	buf_varint(&body, (uint64_t)wall_ns);
	buf_counted(&body, text, strlen(text));

	bool ok = enter_file(writer, ARCHIVE_SYSTEM, wall_ns / NS_PER_DAY, true, error) &&
		  write_frame(&writer->files[ARCHIVE_SYSTEM], FRAME_NOTE, &body, error);

	buf_free(&body);
	return ok;
}
