#include "archive/log.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/scan.h"

#define VERSION 1
/* Stuffing adds a byte in 254, and the frame still has to fit. */
#define MAX_CONTENT_BYTES (FRAME_MAX_BYTES - FRAME_MAX_BYTES / 128)

static int64_t header_differences(const char *start, size_t length)
{
	int64_t count = 0;

	for (size_t i = 0; i < MIN(length, (size_t)ARCHIVE_HEADER_BYTES); i++)
		count += start[i] != ARCHIVE_HEADER[i];
	return count;
}

bool log_recognises(const char *start, size_t length)
{
	return length &&
	       header_differences(start, length) <= (length >= ARCHIVE_HEADER_BYTES ? 2 : 0);
}

static int64_t size_of(int fd)
{
	struct stat about;

	return fstat(fd, &about) == 0 ? about.st_size : 0;
}

void log_open(struct frame_log *log, int fd, struct log_payload payload)
{
	char header[ARCHIVE_HEADER_BYTES];
	ssize_t got = pread(fd, header, sizeof(header), 0);

	*log = (struct frame_log){
		.file = { .fd = fd, .size = size_of(fd), .offset = ARCHIVE_HEADER_BYTES },
		.payload = payload,
		.header_damage_bytes = got == sizeof(header)
					       ? header_differences(header, sizeof(header))
					       : MAX(got, 0),
	};
}

void log_close(struct frame_log *log)
{
	file_close(&log->file.fd);
	frame_file_free(&log->file);
	buf_free(&log->content);
	buf_free(&log->note);
}

static struct key_header take_key_header(struct cursor *body)
{
	struct key_header header = { .version = cursor_varint(body) };

	header.latest_ns = (int64_t)cursor_varint(body);
	header.went_back = cursor_varint(body) & 1;
	return header;
}

/* The offset of the first sound key frame from `from` and before `to`, or -1. */
static int64_t find_key(struct frame_file *file, int64_t from, int64_t to,
			struct key_header *header)
{
	struct log_frame frame;

	for (file->offset = from; file->offset < to && frame_next(file, &frame);) {
		if (frame.kind != FRAME_KEY)
			continue;

		struct cursor body = frame_open(file, &frame, 0);

		*header = take_key_header(&body);
		if (!body.failed)
			return frame.offset;
	}
	return -1;
}

/* The last key frame up to which every record is earlier than that, or -1. */
static int64_t bisect(struct frame_file *file, int64_t wall_ns, struct key_header *found)
{
	int64_t low = ARCHIVE_HEADER_BYTES, high = file->size, best = -1;
	struct key_header header;

	/* The last of all is near the end, so the first guesses are too. */
	for (int64_t reach = wall_ns == INT64_MAX ? 8192 : high; low < high;
	     reach = MIN(2 * reach, high)) {
		int64_t middle = MAX(low + (high - low) / 2, high - reach);
		int64_t key = find_key(file, middle, high, &header);

		if (key >= 0 && header.latest_ns < wall_ns) {
			*found = header;
			best = key;
			low = key + 1;
		} else {
			high = middle;
		}
	}
	return best;
}

int64_t log_seek(struct frame_log *log, int64_t wall_ns)
{
	struct key_header header = { .latest_ns = GAP };

	log->file.size = size_of(log->file.fd);
	log->file.window.length = 0;

	int64_t key = bisect(&log->file, wall_ns, &header);

	log->file.offset = key < 0 ? ARCHIVE_HEADER_BYTES : key;
	log->chain = (struct log_chain){ 0 };
	log->held.kind = LOG_END;
	return header.latest_ns;
}

bool log_goes_back(struct frame_log *log)
{
	int64_t offset = log->file.offset;
	struct key_header header = { 0 };

	bisect(&log->file, INT64_MAX, &header);
	log->file.offset = offset;
	return header.went_back;
}

static struct log_entry take_record(struct frame_log *log, const struct log_frame *frame,
				    struct cursor body)
{
	struct log_chain *chain = &log->chain;
	bool key = frame->kind == FRAME_KEY;
	struct log_time time;

	if (key)
		*chain = (struct log_chain){ .header = take_key_header(&body) };
	if (chain->header.version > VERSION ||
	    !log->payload.decode(log->payload.state, key, frame_unpack(&body, &log->content),
				 &time)) {
		chain->records = 0;
		return (struct log_entry){ .kind = LOG_LOSS };
	}
	chain->records++;
	chain->checksum = frame->checksum;
	chain->first = key ? time : chain->first;
	chain->last = time;
	chain->header.latest_ns = MAX(chain->header.latest_ns, time.wall_ns);
	return (struct log_entry){ .kind = LOG_RECORD, .wall_ns = time.wall_ns };
}

static struct log_entry take_note(struct frame_log *log, struct cursor body)
{
	uint64_t wall_ns = cursor_varint(&body);
	struct cursor text = cursor_counted(&body);

	if (body.failed || wall_ns > CLOCK_MAX_NS)
		return (struct log_entry){ .kind = LOG_LOSS };
	log->note.length = 0;
	buf_add(&log->note, text.at, cursor_left(&text));
	return (struct log_entry){ .kind = LOG_NOTE,
				   .wall_ns = (int64_t)wall_ns,
				   .text = buf_string(&log->note) };
}

/* A sound frame of a kind that we do not know gives LOG_END. */
static struct log_entry take_frame(struct frame_log *log, struct log_frame *frame)
{
	bool delta = frame->kind == FRAME_DELTA;
	struct cursor body = frame_open(&log->file, frame, delta ? log->chain.checksum : 0);

	if (body.failed || (delta && !log->chain.records))
		return (struct log_entry){ .kind = LOG_LOSS };
	if (frame->kind == FRAME_NOTE)
		return take_note(log, body);
	if (delta || frame->kind == FRAME_KEY)
		return take_record(log, frame, body);
	return (struct log_entry){ .kind = LOG_END };
}

/* A last frame that is not whole is no loss if a writer was still at it. */
static bool is_being_written(const struct frame_file *file)
{
	return file->offset == file->size && size_of(file->fd) != file->size;
}

struct log_entry log_next(struct frame_log *log)
{
	struct log_entry entry = log->held, loss = { .kind = LOG_LOSS, .text = "they are damaged" };
	struct log_frame frame;

	SWAP(loss.lost_bytes, log->header_damage_bytes);
	while (!entry.kind && frame_next(&log->file, &frame)) {
		entry = take_frame(log, &frame);
		if (entry.kind != LOG_LOSS)
			continue;
		if (!is_being_written(&log->file))
			loss.lost_bytes += (int64_t)cursor_left(&frame.bytes);
		if (log->chain.header.version > VERSION)
			loss.text = "a later version of usekit wrote them";
		entry.kind = LOG_END;
	}
	log->held = loss.lost_bytes ? entry : (struct log_entry){ .kind = LOG_END };
	return loss.lost_bytes ? loss : entry;
}

void log_read_to_end(struct frame_log *log, int64_t size)
{
	log->file.size = size;
	while (log_next(log).kind != LOG_END)
		continue;
}

bool log_needs_key(const struct frame_log *log, struct log_time time)
{
	const struct log_chain *chain = &log->chain;

	return !chain->records || chain->records >= LOG_KEY_RECORDS ||
	       time.steady_ns - chain->first.steady_ns >= LOG_KEY_NS ||
	       time.wall_ns < chain->last.wall_ns;
}

static bool write_frame(struct frame_log *log, const char *path, enum log_frame_kind kind,
			const struct buf *body, struct error *error)
{
	const struct frame_file *file = &log->file;
	struct buf out = { 0 };

	if (file->size < ARCHIVE_HEADER_BYTES)
		buf_puts(&out, &ARCHIVE_HEADER[file->size]);
	frame_put(&out, kind, kind == FRAME_DELTA ? log->chain.checksum : 0, body);

	bool ok = file_write(file->fd, out.data, out.length) ||
		  fail_errno(error, errno, "cannot write %s", path);

	if (!ok && ftruncate(file->fd, file->size) == 0)
		fail_remedy(error,
			    "what it held is intact; --keep and --max-size bound an archive");
	buf_free(&out);
	return ok;
}

bool log_append(struct frame_log *log, const char *path, bool key, struct log_time time,
		const struct buf *content, struct error *error)
{
	const struct key_header *header = &log->chain.header;
	struct buf body = { 0 };

	if (content->length >= MAX_CONTENT_BYTES)
		return fail(error, "cannot write %s: a record may hold 254 MiB", path);
	if (key) {
		buf_varint(&body, VERSION);
		buf_varint(&body, (uint64_t)MAX(header->latest_ns, time.wall_ns));
		buf_varint(&body, header->went_back || time.wall_ns < header->latest_ns);
	}
	frame_pack(&body, content);

	bool ok = write_frame(log, path, key ? FRAME_KEY : FRAME_DELTA, &body, error);

	buf_free(&body);
	return ok;
}

bool log_append_note(struct frame_log *log, const char *path, int64_t wall_ns, const char *text,
		     struct error *error)
{
	struct buf body = { 0 };

	buf_varint(&body, (uint64_t)wall_ns);
	buf_counted(&body, text, strlen(text));

	bool ok = write_frame(log, path, FRAME_NOTE, &body, error);

	buf_free(&body);
	return ok;
}
