/* The records of all rings in the order of time, read where they lie. */
#pragma once

#include "record/ring.h"

/* All zero is ready. */
struct ring_merge {
	LIST(struct ring_view) views;
	LIST(struct merged_record) records;
};

/* `is_behind` says that the record's ring is nearly full, and filling faster than it is emptied. */
typedef void merge_visitor(void *context, const struct perf_event_header *record, bool is_behind);
/* Takes at least what is there now. Every event has the fields of plan_common_attr. */
void merge_drain(struct ring_merge *merge, struct ring *rings, size_t count, struct buf *scratch,
		 merge_visitor *visit, void *context);
void merge_free(struct ring_merge *merge);
