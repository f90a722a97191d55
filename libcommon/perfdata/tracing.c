/* Tracepoints' formats, which a recording carries as the text of tracefs, read by libtraceevent. */
#include <inttypes.h>
#include <stdlib.h>
#include <traceevent/event-parse.h>

#include "perfdata/internal.h"

/* Old releases of libtraceevent lack these. */
#define FIELD_IS_RELATIVE 256
#define LOG_LEVEL_NONE 0
extern void set_log_level(int level) __asm__("tep_set_loglevel") __attribute__((weak));

#define MAX_FORMAT_BYTES (256 << 10)
/* libtraceevent trusts the offsets in a record, each of 16 bits, so it gets a copy with room. */
#define ROOM_BYTES (256 << 10)

struct tracepoints {
	struct tep_handle *parser;
	bool swapped;
	unsigned char *room;
	struct trace_seq words;
};

void tracepoints_free(struct tracepoints *tracepoints)
{
	if (!tracepoints)
		return;
	tep_free(tracepoints->parser);
	trace_seq_destroy(&tracepoints->words);
	free(tracepoints->room);
	free(tracepoints);
}

static struct cursor take_name(struct cursor *data)
{
	return cursor_take(data, cursor_text_length(*data) + 1);
}

static void take_formats(struct tracepoints *tracepoints, struct cursor *data, const char *system)
{
	for (uint32_t count = cursor_u32(data); count && !data->failed; count--) {
		struct cursor format = cursor_take(data, cursor_u64(data));

		if (!format.failed && cursor_left(&format) <= MAX_FORMAT_BYTES)
			tep_parse_event(tracepoints->parser, (const char *)format.at,
					cursor_left(&format), system);
	}
}

/* A magic and a version; the byte order and sizes; two headers; ftrace's formats; then each
 * system's. */
static struct tracepoints *parse(struct cursor data)
{
	struct tracepoints *tracepoints = mem_alloc(1, sizeof(*tracepoints));

	*tracepoints =
		(struct tracepoints){ .parser = tep_alloc(), .room = mem_alloc(ROOM_BYTES, 1) };
	trace_seq_init(&tracepoints->words);
	if (set_log_level)
		set_log_level(LOG_LEVEL_NONE);
	cursor_take(&data, 10);
	take_name(&data);

	bool big_endian = cursor_u8(&data);

	data.swapped = tracepoints->swapped = big_endian != tep_is_bigendian();
	tep_set_file_bigendian(tracepoints->parser,
			       big_endian ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_local_bigendian(tracepoints->parser,
				tep_is_bigendian() ? TEP_BIG_ENDIAN : TEP_LITTLE_ENDIAN);
	tep_set_long_size(tracepoints->parser, cursor_u8(&data) == 4 ? 4 : 8);
	cursor_take(&data, 4);
	for (int header = 0; header < 2; header++) {
		take_name(&data);
		cursor_take(&data, cursor_u64(&data));
	}
	take_formats(tracepoints, &data, "ftrace");
	for (uint32_t count = cursor_u32(&data); count && !data.failed; count--) {
		char *system = cursor_string(take_name(&data));

		take_formats(tracepoints, &data, system);
		free(system);
	}
	return tracepoints;
}

static char *name_function(void *context, unsigned long long *address, char **module)
{
	const struct perfdata *file = context;
	uint64_t start = *address;
	const char *name =
		file->name_function ? file->name_function(file->naming_context, &start) : NULL;

	*address = start;
	*module = NULL;
	return (char *)name;
}

static struct tep_event *format_of(struct perfdata *file, size_t event)
{
	const struct perf_event_attr *attr = &file->events.items[event].attr;

	if (attr->type != PERF_TYPE_TRACEPOINT || !file->tracing.length || attr->config > INT32_MAX)
		return NULL;
	if (!file->tracepoints) {
		file->tracepoints = parse(cursor_over(file->tracing.data, file->tracing.length));
		tep_set_function_resolver(file->tracepoints->parser, name_function, file);
	}
	return tep_find_event(file->tracepoints->parser, (int)attr->config);
}

const char *perfdata_tracepoint_name(struct perfdata *file, size_t event)
{
	const struct tep_event *format = format_of(file, event);

	return format ? format->name : NULL;
}

static const struct tep_format_field *find_field(struct perfdata *file, size_t event,
						 struct cursor raw, const char *name,
						 struct cursor *bytes)
{
	struct tep_event *format = format_of(file, event);
	const struct tep_format_field *field = format ? tep_find_any_field(format, name) : NULL;

	if (!field)
		return NULL;
	raw.swapped = file->tracepoints->swapped;

	struct cursor rest = raw;

	cursor_take(&rest, (uint64_t)field->offset);
	*bytes = cursor_take(&rest, (uint64_t)field->size);
	if (field->flags & TEP_FIELD_IS_DYNAMIC) {
		uint32_t place = cursor_u32(bytes);

		rest = field->flags & FIELD_IS_RELATIVE ? rest : raw;
		cursor_take(&rest, place & 0xffff);
		*bytes = cursor_take(&rest, place >> 16);
	}
	return bytes->failed ? NULL : field;
}

static bool take_number(const struct tep_format_field *field, struct cursor bytes, int64_t *number)
{
	size_t size = cursor_left(&bytes);

	if (field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC) ||
	    (size != 1 && size != 2 && size != 4 && size != 8))
		return false;

	uint64_t value = size == 1   ? cursor_u8(&bytes)
			 : size == 2 ? cursor_u16(&bytes)
			 : size == 4 ? cursor_u32(&bytes)
				     : cursor_u64(&bytes);
	uint64_t sign = field->flags & TEP_FIELD_IS_SIGNED ? UINT64_C(1) << (8 * size - 1) : 0;

	*number = (int64_t)((value ^ sign) - sign);
	return true;
}

bool perfdata_field_number(struct perfdata *file, size_t event, struct cursor raw, const char *name,
			   int64_t *number)
{
	struct cursor bytes;
	const struct tep_format_field *field = find_field(file, event, raw, name, &bytes);

	return field && take_number(field, bytes, number);
}

bool perfdata_put_field(struct perfdata *file, size_t event, struct cursor raw, const char *name,
			struct buf *out)
{
	struct cursor bytes;
	const struct tep_format_field *field = find_field(file, event, raw, name, &bytes);
	int64_t number;

	if (!field)
		return false;
	if (field->flags & TEP_FIELD_IS_STRING)
		buf_add(out, bytes.at, cursor_text_length(bytes));
	else if (!take_number(field, bytes, &number))
		while (cursor_left(&bytes))
			buf_printf(out, "%02x", cursor_u8(&bytes));
	else if (field->flags & TEP_FIELD_IS_POINTER ||
		 (number < 0 && !(field->flags & TEP_FIELD_IS_SIGNED)))
		buf_printf(out, "0x%" PRIx64, (uint64_t)number);
	else
		buf_integer(out, number);
	return true;
}

static bool fits(const struct tep_format_field *field, size_t bytes)
{
	while (field && field->offset >= 0 && field->size >= 0 &&
	       (size_t)field->offset + (size_t)field->size <= bytes)
		field = field->next;
	return !field;
}

bool perfdata_put_trace(struct perfdata *file, size_t event, struct cursor raw, struct buf *out)
{
	struct tep_event *format = format_of(file, event);
	struct tracepoints *tracepoints = file->tracepoints;
	size_t bytes = cursor_left(&raw);
	int64_t type;

	if (!format || !fits(format->format.fields, bytes) ||
	    !fits(format->format.common_fields, bytes) ||
	    !perfdata_field_number(file, event, raw, "common_type", &type) || type != format->id)
		return false;
	memcpy(tracepoints->room, raw.at, bytes);
	trace_seq_reset(&tracepoints->words);
	tep_print_event(tracepoints->parser, &tracepoints->words,
			&(struct tep_record){ .size = (int)bytes, .data = tracepoints->room }, "%s",
			TEP_PRINT_INFO);
	buf_add(out, tracepoints->words.buffer, tracepoints->words.len);
	return true;
}
