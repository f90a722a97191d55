/* The wire format of protocol buffers, and the numbers of the fields in pprof's profile.proto. */
#pragma once

#include "base/cursor.h"

enum {
	PPROF_SAMPLE_TYPE = 1,
	PPROF_SAMPLE,
	PPROF_MAPPING,
	PPROF_LOCATION,
	PPROF_FUNCTION,
	PPROF_STRING,
	PPROF_DROP_FRAMES,
	PPROF_KEEP_FRAMES,
	PPROF_DURATION = 10,
	PPROF_DEFAULT_TYPE = 14,
};
enum {
	TYPE_NAME = 1,
	TYPE_UNIT,
};
enum {
	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUES,
	SAMPLE_LABEL,
};
enum {
	LABEL_KEY = 1,
	LABEL_STRING,
	LABEL_NUMBER,
};
enum {
	MAPPING_ID = 1,
	MAPPING_START,
	MAPPING_END,
	MAPPING_OFFSET,
	MAPPING_PATH,
	MAPPING_BUILD_ID,
	MAPPING_HAS_FUNCTIONS,
};
enum {
	LOCATION_ID = 1,
	LOCATION_MAPPING,
	LOCATION_ADDRESS,
	LOCATION_LINE,
};
enum {
	LINE_FUNCTION = 1,
	LINE_NUMBER,
};
enum {
	FUNCTION_ID = 1,
	FUNCTION_NAME,
	FUNCTION_SYSTEM_NAME,
	FUNCTION_FILE,
};

struct proto_field {
	uint64_t number;
	uint64_t value;	     /* of a number */
	struct cursor bytes; /* of a string or message; of a number, its own encoding, as if it were
				packed */
};

/* False at the end, or with the message failed. */
static inline bool proto_next(struct cursor *message, struct proto_field *field)
{
	if (!cursor_left(message))
		return false;

	uint64_t tag = cursor_varint(message), wire = tag & 7;

	*field = (struct proto_field){ .number = tag >> 3, .value = 0, .bytes = *message };
	if (wire == 0) {
		field->value = cursor_varint(message);
		field->bytes.end = message->at;
	} else {
		field->bytes = cursor_take(message, wire == 2	? cursor_varint(message)
						    : wire == 1 ? 8
						    : wire == 5 ? 4
								: UINT64_MAX);
	}
	return !message->failed;
}

/* The last field of that number, or 0. */
static inline uint64_t proto_number(struct cursor message, uint64_t number)
{
	uint64_t value = 0;

	for (struct proto_field field; proto_next(&message, &field);)
		value = field.number == number ? field.value : value;
	return value;
}

static inline void proto_put_number(struct buf *out, uint64_t number, uint64_t value)
{
	if (!value)
		return;
	buf_varint(out, number << 3);
	buf_varint(out, value);
}

/* Appends `part` as a field, and empties it. */
static inline void proto_put_part(struct buf *out, uint64_t number, struct buf *part)
{
	buf_varint(out, number << 3 | 2);
	buf_counted(out, part->data, part->length);
	part->length = 0;
}
