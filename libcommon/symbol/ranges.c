#include "symbol/ranges.h"

#include <string.h>

static size_t first_ending_after(const range_list *ranges, uint64_t address)
{
	size_t low = 0, high = ranges->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (ranges->items[middle].end <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void ranges_set(range_list *ranges, uint64_t start, uint64_t length, size_t value)
{
	uint64_t end = length > UINT64_MAX - start ? UINT64_MAX : start + length;
	size_t first = first_ending_after(ranges, start), last = first, old_count = ranges->count,
	       count = 0;
	struct address_range pieces[3];

	if (start == end)
		return;
	while (last < old_count && ranges->items[last].start < end)
		last++;
	if (first < last && ranges->items[first].start < start)
		pieces[count++] = (struct address_range){ .start = ranges->items[first].start,
							  .end = start,
							  .value = ranges->items[first].value };
	pieces[count++] = (struct address_range){ .start = start, .end = end, .value = value };
	if (first < last && ranges->items[last - 1].end > end)
		pieces[count++] = (struct address_range){ .start = end,
							  .end = ranges->items[last - 1].end,
							  .value = ranges->items[last - 1].value };
	for (size_t i = 0; i < count; i++)
		LIST_ADD(ranges)->value = RANGES_NONE;
	memmove(ranges->items + first + count, ranges->items + last,
		(old_count - last) * sizeof(*pieces));
	memcpy(ranges->items + first, pieces, count * sizeof(*pieces));
	ranges->count = old_count + count - (last - first);
}

size_t ranges_find(const range_list *ranges, uint64_t address)
{
	size_t at = first_ending_after(ranges, address);

	return at < ranges->count && ranges->items[at].start <= address ? ranges->items[at].value
									: RANGES_NONE;
}
