/* A loop is a set of instructions that all lead to each other. Its head is where the search first
 * enters it; with the jumps to that taken away, what still leads to itself is an inner loop. */
#include <stdlib.h>
#include <sys/param.h>

#include "pannotate.h"

#define NO_NODE SIZE_MAX

/* An instruction; or, after the last, whatever an indirect jump leads to. */
struct node {
	size_t target;
	bool falls_through, has_way_in, is_head;
	size_t loop; /* the innermost so far, or 0 */

	/* Tarjan's search for strongly connected components. */
	size_t order, low, next_edge;
	bool open;
};

struct flow {
	struct listing *listing;
	struct node *nodes;
	size_t count, visits, loops;
	LIST(size_t) cases, path, open;
};

static size_t edge_count(const struct flow *flow, size_t from)
{
	return from == flow->count ? flow->cases.count : 2;
}

static size_t successor(const struct flow *flow, size_t from, size_t index)
{
	if (from == flow->count)
		return index < flow->cases.count ? flow->cases.items[index] : NO_NODE;
	if (index)
		return flow->nodes[from].target;
	return flow->nodes[from].falls_through && from + 1 < flow->count ? from + 1 : NO_NODE;
}

/* Only edges that stay inside the loop, and do not lead back to its head, are followed. */
static size_t edge(const struct flow *flow, size_t from, size_t index)
{
	size_t to = successor(flow, from, index);

	if (to == NO_NODE || flow->nodes[to].is_head)
		return NO_NODE;
	return flow->nodes[to].loop == flow->nodes[from].loop ? to : NO_NODE;
}

/* Where a table of jumps leads is not known, but nothing else leads to its cases. */
static void connect(struct flow *flow)
{
	const struct instruction *instructions = flow->listing->instructions.items;

	for (size_t i = 0; i < flow->count; i++) {
		struct node *node = &flow->nodes[i];

		node->falls_through = instructions[i].falls_through;
		node->target = !instructions[i].jumps ? NO_NODE
			       : instructions[i].target == NO_TARGET
				       ? flow->count
				       : listing_find(flow->listing, instructions[i].target);
		flow->nodes[i + 1].has_way_in |= node->falls_through;
		if (node->target != NO_NODE)
			flow->nodes[node->target].has_way_in = true;
	}
	for (size_t i = 1; i < flow->count; i++)
		if (!flow->nodes[i].has_way_in)
			*LIST_ADD(&flow->cases) = i;
}

static void enter(struct flow *flow, size_t at)
{
	flow->nodes[at].order = flow->nodes[at].low = ++flow->visits;
	flow->nodes[at].open = true;
	*LIST_ADD(&flow->path) = *LIST_ADD(&flow->open) = at;
}

/* Its members get the loop's number at once in the listing, and in the flow after the search. */
static void close_component(struct flow *flow, size_t root, unsigned depth)
{
	bool is_loop = flow->open.items[flow->open.count - 1] != root ||
		       (root < flow->count && edge(flow, root, 1) == root);
	size_t member;

	flow->loops += is_loop;
	do {
		member = flow->open.items[--flow->open.count];
		flow->nodes[member].open = false;
		flow->nodes[member].low = is_loop ? flow->loops : 0;
		if (is_loop && member < flow->count) {
			flow->listing->instructions.items[member].loops[depth] =
				(unsigned)flow->loops;
			flow->listing->instructions.items[member].loop_depth = depth + 1;
		}
	} while (member != root);
	flow->nodes[root].is_head |= is_loop;
}

static void search(struct flow *flow, size_t start, unsigned depth)
{
	for (enter(flow, start); flow->path.count;) {
		size_t at = flow->path.items[flow->path.count - 1];
		struct node *node = &flow->nodes[at];

		if (node->next_edge < edge_count(flow, at)) {
			size_t to = edge(flow, at, node->next_edge++);

			if (to != NO_NODE && !flow->nodes[to].order)
				enter(flow, to);
			else if (to != NO_NODE && flow->nodes[to].open)
				node->low = MIN(node->low, flow->nodes[to].order);
			continue;
		}
		if (--flow->path.count) {
			struct node *above = &flow->nodes[flow->path.items[flow->path.count - 1]];

			above->low = MIN(above->low, node->low);
		}
		if (node->low == node->order)
			close_component(flow, at, depth);
	}
}

/* Outer loops' heads come first, so that an inner one is entered as the program enters it. */
static bool find_level(struct flow *flow, unsigned depth)
{
	size_t before = flow->loops;

	for (int heads = 1; heads >= 0; heads--)
		for (size_t i = 0; i <= flow->count; i++)
			if (!flow->nodes[i].order && (!depth || flow->nodes[i].loop) &&
			    (flow->nodes[i].is_head || !heads))
				search(flow, i, depth);
	for (size_t i = 0; i <= flow->count; i++) {
		struct node *node = &flow->nodes[i];

		node->loop = node->order ? node->low : 0;
		node->order = node->next_edge = 0;
	}
	return flow->loops > before;
}

/* Padding that nothing leads to should not break a bracket. */
static void cover_padding(struct listing *listing)
{
	struct instruction *instructions = listing->instructions.items;

	for (size_t from = 1, to; from < listing->instructions.count; from = to + 1) {
		for (to = from; to < listing->instructions.count && instructions[to].pads;)
			to++;
		for (unsigned depth = 0;
		     to < listing->instructions.count && depth < instructions[to].loop_depth &&
		     instructions[from - 1].loops[depth] == instructions[to].loops[depth];
		     depth++) {
			for (size_t i = from; i < to; i++) {
				instructions[i].loops[depth] = instructions[to].loops[depth];
				instructions[i].loop_depth =
					MAX(instructions[i].loop_depth, depth + 1);
			}
		}
	}
}

void loops_find(struct listing *listing)
{
	struct flow flow = { .listing = listing,
			     .nodes = mem_alloc(listing->instructions.count + 1,
						sizeof(struct node)),
			     .count = listing->instructions.count };

	connect(&flow);
	while (listing->lanes < MAX_LOOP_DEPTH && find_level(&flow, listing->lanes))
		listing->lanes++;
	cover_padding(listing);
	free(flow.nodes);
	free(flow.cases.items);
	free(flow.path.items);
	free(flow.open.items);
}
