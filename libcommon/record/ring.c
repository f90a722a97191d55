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
	ring->bytes = bytes;
	return ring->page;
}

void ring_unmap(struct ring *ring)
{
	if (ring->page)
		munmap(ring->page, page_bytes() + ring->bytes);
	ring->page = NULL;
}

/* Room is given back after each record, since the visitor may wait for a disk or a pipe. */
void ring_drain(struct ring *ring, struct buf *scratch, ring_visitor *visit, void *context)
{
	if (!ring->page)
		return;

	const char *data = (const char *)ring->page + page_bytes();
	uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE),
		 tail = ring->page->data_tail;

	while (tail != head) {
		size_t at = tail & (ring->bytes - 1), before_end = ring->bytes - at;
		const struct perf_event_header *record = (const void *)(data + at);
		size_t size = record->size;

		if (size > before_end) {
			scratch->length = 0;
			buf_add(scratch, record, before_end);
			buf_add(scratch, data, size - before_end);
			record = (const void *)scratch->data;
		}
		visit(context, record);
		tail += size;
		__atomic_store_n(&ring->page->data_tail, tail, __ATOMIC_RELEASE);
	}
}
