/* Each CPU's records are in order, but the recorder copies one CPU's buffer after another. A round
 * is one pass over them all, and no record is earlier than the latest of two rounds before. */
#include <stdlib.h>
#include <sys/param.h>

#include "perfdata/internal.h"

/* Each time that so much has come, the earlier half of all is passed on. Old recordings have no
 * rounds. */
#define MAX_BYTES_WITHOUT_ROUNDS (12 << 20)
#define MAX_BYTES (1 << 30)

struct waiting {
	int64_t time_ns;
	uint32_t offset, event;
	uint16_t type, misc, bytes;
	bool swapped, buffer;
};

static size_t end_of_run(const struct waiting *items, size_t start, size_t count)
{
	size_t end = MIN(start + 1, count);

	while (end < count && items[end].time_ns >= items[end - 1].time_ns)
		end++;
	return end;
}

/* Merges the runs that are there, which are few. */
static void sort(struct order *order)
{
	size_t count = order->queue.count;

	while (end_of_run(order->queue.items, 0, count) < count) {
		const struct waiting *items = order->queue.items;

		order->spare.count = 0;
		for (size_t left = 0, end; left < count; left = end) {
			size_t middle = end_of_run(items, left, count), right = middle;

			for (end = end_of_run(items, middle, count);
			     left < middle || right < end;) {
				bool first = right == end ||
					     (left < middle &&
					      items[left].time_ns <= items[right].time_ns);

				*LIST_ADD(&order->spare) = items[first ? left++ : right++];
			}
		}
		SWAP(order->queue, order->spare);
	}
}

static void pass_on(struct order *order, int64_t up_to_ns)
{
	size_t left = 0;

	sort(order);
	LIST_EACH(each, &order->queue) {
		struct record record = {
			.type = each->type,
			.misc = each->misc,
			.body = cursor_over(order->bytes[each->buffer].data + each->offset,
					    each->bytes),
			.time_ns = each->time_ns,
			.event = each->event,
		};

		record.body.swapped = each->swapped;
		if (each->time_ns <= up_to_ns) {
			order->stopped = order->stopped || !order->visit(order->context, &record);
			continue;
		}
		if (each->buffer != order->receiving) {
			each->buffer = order->receiving;
			each->offset = (uint32_t)order->bytes[each->buffer].length;
			buf_add(&order->bytes[each->buffer], record.body.at, each->bytes);
		}
		order->queue.items[left++] = *each;
	}
	order->queue.count = left;
	order->receiving = !order->receiving;
	order->bytes[order->receiving].length = 0;
}

void order_add(struct order *order, const struct record *record)
{
	struct buf *bytes = &order->bytes[order->receiving];

	if (!record->time_ns) {
		order->stopped = order->stopped || !order->visit(order->context, record);
		return;
	}
	*LIST_ADD(&order->queue) = (struct waiting){ .time_ns = record->time_ns,
						     .offset = (uint32_t)bytes->length,
						     .buffer = order->receiving,
						     .event = (uint32_t)record->event,
						     .type = (uint16_t)record->type,
						     .misc = record->misc,
						     .bytes = (uint16_t)cursor_left(&record->body),
						     .swapped = record->body.swapped };
	buf_add(bytes, record->body.at, cursor_left(&record->body));
	order->latest_ns = MAX(order->latest_ns, record->time_ns);
	if (bytes->length > (order->has_rounds ? MAX_BYTES : MAX_BYTES_WITHOUT_ROUNDS)) {
		sort(order);
		pass_on(order, order->queue.items[order->queue.count / 2].time_ns);
	}
}

void order_end_round(struct order *order, int64_t reached_ns)
{
	if (order->safe_ns)
		pass_on(order, order->safe_ns);
	order->safe_ns = reached_ns;
	order->has_rounds = true;
}

void order_finish(struct order *order)
{
	pass_on(order, INT64_MAX);
	free(order->queue.items);
	free(order->spare.items);
	buf_free(&order->bytes[0]);
	buf_free(&order->bytes[1]);
}
