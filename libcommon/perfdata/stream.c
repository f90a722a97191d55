/* The records of a recording, one after another, out of their compression. */
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <zstd.h>

#include "perfdata/internal.h"

#define HEADER_BYTES sizeof(struct perf_event_header)
#define INFLATE_BYTES (128 << 10)
#define MAX_TRACING_BYTES (256 << 20)
/* One compressed record holds a ring buffer's worth at most. */
#define MAX_INFLATED_BYTES (UINT64_C(1) << 30)

/* So many records of one file of a folder are read at a time. */
#define RECORDS_A_TURN 32

/* One file of records. */
struct source {
	struct input *input;
	int64_t end;
	ZSTD_DStream *inflater;
	struct buf inflated; /* the start of a record that the next chunk continues */
	int64_t latest_ns;
};

struct record_stream {
	struct perfdata *file;
	struct order order;
	struct source own, *source; /* the one in hand */
};

const char *perfdata_record_name(uint32_t type)
{
	static const char *const kernel[] = { NULL,
					      "MMAP",
					      "LOST",
					      "COMM",
					      "EXIT",
					      "THROTTLE",
					      "UNTHROTTLE",
					      "FORK",
					      "READ",
					      "SAMPLE",
					      "MMAP2",
					      "AUX",
					      "ITRACE_START",
					      "LOST_SAMPLES",
					      "SWITCH",
					      "SWITCH_CPU_WIDE",
					      "NAMESPACES",
					      "KSYMBOL",
					      "BPF_EVENT",
					      "CGROUP",
					      "TEXT_POKE",
					      "AUX_OUTPUT_HW_ID",
					      "CALLCHAIN_DEFERRED" };
	static const char *const own[] = {
		"ATTR",	     "EVENT_TYPE",    "TRACING_DATA", "BUILD_ID",	"FINISHED_ROUND",
		"ID_INDEX",  "AUXTRACE_INFO", "AUXTRACE",     "AUXTRACE_ERROR", "THREAD_MAP",
		"CPU_MAP",   "STAT_CONFIG",   "STAT",	      "STAT_ROUND",	"EVENT_UPDATE",
		"TIME_CONV", "FEATURE",	      "COMPRESSED",   "FINISHED_INIT",	"COMPRESSED2"
	};

	if (type < ARRAY_LEN(kernel))
		return kernel[type];
	return type - RECORD_ATTR < ARRAY_LEN(own) ? own[type - RECORD_ATTR] : NULL;
}

/* Returns the size that its header gives; the body fails if that is more than there is. */
static size_t take_record(struct cursor *bytes, struct record *record)
{
	*record = (struct record){ .type = cursor_u32(bytes) };
	record->misc = cursor_u16(bytes);

	size_t size = cursor_u16(bytes);

	record->body = cursor_take(bytes, (uint64_t)size - HEADER_BYTES);
	return size;
}

static void count(struct perfdata *file, const struct record *record)
{
	struct cursor body = record->body;

	file->counts[record->type < PERFDATA_RECORD_TYPES ? record->type
							  : PERFDATA_RECORD_TYPES - 1]++;
	if (record->type == PERF_RECORD_LOST) {
		cursor_take(&body, 8);
		file->lost_records += cursor_u64(&body);
	} else if (record->type == PERF_RECORD_LOST_SAMPLES) {
		file->lost_samples += cursor_u64(&body);
	}
}

/* In a folder, each file's rounds say nothing of the others. */
static void end_round(struct record_stream *stream)
{
	if (!stream->file->is_folder)
		order_end_round(&stream->order, stream->order.latest_ns);
}

static void dispatch(struct record_stream *stream, struct record *record)
{
	struct perfdata *file = stream->file;

	count(file, record);
	if (record->type == RECORD_FINISHED_ROUND)
		end_round(stream);
	else if (record->type >= RECORD_ATTR)
		features_take_record(file, record);
	else if (record_place(file, record))
		order_add(&stream->order, record);
	else
		file->strays++;
	stream->source->latest_ns = MAX(stream->source->latest_ns, record->time_ns);
}

/* False if they make no sense. */
static bool dispatch_inflated(struct record_stream *stream)
{
	struct buf *inflated = &stream->source->inflated;
	struct cursor bytes = cursor_over(inflated->data, inflated->length);
	struct record record;

	for (bytes.swapped = stream->file->swapped; cursor_left(&bytes) >= HEADER_BYTES;) {
		struct cursor rest = bytes;

		if (take_record(&rest, &record) < HEADER_BYTES)
			return false;
		if (rest.failed)
			break;
		dispatch(stream, &record);
		bytes = rest;
	}
	inflated->length = cursor_left(&bytes);
	memmove(inflated->data, bytes.at, inflated->length);
	return true;
}

/* All the chunks are one zstd frame, which is never closed. */
static bool inflate(struct record_stream *stream, struct cursor chunk)
{
	ZSTD_inBuffer in = { .src = chunk.at, .size = cursor_left(&chunk), .pos = 0 };
	uint64_t total = 0;
	bool full;

	if (!stream->source->inflater)
		stream->source->inflater = ZSTD_createDStream();
	do {
		ZSTD_outBuffer out = { .dst = buf_reserve(&stream->source->inflated, INFLATE_BYTES),
				       .size = INFLATE_BYTES,
				       .pos = 0 };

		if (!stream->source->inflater ||
		    ZSTD_isError(ZSTD_decompressStream(stream->source->inflater, &out, &in)) ||
		    (total += out.pos) > MAX_INFLATED_BYTES)
			return false;
		stream->source->inflated.length += out.pos;
		full = out.pos == out.size;
		if (!dispatch_inflated(stream))
			return false;
	} while ((in.pos < in.size || full) && !stream->order.stopped);
	return true;
}

/* Two kinds are followed by data that their size does not count. */
static bool pass_record(struct record_stream *stream, struct record *record, size_t size)
{
	struct input *input = stream->source->input;
	struct cursor body = record->body;
	uint64_t extra = 0;

	dispatch(stream, record);
	if (record->type == RECORD_COMPRESSED || record->type == RECORD_COMPRESSED2) {
		if (!inflate(stream, record->type == RECORD_COMPRESSED
					     ? body
					     : cursor_take(&body, cursor_u64(&body))))
			return false;
	} else if (record->type == RECORD_AUXTRACE) {
		extra = cursor_u64(&body);
	} else if (record->type == RECORD_TRACING_DATA) {
		extra = ((uint64_t)cursor_u32(&body) + 7) / 8 * 8;
	}
	input_skip(input, size);
	if (record->type == RECORD_TRACING_DATA && extra <= MAX_TRACING_BYTES &&
	    !stream->file->tracing.length) {
		body = input_peek(input, extra);
		buf_add(&stream->file->tracing, body.at, cursor_left(&body));
	}
	return input_skip(input, extra);
}

struct record_stream *perfdata_stream_open(struct perfdata *file, record_visitor *visit,
					   void *context)
{
	struct record_stream *stream = mem_alloc(1, sizeof(*stream));

	*stream = (struct record_stream){ .file = file,
					  .order = { .visit = visit, .context = context },
					  .own = { .input = file->input, .end = file->data_end } };
	return stream;
}

/* Reads up to so many records. False if no more can come now. */
static bool read_records(struct record_stream *stream, struct source *source, uint64_t most)
{
	struct perfdata *file = stream->file;
	struct input *input = source->input;

	for (stream->source = source; most; most--) {
		struct cursor bytes = input_peek(input, HEADER_BYTES);
		int64_t offset = input->offset;
		struct record record;

		if (offset >= source->end || stream->order.stopped || !cursor_left(&bytes))
			return false;
		bytes.swapped = file->swapped;

		size_t size = take_record(&bytes, &record);

		bytes = input_peek(input, size);
		bytes.swapped = file->swapped;
		take_record(&bytes, &record);
		if (bytes.failed || record.type > UINT16_MAX ||
		    !pass_record(stream, &record, size)) {
			perfdata_damage(file,
					"%s is damaged or cut short at byte %" PRId64
					"; every record before that was read",
					source == &stream->own ? "it" : basename(input->name),
					offset);
			return false;
		}
	}
	return true;
}

void perfdata_stream_advance(struct record_stream *stream)
{
	read_records(stream, &stream->own, UINT64_MAX);
}

static void source_free(struct source *source)
{
	ZSTD_freeDStream(source->inflater);
	buf_free(&source->inflated);
}

/* Each file is in the order of time. In a round, the one that lags has each turn. */
static void merge(struct record_stream *stream, struct source *sources, size_t count)
{
	for (size_t turn = 1; count; turn++) {
		struct source *lagging = sources;

		for (size_t i = 1; i < count; i++)
			if (sources[i].latest_ns < lagging->latest_ns)
				lagging = &sources[i];
		if (turn % count == 0)
			order_end_round(&stream->order, lagging->latest_ns);
		if (!read_records(stream, lagging, RECORDS_A_TURN)) {
			source_free(lagging);
			*lagging = sources[--count];
		}
	}
}

static void read_folder(struct record_stream *stream)
{
	string_list paths = folder_list_parts(stream->file);
	struct input *inputs = mem_alloc(paths.count, sizeof(*inputs));
	struct source *sources = mem_alloc(paths.count, sizeof(*sources));
	size_t count = 0;
	struct error error;

	LIST_EACH(path, &paths) {
		if (input_open(&inputs[count], *path, &error)) {
			sources[count] =
				(struct source){ .input = &inputs[count], .end = INT64_MAX };
			count++;
		} else {
			perfdata_damage(stream->file, "%s", error.message);
		}
	}
	merge(stream, sources, count);
	while (count)
		input_close(&inputs[--count]);
	free(sources);
	free(inputs);
	string_list_free(&paths);
}

void perfdata_stream_finish(struct record_stream *stream)
{
	struct perfdata *file = stream->file;

	if (file->is_folder)
		read_folder(stream);
	order_finish(&stream->order);
	if (file->strays)
		perfdata_damage(file, "%" PRIu64 " samples are of no known event, and are left out",
				file->strays);
	source_free(&stream->own);
	free(stream);
}

void perfdata_read(struct perfdata *file, record_visitor *visit, void *context)
{
	struct record_stream *stream = perfdata_stream_open(file, visit, context);

	perfdata_stream_advance(stream);
	perfdata_stream_finish(stream);
}
