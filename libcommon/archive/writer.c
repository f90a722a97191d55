#include "archive/writer.h"

#include <stdlib.h>

#include "archive/appender.h"
#include "archive/codec.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/strings.h"

#define MIN_SPACING_NS (10 * NS_PER_MS)

struct part_writer {
	struct appender appender;
	struct decoder decoder; /* it has the file's last sample */
};

struct archive_writer {
	const char *folder;
	int lock;
	struct part_writer parts[ARCHIVE_PARTS];
	struct snapshot empty; /* what a key frame builds on */
};

struct archive_writer *archive_writer_open(const char *folder, struct error *error)
{
	int lock = folder_lock_open(folder, error);

	if (lock < 0)
		return NULL;

	struct archive_writer *writer = mem_alloc(1, sizeof(*writer));

	writer->folder = folder;
	writer->lock = lock;
	snapshot_init(&writer->empty);
	for (enum archive_part part = 0; part < ARCHIVE_PARTS; part++) {
		struct decoder *decoder = &writer->parts[part].decoder;

		decoder_init(decoder, archive_sections(part));
		writer->parts[part].appender = (struct appender){
			.folder = folder,
			.part = part,
			.payload = decoder_payload(decoder),
		};
	}
	return writer;
}

bool archive_writer_close(struct archive_writer *writer, struct error *error)
{
	bool ok = true;

	file_close(&writer->lock);
	for (int part = 0; part < ARCHIVE_PARTS; part++) {
		ok &= appender_close(&writer->parts[part].appender, error);
		decoder_free(&writer->parts[part].decoder);
	}
	snapshot_free(&writer->empty);
	free(writer);
	return ok;
}

bool archive_lock(struct archive_writer *writer, struct error *error)
{
	struct appender *system = &writer->parts[ARCHIVE_SYSTEM].appender;
	struct error ignored;

	if (!folder_lock_take(writer->lock, writer->folder, error))
		return false;
	if (appender_enter(system, clock_now_ns(CLOCK_REALTIME), false, &ignored)) {
		int64_t since_ns = clock_now_ns(CLOCK_BOOTTIME) - system->log.chain.last.steady_ns;

		if (since_ns >= 0 && since_ns < MIN_SPACING_NS)
			clock_pause(MIN_SPACING_NS - since_ns);
	}
	return true;
}

void archive_unlock(struct archive_writer *writer)
{
	folder_lock_release(writer->lock);
}

const struct snapshot *archive_last_sample(struct archive_writer *writer, enum archive_part part)
{
	const struct snapshot *last = &writer->parts[part].decoder.snapshot;
	struct buf boot_id = { 0 };
	struct error ignored;
	bool found = appender_enter(&writer->parts[part].appender, clock_now_ns(CLOCK_REALTIME),
				    false, &ignored) &&
		     last->host.boot_id[0] &&
		     file_read_record(AT_FDCWD, "/proc/sys/kernel/random/boot_id", &boot_id) &&
		     string_starts_with(boot_id.data, last->host.boot_id);

	buf_free(&boot_id);
	return found ? last : NULL;
}

static bool append_part(struct part_writer *part, const struct snapshot *empty,
			const struct snapshot *sample, struct error *error)
{
	const struct decoder *decoder = &part->decoder;
	struct log_time time = { .wall_ns = sample->at.wall_ns, .steady_ns = sample->at.steady_ns };
	struct buf description = { 0 }, content = { 0 };

	if (!appender_enter(&part->appender, time.wall_ns, true, error))
		return false;
	encode_description(&description, &sample->host, decoder->wanted);

	bool key = log_needs_key(&part->appender.log, time) ||
		   !decoder_has_description(decoder,
					    cursor_over(description.data, description.length));

	if (key)
		buf_counted(&content, description.data, description.length);
	encode_sample(&content, key ? empty : &decoder->snapshot, sample, decoder->wanted);

	bool ok = appender_add(&part->appender, key, time, &content, error);

	buf_free(&description);
	buf_free(&content);
	return ok;
}

bool archive_append(struct archive_writer *writer, const struct snapshot *sample,
		    struct error *error)
{
	if (sample->at.wall_ns < 0 || sample->at.wall_ns > CLOCK_MAX_NS)
		return fail(error, "cannot record: the clock is not between 1970 and 2100");
	for (enum archive_part part = 0; part < ARCHIVE_PARTS; part++)
		if (snapshot_collected(sample) & archive_sections(part) &&
		    !append_part(&writer->parts[part], &writer->empty, sample, error))
			return false;
	return true;
}

bool archive_note(struct archive_writer *writer, int64_t wall_ns, const char *text,
		  struct error *error)
{
	struct appender *system = &writer->parts[ARCHIVE_SYSTEM].appender;

	return appender_enter(system, wall_ns, true, error) &&
	       appender_add_note(system, wall_ns, text, error);
}
