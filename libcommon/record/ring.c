#include "record/ring.h"

#include <sys/mman.h>
#include <unistd.h>

static size_t page_bytes(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

bool ring_map(struct ring *ring, size_t bytes)
{
	void *start =
		mmap(NULL, page_bytes() + bytes, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);

	ring->page = start == MAP_FAILED ? NULL : start;
	ring->data = ring->page ? (const char *)start + page_bytes() : NULL;
	ring->bytes = bytes;
	return ring->page;
}

void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, page_bytes() + ring->bytes);
	ring->page = NULL;
}

uint64_t ring_head(const struct ring *ring)
{
	return ring->page ? __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) : 0;
}

uint64_t ring_tail(const struct ring *ring)
{
	return ring->page ? ring->page->data_tail : 0;
}

const void *ring_at(const struct ring *ring, uint64_t position)
{
	return ring->data + (position & (ring->bytes - 1));
}

const struct perf_event_header *ring_first(const struct ring *ring, struct buf *scratch)
{
	const struct perf_event_header *record = ring_at(ring, ring_tail(ring));
	size_t before_end = ring->bytes - (ring_tail(ring) & (ring->bytes - 1));

	if (record->size <= before_end)
		return record;
	scratch->length = 0;
	buf_add(scratch, record, before_end);
	buf_add(scratch, ring->data, record->size - before_end);
	return (const void *)scratch->data;
}

void ring_release(struct ring *ring, const struct perf_event_header *first)
{
	__atomic_store_n(&ring->page->data_tail, ring->page->data_tail + first->size,
			 __ATOMIC_RELEASE);
}

/* Room is given back after each record, since the visitor may wait for a disk or a pipe. */
void ring_drain(struct ring *ring, struct buf *scratch, ring_visitor *visit, void *context)
{
	for (uint64_t head = ring_head(ring); ring_tail(ring) != head;) {
		const struct perf_event_header *record = ring_first(ring, scratch);

		visit(context, record);
		ring_release(ring, record);
	}
}
