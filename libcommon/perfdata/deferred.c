#include "perfdata/deferred.h"

#include <stdlib.h>

#include "base/spread.h"

/* Ten seconds in one system call at 1 kHz. Later samples go on without their user's callers. */
#define MAX_IN_BUCKET 10000

static size_t bucket_of(uint64_t cookie)
{
	return spread(cookie, DEFERRED_BUCKET_BITS);
}

bool deferred_keep(struct deferred *deferred, const struct record *sample, struct cursor chain)
{
	if (cursor_left(&chain) < 16)
		return false;
	cursor_take(&chain, cursor_left(&chain) - 16);
	if (cursor_u64(&chain) != CONTEXT_USER_DEFERRED)
		return false;

	struct deferred_sample waiting = { .cookie = cursor_u64(&chain), .record = *sample };
	__auto_type bucket = &deferred->buckets[bucket_of(waiting.cookie)];

	if (bucket->count == MAX_IN_BUCKET)
		return false;
	buf_add(&waiting.bytes, sample->body.at, cursor_left(&sample->body));
	waiting.record.body = cursor_over(waiting.bytes.data, waiting.bytes.length);
	waiting.record.body.swapped = sample->body.swapped;
	*LIST_ADD(bucket) = waiting;
	return true;
}

bool deferred_complete(struct deferred *deferred, const struct record *record,
		       deferred_visitor *visit, void *context)
{
	struct cursor body = record->body;
	uint64_t cookie = cursor_u64(&body), count = cursor_u64(&body);
	struct cursor callers = cursor_take(&body, count <= UINT16_MAX ? 8 * count : UINT64_MAX);
	__auto_type bucket = &deferred->buckets[bucket_of(cookie)];
	size_t left = 0;
	bool wanted = true;

	LIST_EACH(sample, bucket) {
		if (sample->cookie != cookie) {
			bucket->items[left++] = *sample;
			continue;
		}
		wanted = wanted && visit(context, &sample->record, callers);
		buf_free(&sample->bytes);
	}
	bucket->count = left;
	return wanted;
}

void deferred_finish(struct deferred *deferred, deferred_visitor *visit, void *context)
{
	for (size_t i = 0; i < DEFERRED_BUCKETS; i++) {
		LIST_EACH(sample, &deferred->buckets[i]) {
			visit(context, &sample->record, cursor_over("", 0));
			buf_free(&sample->bytes);
		}
		free(deferred->buckets[i].items);
	}
}
