/* The start of a recording, and in a file the features that follow its data. */
#include <stdlib.h>

#include "perfdata/internal.h"

#define MAX_PART_BYTES (256 << 20)
#define MAX_IDS (1 << 24)

void perfdata_damage(struct perfdata *file, const char *format, ...)
{
	struct buf what = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&what, format, args);
	va_end(args);
	if (!file->damaged)
		fail(&file->damage, "%s: %s", file->input->name, buf_string(&what));
	file->damaged = true;
	buf_free(&what);
}

bool perfdata_recognises(struct cursor start)
{
	start = cursor_take(&start, 8);
	return cursor_equals(start, "PERFILE2") || cursor_equals(start, "2ELIFREP") ||
	       cursor_equals(start, "PERFFILE");
}

static struct extent take_extent(struct cursor *cursor)
{
	uint64_t offset = cursor_u64(cursor);

	return (struct extent){ .offset = offset, .bytes = cursor_u64(cursor) };
}

/* It lasts until the next reading. */
static struct cursor fetch(struct perfdata *file, struct extent extent)
{
	uint64_t size = (uint64_t)file->input->size;
	struct cursor bytes = cursor_over("", 0);

	bytes.failed = extent.offset > size || extent.bytes > size - extent.offset ||
		       extent.bytes > MAX_PART_BYTES;
	if (!bytes.failed && extent.bytes) {
		input_seek(file->input, (int64_t)extent.offset);
		bytes = input_peek(file->input, extent.bytes);
	}
	bytes.swapped = file->swapped;
	return bytes;
}

/* Each is followed by the extent of its ids. */
static bool take_events(struct perfdata *file, struct extent all, uint64_t each_bytes)
{
	if (each_bytes < PERF_ATTR_SIZE_VER0 + sizeof(struct extent) ||
	    all.bytes / each_bytes > PERFDATA_MAX_EVENTS)
		return false;
	for (uint64_t i = 0, ids_seen = 0; i < all.bytes / each_bytes; i++) {
		struct cursor entry =
			fetch(file, (struct extent){ .offset = all.offset + i * each_bytes,
						     .bytes = each_bytes });

		if (entry.failed ||
		    !events_add(file, cursor_take(&entry, each_bytes - sizeof(struct extent))))
			return false;

		struct cursor ids = fetch(file, take_extent(&entry));

		if ((ids_seen += cursor_left(&ids) / 8) > MAX_IDS)
			return false;
		while (cursor_left(&ids) >= 8)
			events_add_id(file, cursor_u64(&ids), i);
	}
	return file->events.count > 0;
}

/* The bits are in words of the writer's size, which nothing records; but it always has a host
 * name. */
static void take_feature_bits(struct cursor header, uint64_t bits[FEATURE_BITS / 64])
{
	for (int i = 0; i < FEATURE_BITS / 64; i++)
		bits[i] = cursor_u64(&header);
	if (header.swapped && !(bits[0] >> FEATURE_HOSTNAME & 1) &&
	    bits[0] >> (32 + FEATURE_HOSTNAME) & 1)
		for (int i = 0; i < FEATURE_BITS / 64; i++)
			bits[i] = bits[i] << 32 | bits[i] >> 32;
}

static void take_features(struct perfdata *file, const uint64_t bits[FEATURE_BITS / 64],
			  uint64_t table)
{
	for (uint64_t feature = 0; feature < FEATURE_BITS; feature++) {
		if (!(bits[feature / 64] >> feature % 64 & 1))
			continue;

		struct cursor entry = fetch(
			file, (struct extent){ .offset = table, .bytes = sizeof(struct extent) });
		struct cursor data = entry.failed ? entry : fetch(file, take_extent(&entry));

		table += sizeof(struct extent);
		if (data.failed)
			perfdata_damage(
				file,
				"it is cut short after its samples, so names of events and build ids may be missing");
		else
			features_take(file, feature, data);
	}
}

static void take_annex(struct perfdata *file)
{
	uint64_t end = (uint64_t)file->input->size - ANNEX_FOOTER_BYTES;
	struct cursor footer =
		fetch(file, (struct extent){ .offset = end, .bytes = ANNEX_FOOTER_BYTES });
	uint64_t bytes = cursor_u64(&footer);

	if (!cursor_equals(footer, ANNEX_MAGIC))
		return;

	struct cursor annex = fetch(file, (struct extent){ .offset = end - bytes, .bytes = bytes });

	if (annex.failed || !annex_inflate(&file->annex, annex))
		perfdata_damage(file,
				"its embedded symbols are damaged or too large, and are not used");
}

static bool open_file(struct perfdata *file, struct error *error)
{
	struct input *input = file->input;
	uint64_t bits[FEATURE_BITS / 64];

	if (!input_make_seekable(input, error))
		return false;

	struct cursor header =
		fetch(file, (struct extent){ .offset = 0, .bytes = FILE_HEADER_BYTES });

	cursor_take(&header, PIPE_HEADER_BYTES);

	uint64_t attr_bytes = cursor_u64(&header), size = (uint64_t)input->size;
	struct extent attrs = take_extent(&header), data = take_extent(&header);

	bool unfinished = take_extent(&header).offset == UNFINISHED_MARK;

	take_feature_bits(header, bits);
	if (header.failed || !take_events(file, attrs, attr_bytes) || data.offset > size)
		return fail(error, "cannot read %s: its header is damaged or cut short",
			    input->name);
	if (!data.bytes) {
		perfdata_damage(
			file,
			"its recorder did not finish; every whole record was read, but there are no build ids");
	} else if (data.bytes > size - data.offset) {
		perfdata_damage(
			file,
			"it is cut short; every whole record was read, but there are no build ids");
	} else {
		file->data_end = (int64_t)(data.offset + data.bytes);
		if (unfinished)
			perfdata_damage(file,
					"its recorder did not finish; every whole record was read");
		take_features(file, bits, data.offset + data.bytes);
		take_annex(file);
	}
	input_seek(input, (int64_t)data.offset);
	return true;
}

bool perfdata_open(struct perfdata *file, struct input *input, struct error *error)
{
	struct cursor start = input_peek(input, PIPE_HEADER_BYTES), magic = cursor_take(&start, 8);

	*file = (struct perfdata){
		.input = input, .cpus = GAP, .wall_offset_ns = GAP, .data_end = INT64_MAX
	};

	/* Either header's size fits in a byte. */
	uint64_t header_bytes = cursor_u64(&start);

	if (start.failed || !perfdata_recognises(magic))
		return fail(error, "cannot read %s: its header is damaged or cut short",
			    input->name);
	file->swapped = header_bytes > UINT32_MAX;
	file->piped = (file->swapped ? bswap_64(header_bytes) : header_bytes) == PIPE_HEADER_BYTES;
	return file->piped ? input_skip(input, PIPE_HEADER_BYTES) : open_file(file, error);
}

void perfdata_close(struct perfdata *file)
{
	char *strings[] = { file->host,	   file->release, file->version,
			    file->machine, file->cpu,	  file->command };

	for (size_t i = 0; i < ARRAY_LEN(strings); i++)
		free(strings[i]);
	LIST_EACH(event, &file->events)
		free(event->name);
	free(file->events.items);
	free(file->by_id.items);
	free(file->build_ids.items);
	intern_free(&file->ids);
	intern_free(&file->built_paths);
	buf_free(&file->tracing);
	buf_free(&file->annex);
	tracepoints_free(file->tracepoints);
}
