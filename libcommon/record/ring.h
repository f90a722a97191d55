/* One CPU's buffer, which the kernel fills with the records of all events there. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

#include "base/buf.h"

struct ring {
	int fd; /* of the event that owns it, or -1; it is readable at half full */
	struct perf_event_mmap_page *page; /* NULL unless it is mapped */
	size_t bytes;
};

/* `bytes` is a power of two pages. A failure leaves its cause in errno. */
bool ring_map(struct ring *ring, size_t bytes);
void ring_unmap(struct ring *ring);

/* The record lasts for the call. */
typedef void ring_visitor(void *context, const struct perf_event_header *record);
/* Takes what is there now. `scratch` holds a record that wraps around the end. */
void ring_drain(struct ring *ring, struct buf *scratch, ring_visitor *visit, void *context);
