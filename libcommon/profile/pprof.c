/* pprof's profile.proto, with or without gzip. Each of its sample types is an event. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <zlib.h>

#include "profile/difference.h"
#include "profile/import.h"
#include "profile/protobuf.h"
#include "profile/prune.h"

#define MAX_BYTES (256 << 20)
#define MAX_TYPES 256
/* Of strings, mappings, functions, locations and their lines together. */
#define MAX_ENTRIES 4000000
#define CHUNK_BYTES (128 << 10)

/* The messages of one kind, by their ids. */
struct messages {
	struct intern ids;
	LIST(struct cursor) messages;
};

struct chain {
	size_t first, count; /* in `frames`, the outermost first */
};

struct pprof {
	struct profile_import *import;
	struct cursor whole;
	LIST(struct cursor) strings;
	LIST(uint32_t) events;
	size_t count_type;	     /* the one that counts samples, or SIZE_MAX */
	bool counts_next[MAX_TYPES]; /* NAME_samples counts those of NAME, which follows it */
	struct messages mappings, functions, locations;
	struct prune prune;
	LIST(struct chain) chains; /* for each location */
	LIST(uint32_t) frames;
	LIST(uint64_t) numbers, values;
	size_t entries;
	uint64_t default_type;
	bool is_difference; /* it has negative values */
	struct difference difference;
};

static bool is_gzip(struct cursor start)
{
	return cursor_equals(cursor_take(&start, 2), "\x1f\x8b");
}

/* Text has no control codes, and any profile has some: the tags of small fields. */
bool pprof_recognises(struct cursor start)
{
	struct proto_field field;
	bool binary = false;

	/* Text may have any byte in a name, but not in its first line's count. */
	const unsigned char *end = memchr(start.at, '\n', cursor_left(&start)), *digits = end;

	while (digits && digits > start.at && scan_is_digit((char)digits[-1]))
		digits--;
	if (!is_gzip(start) && digits != end && digits > start.at + 1 && digits[-1] == ' ' &&
	    start.at[0] >= ' ' && start.at[1] >= ' ')
		return false;
	for (size_t i = 0; i < MIN(cursor_left(&start), 64); i++)
		binary |= start.at[i] < ' ' && !strchr("\t\n\r\033", start.at[i]);
	return is_gzip(start) || (binary && proto_next(&start, &field) && field.number &&
				  field.number <= PPROF_DEFAULT_TYPE);
}

static bool load(struct input *input, struct buf *bytes, struct error *error)
{
	bool gzip = is_gzip(input_peek(input, 2));
	z_stream stream = { 0 };
	int state = inflateInit2(&stream, 16 + MAX_WBITS);

	for (struct cursor chunk; state == Z_OK && bytes->length <= MAX_BYTES &&
				  (chunk = input_peek(input, CHUNK_BYTES), cursor_left(&chunk));) {
		stream.next_in = (Bytef *)chunk.at;
		stream.avail_in = (uInt)cursor_left(&chunk);
		if (gzip) {
			stream.next_out = (Bytef *)buf_reserve(bytes, CHUNK_BYTES);
			stream.avail_out = CHUNK_BYTES;
			state = inflate(&stream, Z_NO_FLUSH);
			bytes->length += CHUNK_BYTES - stream.avail_out;
		} else {
			buf_add(bytes, chunk.at, cursor_left(&chunk));
		}
		input_skip(input, cursor_left(&chunk) - (gzip ? stream.avail_in : 0));
	}
	inflateEnd(&stream);
	if (bytes->length > MAX_BYTES)
		return fail(error, "cannot read %s: a pprof profile may hold 256 MiB", input->name);
	return !gzip || state == Z_STREAM_END ||
	       fail(error, "cannot read %s: its compression is damaged or cut short", input->name);
}

/* The caller frees it. */
static char *string_in(const struct pprof *pprof, struct cursor message, uint64_t field)
{
	uint64_t index = proto_number(message, field);

	return cursor_string(index < pprof->strings.count ? pprof->strings.items[index]
							  : cursor_over("", 0));
}

static uint32_t intern_from(const struct pprof *pprof, struct cursor message, uint64_t field)
{
	char *text = string_in(pprof, message, field);
	uint32_t string = profile_string(pprof->import->profile, text);

	free(text);
	return string;
}

static void table_add(struct messages *table, struct cursor message)
{
	uint64_t id = proto_number(message, 1);

	if (intern_add(&table->ids, &id, sizeof(id)) == table->messages.count)
		*LIST_ADD(&table->messages) = message;
}

static size_t table_find(const struct messages *table, uint64_t id)
{
	return intern_find(&table->ids, &id, sizeof(id));
}

static void take_type(struct pprof *pprof, struct cursor type)
{
	struct profile *profile = pprof->import->profile;
	char *name = string_in(pprof, type, TYPE_NAME), *unit = string_in(pprof, type, TYPE_UNIT);
	uint32_t event = profile_event(profile, name[0] ? name : "samples");

	profile->events.items[event].unit =
		profile_string(profile, strcmp(unit, "count") == 0 ? "" : unit);
	if (strcmp(name, "samples") == 0)
		pprof->count_type = pprof->events.count;
	pprof->counts_next[pprof->events.count] = strstr(name, "_sample");
	if (!pprof->default_type || pprof->default_type == proto_number(type, TYPE_NAME))
		profile->default_event = event;
	*LIST_ADD(&pprof->events) = event;
	free(name);
	free(unit);
}

static void take_mapping(struct pprof *pprof, struct cursor message)
{
	struct profile *profile = pprof->import->profile;
	char *path = string_in(pprof, message, MAPPING_PATH),
	     *hex = string_in(pprof, message, MAPPING_BUILD_ID);
	struct build_id id = { .hex = "" };

	if (!hex[strspn(hex, "0123456789abcdef")])
		snprintf(id.hex, sizeof(id.hex), "%s", hex);

	uint32_t object = profile_object_from_path(profile, path, &id);

	*LIST_ADD(&profile->mappings) =
		(struct mapping){ .start = proto_number(message, MAPPING_START),
				  .end = proto_number(message, MAPPING_END),
				  .offset = proto_number(message, MAPPING_OFFSET),
				  .object = object };
	free(path);
	free(hex);
}

static void add_frame(struct pprof *pprof, struct profile_frame frame, uint32_t object,
		      struct cursor line)
{
	struct profile *profile = pprof->import->profile;
	size_t known = table_find(&pprof->functions, proto_number(line, LINE_FUNCTION));
	struct cursor function =
		known == INTERN_NONE ? cursor_over("", 0) : pprof->functions.messages.items[known];
	char *name = string_in(pprof, function,
			       proto_number(function, FUNCTION_NAME) ? FUNCTION_NAME
								     : FUNCTION_SYSTEM_NAME);
	char *plain = symbol_demangle(name);

	frame.function = profile_function(profile, object, plain);
	frame.file = intern_from(pprof, function, FUNCTION_FILE);
	frame.line = (uint32_t)proto_number(line, LINE_NUMBER);
	*LIST_ADD(&pprof->frames) = profile_frame(profile, &frame);
	free(name);
	free(plain);
}

/* Its lines are the innermost first. */
static void take_location(struct pprof *pprof, struct cursor message)
{
	size_t mapping = table_find(&pprof->mappings, proto_number(message, LOCATION_MAPPING));
	uint32_t object = mapping == INTERN_NONE
				  ? PROFILE_NONE
				  : pprof->import->profile->mappings.items[mapping].object;
	struct profile_frame frame = { 0 };
	struct chain chain = { .first = pprof->frames.count };
	LIST(struct cursor) lines = { 0 };

	if (pprof->import->options->addresses)
		frame = (struct profile_frame){ .address = proto_number(message, LOCATION_ADDRESS),
						.mapping = (uint32_t)(mapping + 1) };
	for (struct proto_field field; proto_next(&message, &field);)
		if (field.number == LOCATION_LINE)
			*LIST_ADD(&lines) = field.bytes;
	if (!lines.count)
		*LIST_ADD(&lines) = cursor_over("", 0);
	for (chain.count = lines.count; lines.count; frame.inlined = 1)
		add_frame(pprof, frame, object, lines.items[--lines.count]);
	*LIST_ADD(&pprof->chains) = chain;
	free(lines.items);
}

static void take_label(const struct pprof *pprof, struct cursor label, struct sample *sample)
{
	uint64_t index = proto_number(label, LABEL_KEY);
	struct cursor key =
		index < pprof->strings.count ? pprof->strings.items[index] : cursor_over("", 0);
	int64_t number = (int64_t)(proto_number(label, LABEL_NUMBER) & INT32_MAX);

	if (cursor_equals(key, "comm") || cursor_equals(key, "thread_comm"))
		sample->comm = intern_from(pprof, label, LABEL_STRING);
	else if (cursor_equals(key, "pid"))
		sample->pid = number;
	else if (cursor_equals(key, "tid"))
		sample->tid = number;
	else if (cursor_equals(key, "cpu"))
		sample->cpu = number;
}

/* Of the locations in `numbers`. As in pprof, nothing is cut until a frame has been kept. */
static bool take_stack(struct pprof *pprof, uint32_t *stack)
{
	struct profile *profile = pprof->import->profile;
	bool has_frame = false;

	for (size_t depth = 0; pprof->numbers.count;) {
		uint64_t location = pprof->numbers.items[--pprof->numbers.count];

		if (location >= pprof->chains.count ||
		    (depth += pprof->chains.items[location].count) > PROFILE_MAX_DEPTH)
			return false;
		for (size_t i = 0; i < pprof->chains.items[location].count; i++) {
			uint32_t frame =
				pprof->frames.items[pprof->chains.items[location].first + i];
			bool drops = prune_drops(&pprof->prune, profile,
						 profile->frames.items[frame].function);

			if (drops && has_frame)
				return true;
			has_frame |= !drops;
			*stack = profile_push(profile, *stack, frame);
		}
	}
	return true;
}

static void take_pruning(struct pprof *pprof)
{
	char *drop = string_in(pprof, pprof->whole, PPROF_DROP_FRAMES),
	     *keep = string_in(pprof, pprof->whole, PPROF_KEEP_FRAMES);

	if (!prune_init(&pprof->prune, drop, keep))
		import_warn(pprof->import,
			    "%s: its pattern of frames to drop is too intricate, so they are kept",
			    pprof->import->input.name);
	free(drop);
	free(keep);
}

/* False if it is damaged, or too deep. */
static bool take_sample(struct pprof *pprof, struct cursor message)
{
	struct sample sample = {
		.pid = GAP, .tid = GAP, .cpu = GAP, .time_ns = GAP, .has_chain = true
	};

	pprof->numbers.count = pprof->values.count = 0;
	for (struct proto_field field; proto_next(&message, &field);) {
		while (field.number == SAMPLE_LOCATIONS && cursor_left(&field.bytes) &&
		       pprof->numbers.count <= PROFILE_MAX_DEPTH)
			*LIST_ADD(&pprof->numbers) =
				table_find(&pprof->locations, cursor_varint(&field.bytes));
		while (field.number == SAMPLE_VALUES && cursor_left(&field.bytes) &&
		       pprof->values.count <= MAX_TYPES)
			*LIST_ADD(&pprof->values) = cursor_varint(&field.bytes);
		if (field.number == SAMPLE_LABEL)
			take_label(pprof, field.bytes, &sample);
	}
	if (!take_stack(pprof, &sample.stack))
		return false;
	if (message.failed || pprof->values.count != pprof->events.count)
		return false;
	for (size_t i = 0; i < pprof->values.count; i++) {
		size_t counter = pprof->counts_next[i]		  ? i
				 : i && pprof->counts_next[i - 1] ? i - 1
								  : pprof->count_type;

		sample.event = pprof->events.items[i];
		sample.count = counter < pprof->values.count ? pprof->values.items[counter] : 1;
		sample.period = pprof->values.items[i];
		if (sample.period && pprof->is_difference)
			difference_add(&pprof->difference, &sample);
		else if (sample.period)
			import_offer(pprof->import, &sample);
	}
	return true;
}

static bool has_negative_value(struct cursor sample)
{
	for (struct proto_field field; proto_next(&sample, &field);)
		while (field.number == SAMPLE_VALUES && cursor_left(&field.bytes))
			if (cursor_varint(&field.bytes) > INT64_MAX)
				return true;
	return false;
}

static size_t count_lines(struct cursor location)
{
	size_t count = 0;

	for (struct proto_field field; proto_next(&location, &field);)
		count += field.number == LOCATION_LINE;
	return count;
}

static void index_part(struct pprof *pprof, struct proto_field part)
{
	if (part.number == PPROF_SAMPLE) {
		pprof->is_difference = pprof->is_difference || has_negative_value(part.bytes);
		return;
	}
	pprof->entries++;
	if (part.number == PPROF_STRING) {
		*LIST_ADD(&pprof->strings) = part.bytes;
	} else if (part.number == PPROF_MAPPING) {
		table_add(&pprof->mappings, part.bytes);
	} else if (part.number == PPROF_FUNCTION) {
		table_add(&pprof->functions, part.bytes);
	} else if (part.number == PPROF_LOCATION) {
		table_add(&pprof->locations, part.bytes);
		pprof->entries += count_lines(part.bytes);
	}
}

/* Parts may come in any order, and name each other. */
static bool index_parts(struct pprof *pprof, struct error *error)
{
	const char *name = pprof->import->input.name;
	struct cursor rest = pprof->whole;
	struct proto_field field;

	while (pprof->entries <= MAX_ENTRIES && proto_next(&rest, &field))
		index_part(pprof, field);
	if (pprof->entries > MAX_ENTRIES)
		return fail(
			error,
			"cannot read %s: a pprof profile may hold %d strings, functions and locations",
			name, MAX_ENTRIES);
	if (rest.failed || !pprof->strings.count)
		return fail(
			error,
			"cannot read %s: it is no whole pprof profile; other formats have to be unpacked first",
			name);
	pprof->default_type = proto_number(pprof->whole, PPROF_DEFAULT_TYPE);
	for (rest = pprof->whole; proto_next(&rest, &field) && pprof->events.count < MAX_TYPES;)
		if (field.number == PPROF_SAMPLE_TYPE)
			take_type(pprof, field.bytes);
	LIST_EACH(mapping, &pprof->mappings.messages)
		take_mapping(pprof, *mapping);
	LIST_EACH(location, &pprof->locations.messages)
		take_location(pprof, *location);
	take_pruning(pprof);
	return true;
}

static void pprof_free(struct pprof *pprof)
{
	struct messages *tables[] = { &pprof->mappings, &pprof->functions, &pprof->locations };
	void *lists[] = { pprof->strings.items, pprof->events.items,  pprof->chains.items,
			  pprof->frames.items,	pprof->numbers.items, pprof->values.items };

	for (size_t i = 0; i < ARRAY_LEN(tables); i++) {
		intern_free(&tables[i]->ids);
		free(tables[i]->messages.items);
	}
	for (size_t i = 0; i < ARRAY_LEN(lists); i++)
		free(lists[i]);
	prune_free(&pprof->prune);
}

bool read_pprof(struct profile_import *import, struct error *error)
{
	struct buf bytes = { 0 };
	bool ok = load(&import->input, &bytes, error);
	struct pprof pprof = { .import = import,
			       .whole = cursor_over(bytes.data, bytes.length),
			       .count_type = SIZE_MAX };
	struct cursor rest = pprof.whole;
	size_t skipped = 0;

	import->profile->format = FORMAT_PPROF;
	ok = ok && index_parts(&pprof, error);
	for (struct proto_field field; ok && !import->stopped && proto_next(&rest, &field);)
		skipped += field.number == PPROF_SAMPLE && !take_sample(&pprof, field.bytes);
	difference_finish(&pprof.difference, import);
	if (skipped)
		import_warn(import, "%s: %zu samples are damaged or too deep, and are left out",
			    import->input.name, skipped);
	import->damaged = skipped;
	pprof_free(&pprof);
	buf_free(&bytes);
	return ok;
}
