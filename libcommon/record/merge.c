#include "record/merge.h"

#include <stdlib.h>
#include <sys/param.h>

/* A sample has its id, address and task before its time. Other records end in the time, the CPU and
 * the id. */
#define SAMPLE_TIME_AT (sizeof(struct perf_event_header) + 3 * sizeof(uint64_t))
#define TIME_FROM_END (3 * sizeof(uint64_t))

struct ring_view {
	uint64_t due_end; /* what lies before this has to be taken */
	size_t waiting_bytes;
};

struct merged_record {
	uint64_t time_ns, position;
	size_t ring;
};

static int earliest_first(const void *a, const void *b)
{
	const struct merged_record *left = a, *right = b;
	int order = COMPARE(left->time_ns, right->time_ns);

	order = order ? order : COMPARE(left->ring, right->ring);
	return order ? order : COMPARE(left->position, right->position);
}

/* Returns the time of the last that is due. A record that interrupted another may be the later and
 * yet come first, and a ring can only be emptied in its own order. */
static uint64_t list_records(struct ring_merge *merge, const struct ring *ring, size_t number)
{
	uint64_t time_ns = 0, due_ns = 0, head = ring_head(ring);

	for (uint64_t at = ring_tail(ring); at != head;) {
		const struct perf_event_header *header = ring_at(ring, at);
		const uint64_t *time = ring_at(ring, at + (header->type == PERF_RECORD_SAMPLE
								   ? SAMPLE_TIME_AT
								   : header->size - TIME_FROM_END));

		time_ns = MAX(time_ns, *time);
		due_ns = at < merge->views.items[number].due_end ? time_ns : due_ns;
		*LIST_ADD(&merge->records) = (struct merged_record){ .time_ns = time_ns,
								     .position = at,
								     .ring = number };
		at += header->size;
	}
	return due_ns;
}

/* The rings are looked at twice. Whatever caused a record of the first look, such as the mapping of
 * a sample's code, was written before it and so is there at the second. */
void merge_drain(struct ring_merge *merge, struct ring *rings, size_t count, struct buf *scratch,
		 merge_visitor *visit, void *context)
{
	uint64_t due_ns = 0;

	merge->views.count = merge->records.count = 0;
	for (size_t i = 0; i < count; i++) {
		uint64_t head = ring_head(&rings[i]);

		*LIST_ADD(&merge->views) =
			(struct ring_view){ .due_end = head,
					    .waiting_bytes = head - ring_tail(&rings[i]) };
	}
	for (size_t i = 0; i < count; i++) {
		uint64_t last_ns = list_records(merge, &rings[i], i);

		due_ns = MAX(due_ns, last_ns);
	}
	if (merge->records.count)
		qsort(merge->records.items, merge->records.count, sizeof(struct merged_record),
		      earliest_first);
	LIST_EACH(record, &merge->records) {
		struct ring *ring = &rings[record->ring];
		size_t waiting = ring_head(ring) - record->position;

		if (record->time_ns > due_ns)
			break;

		const struct perf_event_header *header = ring_first(ring, scratch);

		visit(context, header,
		      waiting > ring->bytes / 4 * 3 &&
			      waiting > merge->views.items[record->ring].waiting_bytes);
		ring_release(ring, header);
	}
}

void merge_free(struct ring_merge *merge)
{
	free(merge->views.items);
	free(merge->records.items);
}
