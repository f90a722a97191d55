#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "archive/chain.h"
#include "base/clock.h"
#include "base/file.h"

static int64_t header_differences(const char *start, size_t length)
{
	int64_t count = 0;

	for (size_t i = 0; i < MIN(length, (size_t)ARCHIVE_HEADER_BYTES); i++)
		count += start[i] != ARCHIVE_HEADER[i];
	return count;
}

bool archive_recognises(const char *start, size_t length)
{
	return length &&
	       header_differences(start, length) <= (length >= ARCHIVE_HEADER_BYTES ? 2 : 0);
}

static int64_t size_of(int fd)
{
	struct stat about;

	return fstat(fd, &about) == 0 ? about.st_size : 0;
}

struct archive_reader *archive_reader_new(int fd, uint64_t sections)
{
	struct archive_reader *reader = mem_alloc(1, sizeof(*reader));
	char header[ARCHIVE_HEADER_BYTES];
	ssize_t got = pread(fd, header, sizeof(header), 0);

	reader->file = (struct frame_file){ fd, size_of(fd), ARCHIVE_HEADER_BYTES };
	reader->header_damage =
		got == sizeof(header) ? header_differences(header, sizeof(header)) : MAX(got, 0);
	reader->decoder.wanted = sections;
	snapshot_init(&reader->decoder.snapshot);
	return reader;
}

void archive_reader_free(struct archive_reader *reader)
{
	if (!reader)
		return;
	file_close(&reader->file.fd);
	frame_file_free(&reader->file);
	decoder_free(&reader->decoder);
	buf_free(&reader->plain);
	buf_free(&reader->note);
	free(reader);
}

static struct key_head take_head(struct cursor *body)
{
	struct key_head head = { .version = cursor_varint(body) };

	head.latest_ns = (int64_t)cursor_varint(body);
	head.went_back = cursor_varint(body) & 1;
	return head;
}

/* The offset of the first sound key frame from `from` and before `to`, or -1. */
static int64_t find_key(struct frame_file *file, int64_t from, int64_t to, struct key_head *head)
{
	struct frame frame;

	for (file->offset = from; file->offset < to && frame_next(file, &frame);) {
		if (frame.kind != FRAME_KEY)
			continue;

		struct cursor body = frame_open(file, &frame, 0);

		*head = take_head(&body);
		if (!body.failed)
			return frame.offset;
	}
	return -1;
}

/* The last key frame up to which every sample is earlier than that, or -1. */
static int64_t bisect(struct frame_file *file, int64_t wall_ns, struct key_head *found)
{
	int64_t low = ARCHIVE_HEADER_BYTES, high = file->size, best = -1;
	struct key_head head;

	/* The last of all is near the end, so the first guesses are too. */
	for (int64_t reach = wall_ns == INT64_MAX ? 8192 : high; low < high;
	     reach = MIN(2 * reach, high)) {
		int64_t middle = MAX(low + (high - low) / 2, high - reach);
		int64_t key = find_key(file, middle, high, &head);

		if (key >= 0 && head.latest_ns < wall_ns) {
			*found = head;
			best = key;
			low = key + 1;
		} else {
			high = middle;
		}
	}
	return best;
}

int64_t archive_seek(struct archive_reader *reader, int64_t wall_ns)
{
	struct key_head head = { .latest_ns = GAP };
	int64_t key = bisect(&reader->file, wall_ns, &head);

	reader->file.offset = key < 0 ? ARCHIVE_HEADER_BYTES : key;
	reader->chain = (struct chain){ 0 };
	reader->held.kind = ENTRY_END;
	return head.latest_ns;
}

bool archive_goes_back(struct archive_reader *reader)
{
	int64_t offset = reader->file.offset;
	struct key_head head = { 0 };

	bisect(&reader->file, INT64_MAX, &head);
	reader->file.offset = offset;
	return head.went_back;
}

static bool take_sample(struct archive_reader *reader, const struct frame *frame,
			struct cursor body)
{
	struct chain *chain = &reader->chain;
	const struct moment *at = &reader->decoder.snapshot.at;
	bool key = frame->kind == FRAME_KEY;

	if (key) {
		*chain = (struct chain){ .head = take_head(&body) };
		reader->newer = chain->head.version > ARCHIVE_VERSION;
	}

	struct cursor in = frame_unpack(&body, &reader->plain);

	if (reader->newer || (key && !decode_description(&reader->decoder, cursor_counted(&in))) ||
	    !decode_sample(&reader->decoder, in)) {
		chain->samples = 0;
		return false;
	}
	chain->samples++;
	chain->checksum = frame->checksum;
	chain->key_steady_ns = key ? at->steady_ns : chain->key_steady_ns;
	chain->head.latest_ns = MAX(chain->head.latest_ns, at->wall_ns);
	return true;
}

static struct entry take_note(struct archive_reader *reader, struct cursor body)
{
	uint64_t wall_ns = cursor_varint(&body);
	struct cursor text = cursor_counted(&body);

	if (body.failed || wall_ns > CLOCK_MAX_NS)
		return (struct entry){ ENTRY_LOSS };
	reader->note.length = 0;
	buf_add(&reader->note, text.at, cursor_left(&text));
	return (struct entry){ ENTRY_NOTE, (int64_t)wall_ns, .text = buf_string(&reader->note) };
}

/* A sound frame of a kind that we do not know gives ENTRY_END. */
static struct entry take_frame(struct archive_reader *reader, struct frame *frame)
{
	const struct snapshot *sample = &reader->decoder.snapshot;
	bool builds = frame->kind == FRAME_DELTA;
	struct cursor body = frame_open(&reader->file, frame, builds ? reader->chain.checksum : 0);

	if (body.failed || (builds && !reader->chain.samples))
		return (struct entry){ ENTRY_LOSS };
	if (frame->kind == FRAME_NOTE)
		return take_note(reader, body);
	if (!builds && frame->kind != FRAME_KEY)
		return (struct entry){ ENTRY_END };
	if (!take_sample(reader, frame, body))
		return (struct entry){ ENTRY_LOSS };
	return (struct entry){ ENTRY_SAMPLE, sample->at.wall_ns, sample };
}

/* A last frame that is not whole is no loss if a writer was still at it. */
static bool is_being_written(const struct frame_file *file)
{
	return file->offset == file->size && size_of(file->fd) != file->size;
}

struct entry archive_next(struct archive_reader *reader)
{
	struct entry entry = reader->held, loss = { ENTRY_LOSS, .text = "they are damaged" };
	struct frame frame;

	SWAP(loss.lost_bytes, reader->header_damage);
	while (!entry.kind && frame_next(&reader->file, &frame)) {
		entry = take_frame(reader, &frame);
		if (entry.kind != ENTRY_LOSS)
			continue;
		if (!is_being_written(&reader->file))
			loss.lost_bytes += (int64_t)cursor_left(&frame.bytes);
		if (reader->newer)
			loss.text = "a later version of usekit wrote them";
		entry.kind = ENTRY_END;
	}
	reader->held = loss.lost_bytes ? entry : (struct entry){ ENTRY_END };
	return loss.lost_bytes ? loss : entry;
}
