/* One CPU's buffer, which the kernel fills with the records of all events there. */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>

#include "base/buf.h"

struct ring {
	int fd; /* of the event that owns it, or -1; it is readable once enough has come */
	struct perf_event_mmap_page *page; /* NULL unless it is mapped */
	const char *data;
	size_t bytes;
};

/* `bytes` is a power of two pages. A failure leaves its cause in errno. */
bool ring_map(struct ring *ring, size_t bytes);
void ring_unmap(struct ring *ring);

/* Positions count the bytes that have ever been written. The records lie from the tail to the head.
 */
uint64_t ring_head(const struct ring *ring);
uint64_t ring_tail(const struct ring *ring);
/* One word can be read there; more may wrap around the end. */
const void *ring_at(const struct ring *ring, uint64_t position);
/* The record at the tail, which `scratch` holds if it wraps. The second gives its room back. */
const struct perf_event_header *ring_first(const struct ring *ring, struct buf *scratch);
void ring_release(struct ring *ring, const struct perf_event_header *first);

/* The record lasts for the call. */
typedef void ring_visitor(void *context, const struct perf_event_header *record);
/* Takes what is there now. */
void ring_drain(struct ring *ring, struct buf *scratch, ring_visitor *visit, void *context);
