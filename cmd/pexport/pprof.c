/* pprof's profile.proto. The profile's own numbers, plus 1, serve as its ids, and its strings as
 * its table. */
#include <stdlib.h>
#include <zlib.h>

#include "base/escape.h"
#include "pexport.h"
#include "profile/protobuf.h"
#include "profile/sums.h"

#define CHUNK_BYTES (64 << 10)

struct writer {
	struct pexport *self;
	struct profile *profile;
	z_stream gzip;
	struct buf whole, part, inner;
	LIST(uint32_t) events;
	bool counts; /* each event has a count of samples before its period */
};

static void pack(struct writer *writer, bool last)
{
	struct buf *out = &writer->self->output.buf;

	if (!last && writer->whole.length < CHUNK_BYTES)
		return;
	writer->gzip.next_in = (Bytef *)writer->whole.data;
	writer->gzip.avail_in = (uInt)writer->whole.length;
	do {
		writer->gzip.next_out = (Bytef *)buf_reserve(out, CHUNK_BYTES);
		writer->gzip.avail_out = CHUNK_BYTES;
		deflate(&writer->gzip, last ? Z_FINISH : Z_NO_FLUSH);
		out->length += CHUNK_BYTES - writer->gzip.avail_out;
	} while (!writer->gzip.avail_out);
	writer->whole.length = 0;
	output_is_ready(writer->self);
}

static void end_part(struct writer *writer, uint64_t field)
{
	proto_put_part(&writer->whole, field, &writer->part);
	pack(writer, false);
}

static void put_type(struct writer *writer, uint32_t name, uint32_t unit)
{
	proto_put_number(&writer->part, TYPE_NAME, name);
	proto_put_number(&writer->part, TYPE_UNIT,
			 unit ? unit : profile_string(writer->profile, "count"));
	end_part(writer, PPROF_SAMPLE_TYPE);
}

static void put_types(struct writer *writer)
{
	struct profile *profile = writer->profile;

	for (uint32_t event = 0; event < profile->events.count; event++)
		if (profile->events.items[event].samples)
			*LIST_ADD(&writer->events) = event;
	writer->counts = profile->format != FORMAT_PPROF && profile->format != FORMAT_FOLDED;
	LIST_EACH(number, &writer->events) {
		struct profile_event event = profile->events.items[*number];
		char *count = writer->events.count > 1
				      ? mem_format("%s_samples", profile_text(profile, event.name))
				      : mem_string("samples");

		if (writer->counts)
			put_type(writer, profile_string(profile, count), PROFILE_NONE);
		put_type(writer, event.name, event.unit);
		if (*number == profile->default_event)
			proto_put_number(&writer->whole, PPROF_DEFAULT_TYPE, event.name);
		free(count);
	}
}

static void put_label(struct writer *writer, const char *key, uint64_t field, int64_t value)
{
	if (value <= 0)
		return;
	proto_put_number(&writer->inner, LABEL_KEY, profile_string(writer->profile, key));
	proto_put_number(&writer->inner, field, (uint64_t)value);
	proto_put_part(&writer->part, SAMPLE_LABEL, &writer->inner);
}

static void put_sample(struct writer *writer, const struct sum *sum)
{
	const struct stack *stacks = writer->profile->stacks.items;
	struct origin origin = origin_of(writer->self, sum->context);

	for (uint32_t stack = sum->stack; stack; stack = stacks[stack].caller)
		buf_varint(&writer->inner, stacks[stack].frame + 1U);
	proto_put_part(&writer->part, SAMPLE_LOCATIONS, &writer->inner);
	LIST_EACH(event, &writer->events) {
		if (writer->counts)
			buf_varint(&writer->inner, *event == sum->event ? sum->samples : 0);
		buf_varint(&writer->inner, *event == sum->event ? sum->period : 0);
	}
	proto_put_part(&writer->part, SAMPLE_VALUES, &writer->inner);
	put_label(writer, "comm", LABEL_STRING, origin.comm);
	put_label(writer, "cgroup", LABEL_STRING, origin.cgroup);
	put_label(writer, "host", LABEL_STRING, origin.host);
	put_label(writer, "pid", LABEL_NUMBER, origin.pid);
	put_label(writer, "tid", LABEL_NUMBER, origin.tid);
	end_part(writer, PPROF_SAMPLE);
}

static void put_mapping(struct writer *writer, uint64_t id, struct mapping mapping)
{
	const struct object *object = &writer->profile->objects.items[mapping.object];

	proto_put_number(&writer->part, MAPPING_ID, id);
	proto_put_number(&writer->part, MAPPING_START, mapping.start);
	proto_put_number(&writer->part, MAPPING_END, mapping.end);
	proto_put_number(&writer->part, MAPPING_OFFSET, mapping.offset);
	proto_put_number(&writer->part, MAPPING_PATH, object->path);
	proto_put_number(&writer->part, MAPPING_BUILD_ID,
			 profile_string(writer->profile, object->id.hex));
	proto_put_number(&writer->part, MAPPING_HAS_FUNCTIONS, 1);
	end_part(writer, PPROF_MAPPING);
}

/* Code without a mapping of its own, as from text or a jitdump, gets one for its whole object. */
static uint64_t mapping_of(struct writer *writer, struct intern *written,
			   const struct profile_frame *frame)
{
	const struct profile *profile = writer->profile;
	uint32_t object = profile->functions.items[frame->function].object;
	bool own = frame->mapping && profile->mappings.items[frame->mapping - 1].object == object;
	struct mapping mapping = own ? profile->mappings.items[frame->mapping - 1]
				     : (struct mapping){ .object = object };
	size_t known = written->keys.count;

	if (!object)
		return 0;

	size_t number = intern_add(
		written, (uint64_t[]){ mapping.start, mapping.end, mapping.offset, object },
		4 * sizeof(uint64_t));

	if (number == known)
		put_mapping(writer, number + 1, mapping);
	return number + 1;
}

static uint64_t function_of(struct writer *writer, struct intern *written,
			    const struct profile_frame *frame)
{
	uint32_t key[] = { writer->profile->functions.items[frame->function].name, frame->file };
	size_t known = written->keys.count;

	if (!key[0])
		return 0;

	size_t number = intern_add(written, key, sizeof(key));

	if (number == known) {
		proto_put_number(&writer->part, FUNCTION_ID, number + 1);
		proto_put_number(&writer->part, FUNCTION_NAME, key[0]);
		proto_put_number(&writer->part, FUNCTION_FILE, frame->file);
		end_part(writer, PPROF_FUNCTION);
	}
	return number + 1;
}

static bool is_in_program(const struct profile *profile, const struct profile_frame *frame)
{
	const struct object *object =
		&profile->objects.items[profile->functions.items[frame->function].object];
	const char *path = profile_text(profile, object->path);

	return object->kind == OBJECT_NATIVE && path[0] == '/' && !strstr(path, ".so");
}

static void put_locations(struct writer *writer)
{
	struct intern mappings = { 0 }, functions = { 0 };

	/* The first mapping is taken for the program's. */
	LIST_EACH(frame, &writer->profile->frames)
		if (!mappings.keys.count && is_in_program(writer->profile, frame))
			mapping_of(writer, &mappings, frame);
	for (size_t i = 0; i < writer->profile->frames.count; i++) {
		const struct profile_frame *frame = &writer->profile->frames.items[i];
		uint64_t mapping = mapping_of(writer, &mappings, frame),
			 function = function_of(writer, &functions, frame);

		proto_put_number(&writer->part, LOCATION_ID, i + 1);
		proto_put_number(&writer->part, LOCATION_MAPPING, mapping);
		proto_put_number(&writer->part, LOCATION_ADDRESS, frame->address);
		if (function) {
			proto_put_number(&writer->inner, LINE_FUNCTION, function);
			proto_put_number(&writer->inner, LINE_NUMBER, frame->line);
			proto_put_part(&writer->part, LOCATION_LINE, &writer->inner);
		}
		end_part(writer, PPROF_LOCATION);
	}
	intern_free(&mappings);
	intern_free(&functions);
}

void pprof_write(struct pexport *self)
{
	struct profile *profile = &self->profile;
	struct writer writer = { .self = self, .profile = profile };

	if (deflateInit2(&writer.gzip, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8,
			 Z_DEFAULT_STRATEGY) != Z_OK) {
		self->failed = !fail(&self->error, "cannot compress: zlib did not start");
		return;
	}
	put_types(&writer);
	LIST_EACH(sum, &self->sums.list)
		put_sample(&writer, sum);
	put_locations(&writer);
	proto_put_number(
		&writer.whole, PPROF_DURATION,
		profile->first_ns == GAP ? 0 : (uint64_t)(profile->last_ns - profile->first_ns));
	for (uint32_t i = 0; i < profile->strings.keys.count; i++) {
		escape_invalid(&writer.part, profile_text(profile, i));
		end_part(&writer, PPROF_STRING);
	}
	pack(&writer, true);
	deflateEnd(&writer.gzip);
	buf_free(&writer.whole);
	buf_free(&writer.part);
	buf_free(&writer.inner);
	free(writer.events.items);
}
