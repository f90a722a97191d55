/* What a recording says of itself: the machine, the names of events, build ids. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "perfdata/internal.h"

static struct cursor take_string(struct cursor *data)
{
	return cursor_take(data, cursor_u32(data));
}

static void set_string(char **string, struct cursor data)
{
	free(*string);
	*string = cursor_string(take_string(&data));
}

static void take_command(struct perfdata *file, struct cursor data)
{
	struct buf command = { 0 };

	for (uint32_t count = cursor_u32(&data); count && !data.failed; count--) {
		struct cursor word = take_string(&data);

		buf_puts(&command, command.length ? " " : "");
		buf_add(&command, word.at, cursor_text_length(word));
	}
	free(file->command);
	file->command = buf_string(&command);
}

static void take_build_id(struct perfdata *file, uint16_t misc, struct cursor body)
{
	struct recorded_build_id id = { .length = sizeof(id.bytes) };
	unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;

	cursor_take(&body, 4);

	struct cursor bytes = cursor_take(&body, 24);

	if (body.failed || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
	    mode == PERF_RECORD_MISC_GUEST_USER)
		return;
	memcpy(id.bytes, bytes.at, sizeof(id.bytes));
	if (misc & MISC_BUILD_ID_SIZE)
		id.length = MIN(bytes.at[sizeof(id.bytes)], sizeof(id.bytes));
	if (intern_add(&file->built_paths, body.at, cursor_text_length(body)) ==
	    file->build_ids.count)
		*LIST_ADD(&file->build_ids) = id;
}

static void take_build_ids(struct perfdata *file, struct cursor data)
{
	while (cursor_left(&data)) {
		cursor_take(&data, 4);

		uint16_t misc = cursor_u16(&data), bytes = cursor_u16(&data);

		take_build_id(
			file, misc,
			cursor_take(&data, (uint64_t)bytes - sizeof(struct perf_event_header)));
	}
}

static void take_event_names(struct perfdata *file, struct cursor data)
{
	uint32_t count = cursor_u32(&data), attr_bytes = cursor_u32(&data);

	for (uint32_t i = 0; i < count && !data.failed; i++) {
		cursor_take(&data, attr_bytes);

		uint64_t id_count = cursor_u32(&data);
		struct cursor name = take_string(&data), ids = cursor_take(&data, id_count * 8);
		const struct event_id *known =
			id_count ? events_find_id(file, cursor_u64(&ids)) : NULL;

		events_rename(file, known ? known->event : i, name);
	}
}

static void take_clock(struct perfdata *file, struct cursor data)
{
	cursor_take(&data, 8);

	uint64_t wall_ns = cursor_u64(&data), own_ns = cursor_u64(&data);

	if (!data.failed && wall_ns < CLOCK_MAX_NS && own_ns < CLOCK_MAX_NS)
		file->wall_offset_ns = (int64_t)wall_ns - (int64_t)own_ns;
}

void features_take(struct perfdata *file, uint64_t feature, struct cursor data)
{
	char **const strings[] = { [FEATURE_HOSTNAME] = &file->host,
				   [FEATURE_RELEASE] = &file->release,
				   [FEATURE_VERSION] = &file->version,
				   [FEATURE_MACHINE] = &file->machine,
				   [FEATURE_CPU] = &file->cpu };

	if (feature < ARRAY_LEN(strings) && strings[feature])
		set_string(strings[feature], data);
	else if (feature == FEATURE_TRACING_DATA && !file->tracing.length)
		buf_add(&file->tracing, data.at, cursor_left(&data));
	else if (feature == FEATURE_BUILD_ID)
		take_build_ids(file, data);
	else if (feature == FEATURE_CPU_COUNT)
		file->cpus = cursor_u32(&data);
	else if (feature == FEATURE_COMMAND)
		take_command(file, data);
	else if (feature == FEATURE_EVENTS)
		take_event_names(file, data);
	else if (feature == FEATURE_CLOCK_DATA)
		take_clock(file, data);
	else if (feature == FEATURE_FOLDER)
		file->is_folder = true;
}

static void take_attr(struct perfdata *file, struct cursor body)
{
	struct cursor start = body;

	cursor_take(&start, 4);

	uint32_t bytes = cursor_u32(&start);
	struct cursor attr = cursor_take(&body, bytes ? bytes : PERF_ATTR_SIZE_VER0);

	if (attr.failed || !events_add(file, attr))
		return;
	while (cursor_left(&body) >= 8)
		events_add_id(file, cursor_u64(&body), file->events.count - 1);
}

/* Old pipes name an event by its config alone. */
static void take_event_type(struct perfdata *file, struct cursor body)
{
	uint64_t config = cursor_u64(&body);

	for (size_t i = 0; i < file->events.count; i++) {
		if (file->events.items[i].attr.config == config && !file->events.items[i].named) {
			events_rename(file, i, body);
			break;
		}
	}
}

void features_take_record(struct perfdata *file, const struct record *record)
{
	struct cursor body = record->body;
	const struct event_id *known;
	uint64_t kind;

	switch (record->type) {
	case RECORD_ATTR:
		take_attr(file, body);
		break;
	case RECORD_EVENT_TYPE:
		take_event_type(file, body);
		break;
	case RECORD_BUILD_ID:
		take_build_id(file, record->misc, body);
		break;
	case RECORD_EVENT_UPDATE:
		kind = cursor_u64(&body);
		if ((known = events_find_id(file, cursor_u64(&body))) && kind == UPDATE_NAME)
			events_rename(file, known->event, body);
		break;
	case RECORD_FEATURE:
		kind = cursor_u64(&body);
		features_take(file, kind, body);
		break;
	}
}
