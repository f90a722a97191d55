/* A jump back closes a loop if its target leads to it again without leaving the stretch between
 * them. That sets aside the cold paths which compilers put at the end, and which also jump back. */
#include <stdlib.h>

#include "pannotate.h"

/* For all of a function's searches; past it, further loops go unmarked. */
#define MAX_STEPS 20000000

struct search {
	const struct listing *listing;
	size_t *targets, *visited; /* for each instruction; the second has the last search's tail */
	LIST(size_t) pending;
	size_t steps;
};

static bool leads_to(struct search *search, size_t head, size_t tail)
{
	search->pending.count = 0;
	*LIST_ADD(&search->pending) = head;
	while (search->pending.count && ++search->steps < MAX_STEPS) {
		size_t at = search->pending.items[--search->pending.count];

		if (at == tail)
			return true;
		if (at < head || at > tail || search->visited[at] == tail)
			continue;
		search->visited[at] = tail;
		*LIST_ADD(&search->pending) = search->targets[at];
		if (search->listing->instructions.items[at].falls_through)
			*LIST_ADD(&search->pending) = at + 1;
	}
	return false;
}

/* Each takes the first lane that is free, so outer loops lie to the left. */
static void add_loops(struct listing *listing, const size_t *tails)
{
	LIST(size_t) lane_ends = { 0 };

	for (size_t head = 0; head < listing->instructions.count; head++) {
		size_t lane = 0;

		while (tails[head] && lane < lane_ends.count && lane_ends.items[lane] > head)
			lane++;
		if (tails[head]) {
			*(lane < lane_ends.count ? &lane_ends.items[lane] : LIST_ADD(&lane_ends)) =
				tails[head];
			*LIST_ADD(&listing->loops) =
				(struct loop){ head, tails[head] - 1, (unsigned)lane };
		}
		LIST_EACH(end, &lane_ends)
			listing->instructions.items[head].loop_depth += *end > head;
	}
	listing->lanes = (unsigned)lane_ends.count;
	free(lane_ends.items);
}

void loops_find(struct listing *listing)
{
	size_t count = listing->instructions.count,
	       *tails = mem_alloc(count, sizeof(*tails)); /* plus 1 */
	struct search search = { listing, mem_alloc(count, sizeof(size_t)),
				 mem_alloc(count, sizeof(size_t)) };

	for (size_t i = 0; i < count; i++) {
		const struct instruction *instruction = &listing->instructions.items[i];

		search.targets[i] =
			instruction->jumps ? listing_find(listing, instruction->target) : SIZE_MAX;
		if (search.targets[i] <= i && leads_to(&search, search.targets[i], i))
			tails[search.targets[i]] = i + 1;
	}
	add_loops(listing, tails);
	free(search.pending.items);
	free(search.targets);
	free(search.visited);
	free(tails);
}
