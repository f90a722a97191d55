/* The parts of a record, which its event's sample_type lays out. */
#include "perfdata/internal.h"

/* From later kernels' headers. */
#define BRANCH_HW_INDEX (1 << 17)
#define BRANCH_COUNTERS (1 << 19)

#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
/* At the end of records other than samples. */
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (PERF_SAMPLE_ID | AFTER_ID)

static uint64_t words(uint64_t type, uint64_t parts)
{
	return (uint64_t)__builtin_popcountll(type & parts);
}

static uint64_t word_at(const struct record *record, uint64_t type, uint64_t before, uint64_t after)
{
	struct cursor body = record->body;

	cursor_take(&body, record->type == PERF_RECORD_SAMPLE
				   ? 8 * words(type, before)
				   : cursor_left(&body) - 8 * (words(type, after) + 1));
	return cursor_u64(&body);
}

/* Events may differ in all but where their id is. */
bool record_place(const struct perfdata *file, struct record *record)
{
	bool sample = record->type == PERF_RECORD_SAMPLE;

	if (!file->events.count || (!sample && !file->events.items[0].attr.sample_id_all))
		return !sample;

	uint64_t type = file->events.items[0].attr.sample_type;

	if (file->events.count > 1 && type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) {
		uint64_t id = type & PERF_SAMPLE_IDENTIFIER
				      ? word_at(record, type, 0, 0)
				      : word_at(record, type, BEFORE_ID, AFTER_ID);
		const struct event_id *known = id ? events_find_id(file, id) : NULL;

		if (id && !known && sample)
			return false;
		record->event = known ? known->event : 0;
		type = file->events.items[record->event].attr.sample_type;
	}

	uint64_t time_ns =
		type & PERF_SAMPLE_TIME ? word_at(record, type, BEFORE_TIME, AFTER_TIME) : 0;

	record->time_ns = time_ns <= INT64_MAX / 2 ? (int64_t)time_ns : 0;
	return true;
}

bool perfdata_place(const struct perfdata *file, const struct perf_event_header *header,
		    struct record *record)
{
	*record =
		(struct record){ .type = header->type,
				 .misc = header->misc,
				 .body = cursor_over(header + 1, header->size - sizeof(*header)) };
	return record_place(file, record);
}

int64_t perfdata_switched_thread(const struct perfdata *file, const struct record *record)
{
	struct cursor body = record->body;

	cursor_take(&body, record->type == PERF_RECORD_SWITCH_CPU_WIDE ? 12 : 4);

	int64_t tid = (int32_t)cursor_u32(&body);

	return !body.failed && file->events.count &&
			       file->events.items[record->event].attr.sample_type & PERF_SAMPLE_TID
		       ? tid
		       : GAP;
}

static struct cursor take_words(struct cursor *body, uint64_t count, uint64_t each)
{
	return cursor_take(body, count <= UINT16_MAX ? count * each * 8 : UINT64_MAX);
}

/* Only the counts of a group with their ids are of use. */
static struct cursor take_counts(struct cursor *body, uint64_t format)
{
	uint64_t times =
		words(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
	uint64_t each = 1 + words(format, PERF_FORMAT_ID | FORMAT_LOST);
	uint64_t count = format & PERF_FORMAT_GROUP ? cursor_u64(body) : 1;

	take_words(body, times, 1);

	struct cursor counts = take_words(body, count, each);

	return format & PERF_FORMAT_GROUP && format & PERF_FORMAT_ID ? counts : cursor_over("", 0);
}

static struct cursor take_branches(struct cursor *body, uint64_t kinds)
{
	uint64_t count = cursor_u64(body);

	take_words(body, words(kinds, BRANCH_HW_INDEX), 1);

	struct cursor branches = take_words(body, count, 3);

	take_words(body, kinds & BRANCH_COUNTERS ? count : 0, 1);
	return branches;
}

/* The room for it comes first, and after it how much of that was filled. */
static struct cursor take_stack(struct cursor *body)
{
	struct cursor room = cursor_take(body, cursor_u64(body));
	uint64_t filled = cursor_left(&room) ? cursor_u64(body) : 0;

	return filled < cursor_left(&room) ? cursor_take(&room, filled) : room;
}

bool perfdata_sample(const struct perfdata *file, const struct record *record,
		     struct recorded_sample *sample)
{
	const struct perf_event_attr *attr = &file->events.items[record->event].attr;
	struct cursor body = record->body, none = cursor_over("", 0);
	uint64_t type = attr->sample_type;

	take_words(&body, words(type, PERF_SAMPLE_IDENTIFIER), 1);
	sample->ip = type & PERF_SAMPLE_IP ? cursor_u64(&body) : 0;
	sample->pid = type & PERF_SAMPLE_TID ? (int32_t)cursor_u32(&body) : GAP;
	sample->tid = type & PERF_SAMPLE_TID ? (int32_t)cursor_u32(&body) : GAP;
	take_words(&body,
		   words(type, PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
				       PERF_SAMPLE_STREAM_ID),
		   1);
	sample->cpu = type & PERF_SAMPLE_CPU ? (int64_t)cursor_u32(&body) : GAP;
	cursor_take(&body, type & PERF_SAMPLE_CPU ? 4 : 0);
	sample->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(&body) : attr->sample_period;
	sample->counts = type & PERF_SAMPLE_READ ? take_counts(&body, attr->read_format) : none;
	sample->chain =
		type & PERF_SAMPLE_CALLCHAIN ? take_words(&body, cursor_u64(&body), 1) : none;
	sample->raw = type & PERF_SAMPLE_RAW ? cursor_take(&body, cursor_u32(&body)) : none;
	sample->branches = type & PERF_SAMPLE_BRANCH_STACK
				   ? take_branches(&body, attr->branch_sample_type)
				   : none;

	uint64_t abi = type & PERF_SAMPLE_REGS_USER ? cursor_u64(&body) : 0;

	sample->registers =
		take_words(&body, abi ? words(attr->sample_regs_user, UINT64_MAX) : 0, 1);
	if (abi != PERF_SAMPLE_REGS_ABI_64)
		sample->registers = none;
	sample->stack = type & PERF_SAMPLE_STACK_USER ? take_stack(&body) : none;
	return !body.failed;
}

bool perfdata_next_count(struct perfdata *file, const struct record *record, struct cursor *counts,
			 size_t *event, uint64_t *rise)
{
	while (cursor_left(counts)) {
		uint64_t count = cursor_u64(counts);
		struct event_id *id = events_find_id(file, cursor_u64(counts));

		take_words(counts,
			   words(file->events.items[record->event].attr.read_format, FORMAT_LOST),
			   1);
		if (!id || count <= id->last_count)
			continue;
		*event = id->event;
		*rise = count - id->last_count;
		id->last_count = count;
		return true;
	}
	return false;
}
