/* A file is its header, the ids, the attributes, the features, the records, and the table of
 * features. Only the table has to come last, so it is written anew after each batch of records. */
#include "perfdata/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "base/file.h"

#define MAGIC UINT64_C(0x32454c4946524550)
#define BATCH_BYTES (256 << 10)
/* A record's size has 16 bits, and compression can make a slice grow a little. */
#define SLICE_BYTES 60000
#define MAX_PIPED_IDS (SLICE_BYTES / 8)

struct file_header {
	uint64_t magic, bytes, attr_bytes;
	struct extent attrs, data, event_types;
	uint64_t features[FEATURE_BITS / 64];
};

static bool note(struct writer *writer, bool done)
{
	if (!done && !writer->failure)
		writer->failure = errno ? errno : EIO;
	return done;
}

static bool write_at(struct writer *writer, uint64_t offset, const void *bytes, size_t length)
{
	return note(writer, lseek(writer->fd, (off_t)offset, SEEK_SET) >= 0 &&
				    file_write(writer->fd, bytes, length));
}

static void write_piped(struct writer *writer, struct buf *bytes)
{
	if (writer->memory)
		buf_add(writer->memory, bytes->data, bytes->length);
	else
		note(writer, file_write(writer->fd, bytes->data, bytes->length));
	writer->bytes += bytes->length;
}

static bool write_header(struct writer *writer, bool has_table, bool finished)
{
	struct file_header header = { .magic = MAGIC,
				      .bytes = sizeof(header),
				      .attr_bytes = sizeof(struct perf_event_attr) +
						    sizeof(struct extent),
				      .attrs = writer->attrs,
				      .data = writer->data,
				      .event_types = { .offset = finished ? 0 : UNFINISHED_MARK } };

	_Static_assert(sizeof(header) == FILE_HEADER_BYTES, "as perf has it");
	for (int feature = 0; has_table && feature < FEATURES_KNOWN; feature++)
		header.features[0] |= (uint64_t)(writer->features[feature].bytes > 0) << feature;
	return note(writer, pwrite(writer->fd, &header, sizeof(header), 0) == sizeof(header));
}

static size_t put_table(const struct writer *writer, struct buf *out)
{
	size_t start = out->length;

	for (int feature = 0; feature < FEATURES_KNOWN; feature++)
		if (writer->features[feature].bytes)
			buf_add(out, &writer->features[feature], sizeof(struct extent));
	return out->length - start;
}

static uint64_t data_end(const struct writer *writer)
{
	return writer->data.offset + writer->data.bytes;
}

/* After a write fell short: keeps those of its records that leave room for the table. */
static void salvage(struct writer *writer, const struct buf *records)
{
	struct buf table = { 0 };
	struct perf_event_header record;
	struct stat about;

	put_table(writer, &table);
	for (size_t at = 0; at < records->length && fstat(writer->fd, &about) == 0;
	     at += record.size) {
		memcpy(&record, records->data + at, sizeof(record));
		if (data_end(writer) + record.size + table.length > (uint64_t)about.st_size)
			break;
		writer->data.bytes += record.size;
	}
	writer->bytes = data_end(writer) + table.length;
	write_header(writer,
		     ftruncate(writer->fd, (off_t)writer->bytes) == 0 &&
			     write_at(writer, data_end(writer), table.data, table.length),
		     false);
	buf_free(&table);
}

static void write_batch(struct writer *writer, struct buf *records)
{
	size_t table_bytes = put_table(writer, records);
	bool written = write_header(writer, false, false) &&
		       write_at(writer, data_end(writer), records->data, records->length);

	records->length -= table_bytes;
	if (!written) {
		salvage(writer, records);
		return;
	}
	writer->data.bytes += records->length;
	writer->bytes = data_end(writer) + table_bytes;
	write_header(writer, true, false);
}

/* All the slices are one frame, which is flushed after each and never closed. */
static struct buf *pack(struct writer *writer)
{
	struct buf *out = &writer->packed;

	out->length = 0;
	for (size_t at = 0; at < writer->staged.length; at += SLICE_BYTES) {
		struct perf_event_header header = { .type = RECORD_COMPRESSED };
		char *start = buf_reserve(out, UINT16_MAX);
		ZSTD_inBuffer in = { .src = writer->staged.data + at,
				     .size = MIN(writer->staged.length - at, SLICE_BYTES),
				     .pos = 0 };
		ZSTD_outBuffer packed = { .dst = start, .size = UINT16_MAX, .pos = sizeof(header) };

		if (!writer->packer ||
		    ZSTD_compressStream2(writer->packer, &packed, &in, ZSTD_e_flush) != 0) {
			writer->failure = ENOMEM;
			break;
		}
		header.size = (uint16_t)packed.pos;
		memcpy(start, &header, sizeof(header));
		out->length += packed.pos;
	}
	return out;
}

static void flush(struct writer *writer)
{
	if (!writer->failure)
		(writer->piped ? write_piped : write_batch)(
			writer, writer->level ? pack(writer) : &writer->staged);
	writer->staged.length = 0;
}

static void begin_file(struct writer *writer, const struct description *description,
		       struct buf *out)
{
	uint64_t ids_at = FILE_HEADER_BYTES;

	buf_repeat(out, '\0', FILE_HEADER_BYTES);
	LIST_EACH(event, &description->events)
		buf_add(out, event->ids.items, event->ids.count * sizeof(uint64_t));
	writer->attrs.offset = out->length;
	LIST_EACH(event, &description->events) {
		struct extent ids = { .offset = ids_at,
				      .bytes = event->ids.count * sizeof(uint64_t) };

		buf_add(out, &event->attr, sizeof(event->attr));
		buf_add(out, &ids, sizeof(ids));
		ids_at += ids.bytes;
	}
	writer->attrs.bytes = out->length - writer->attrs.offset;
	for (int feature = 0; feature < FEATURES_KNOWN; feature++) {
		const struct buf *bytes = &description->features[feature];

		writer->features[feature] =
			(struct extent){ .offset = out->length, .bytes = bytes->length };
		buf_add(out, bytes->data, bytes->length);
		buf_repeat(out, '\0', (long)(-out->length % 8));
	}
	writer->data.offset = out->length;
	write_at(writer, 0, out->data, out->length);
}

static void put_piped_event(struct writer *writer, const struct written_event *event,
			    struct buf *out)
{
	size_t start = record_begin(out, RECORD_ATTR, 0);

	buf_add(out, &event->attr, sizeof(event->attr));
	buf_add(out, event->ids.items, MIN(event->ids.count, MAX_PIPED_IDS) * sizeof(uint64_t));
	record_end(out, start);
	for (size_t i = MAX_PIPED_IDS; i < event->ids.count; i++) {
		intern_add(&writer->aliases, &event->ids.items[i], sizeof(uint64_t));
		*LIST_ADD(&writer->alias_targets) = event->ids.items[0];
	}
}

static void begin_pipe(struct writer *writer, const struct description *description,
		       struct buf *out)
{
	const struct buf *tracing = &description->features[FEATURE_TRACING_DATA];
	size_t start;

	buf_u64(out, MAGIC);
	buf_u64(out, PIPE_HEADER_BYTES);
	LIST_EACH(event, &description->events)
		put_piped_event(writer, event, out);
	for (int feature = FEATURE_HOSTNAME; feature < FEATURES_KNOWN; feature++) {
		const struct buf *bytes = &description->features[feature];

		if (!bytes->length || bytes->length > SLICE_BYTES)
			continue;
		start = record_begin(out, RECORD_FEATURE, 0);
		buf_u64(out, (uint64_t)feature);
		buf_add(out, bytes->data, bytes->length);
		record_end(out, start);
	}
	LIST_EACH(event, &description->events) {
		start = record_begin(out, RECORD_EVENT_UPDATE, 0);
		buf_u64(out, UPDATE_NAME);
		buf_u64(out, event->ids.items[0]);
		record_put_string(out, event->name);
		record_end(out, start);
	}
	if (tracing->length) {
		start = record_begin(out, RECORD_TRACING_DATA, 0);
		buf_u32(out, (uint32_t)roundup(tracing->length, 8));
		record_end(out, start);
		buf_add(out, tracing->data, tracing->length);
		buf_repeat(out, '\0', (long)(-tracing->length % 8));
	}
	write_piped(writer, out);
}

static void open_packer(struct writer *writer)
{
	if ((writer->packer = ZSTD_createCCtx()))
		ZSTD_CCtx_setParameter(writer->packer, ZSTD_c_compressionLevel, writer->level);
}

void writer_compress(struct writer *writer)
{
	flush(writer);
	writer->may_compress_later = false;
	writer->level = 1;
	writer->features[FEATURE_COMPRESSED] = writer->unlisted_compression;
	open_packer(writer);
}

void writer_begin(struct writer *writer, struct description *description)
{
	/* The version, zstd, its level, a ratio, and the room that a reader needs. */
	uint32_t words[] = { 0, 1, (uint32_t)MAX(writer->level, 1), 1, 2 * SLICE_BYTES };
	struct buf head = { 0 };

	if (writer->level || writer->may_compress_later)
		buf_add(&description->features[FEATURE_COMPRESSED], words, sizeof(words));
	if (writer->level)
		open_packer(writer);
	(writer->piped ? begin_pipe : begin_file)(writer, description, &head);
	if (writer->may_compress_later)
		SWAP(writer->unlisted_compression, writer->features[FEATURE_COMPRESSED]);
	buf_free(&head);
	/* perf takes a file without any record for a broken one. */
	writer->has_round = true;
	writer_end_round(writer);
}

/* The id is the first word of a sample, and the last of any other record. */
static void resolve_alias(struct writer *writer, const struct perf_event_header *record, char *copy)
{
	char *id = copy + (record->type == PERF_RECORD_SAMPLE ? sizeof(*record)
							      : record->size - sizeof(uint64_t));
	size_t number = intern_find(&writer->aliases, id, sizeof(uint64_t));

	if (number != INTERN_NONE)
		memcpy(id, &writer->alias_targets.items[number], sizeof(uint64_t));
}

void writer_add(struct writer *writer, const struct perf_event_header *record)
{
	buf_add(&writer->staged, record, record->size);
	if (writer->alias_targets.count)
		resolve_alias(writer, record,
			      writer->staged.data + writer->staged.length - record->size);
	writer->has_round = true;
	if (writer->staged.length >= BATCH_BYTES)
		flush(writer);
}

/* A reader holds records back for two rounds. One on a pipe should not wait for them just because
 * nothing happens, so there even an empty round is told. */
void writer_end_round(struct writer *writer)
{
	if (!writer->has_round && !writer->piped)
		return;
	/* A live view would rather have them at once, at the risk of one that is a moment late. */
	for (int times = writer->memory ? 2 : 1; times; times--)
		record_end(&writer->staged,
			   record_begin(&writer->staged, RECORD_FINISHED_ROUND, 0));
	writer->has_round = false;
	flush(writer);
}

void writer_finish(struct writer *writer, const struct buf *build_ids)
{
	struct buf tail = { 0 };

	writer_end_round(writer);
	if (writer->piped || writer->failure)
		return;
	writer->features[FEATURE_BUILD_ID] =
		(struct extent){ .offset = writer->bytes + sizeof(struct extent),
				 .bytes = build_ids->length };
	put_table(writer, &tail);
	buf_add(&tail, build_ids->data, build_ids->length);
	if (write_header(writer, false, false) &&
	    write_at(writer, data_end(writer), tail.data, tail.length)) {
		writer->bytes = data_end(writer) + tail.length;
		write_header(writer, true, true);
	} else {
		writer->features[FEATURE_BUILD_ID].bytes = 0;
		salvage(writer, &writer->staged);
	}
	buf_free(&tail);
}

void writer_free(struct writer *writer)
{
	buf_free(&writer->staged);
	buf_free(&writer->packed);
	ZSTD_freeCCtx(writer->packer);
	intern_free(&writer->aliases);
	free(writer->alias_targets.items);
}
