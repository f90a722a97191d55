#include "profile/tree.h"

#include <stdlib.h>

#include "profile/sums.h"

/* A sum on its way from its leaf to its root. */
struct climber {
	uint32_t node, stack, sum;
};

static uint32_t child_of(struct tree *tree, struct intern *children, uint32_t parent, uint32_t key)
{
	size_t node = intern_add(children, (uint32_t[]){ parent, key }, 2 * sizeof(key)) + 1;

	if (node == tree->nodes.count)
		*LIST_ADD(&tree->nodes) = (struct tree_node){ .parent = parent, .key = key };
	return (uint32_t)node;
}

static bool is_passed_over(const struct tree *tree, const struct tree_plan *plan, uint32_t node,
			   uint32_t key)
{
	return key == TREE_SKIP ||
	       (plan->fold_recursion && node && tree->nodes.items[node].key == key);
}

void tree_top_down(struct tree *tree, const struct tree_plan *plan)
{
	const struct profile *profile = plan->profile;
	uint32_t *nodes = mem_alloc(profile->stacks.count, sizeof(*nodes));
	struct intern children = { 0 };

	LIST_ADD(&tree->nodes)->key = TREE_SKIP;
	LIST_EACH(sum, &plan->sums->list)
		for (uint32_t stack = sum->stack;
		     sum->event == plan->event && stack && !nodes[stack];
		     stack = profile->stacks.items[stack].caller)
			nodes[stack] = 1;
	for (uint32_t stack = 1; stack < profile->stacks.count; stack++) {
		uint32_t parent = nodes[profile->stacks.items[stack].caller],
			 key = plan->keys[profile->stacks.items[stack].frame];

		if (nodes[stack])
			nodes[stack] = is_passed_over(tree, plan, parent, key)
					       ? parent
					       : child_of(tree, &children, parent, key);
	}
	LIST_EACH(sum, &plan->sums->list) {
		if (sum->event == plan->event) {
			tree->nodes.items[nodes[sum->stack]].samples += sum->samples;
			tree->nodes.items[nodes[sum->stack]].self += sum->period;
		}
	}
	for (size_t i = tree->nodes.count; i-- > 0;) {
		struct tree_node *node = &tree->nodes.items[i];

		node->total += node->self;
		if (i)
			tree->nodes.items[node->parent].total += node->total;
	}
	intern_free(&children);
	free(nodes);
}

/* Level by level, so that a branch that is too small is known before it is followed. */
void tree_bottom_up(struct tree *tree, const struct tree_plan *plan)
{
	const struct stack *stacks = plan->profile->stacks.items;
	LIST(struct climber) climbers = { 0 };
	struct intern children = { 0 };

	LIST_ADD(&tree->nodes)->key = TREE_SKIP;
	LIST_EACH(sum, &plan->sums->list) {
		if (sum->event == plan->event) {
			*LIST_ADD(&climbers) =
				(struct climber){ .node = 0,
						  .stack = sum->stack,
						  .sum = (uint32_t)(sum - plan->sums->list.items) };
			tree->nodes.items[0].total += sum->period;
		}
	}
	for (size_t left; climbers.count; climbers.count = left) {
		left = 0;
		LIST_EACH(climber, &climbers) {
			const struct sum *sum = &plan->sums->list.items[climber->sum];
			uint32_t stack = climber->stack;

			while (stack && is_passed_over(tree, plan, climber->node,
						       plan->keys[stacks[stack].frame]))
				stack = stacks[stack].caller;
			if (!stack || tree->nodes.items[climber->node].total < plan->least)
				continue;

			uint32_t number = child_of(tree, &children, climber->node,
						   plan->keys[stacks[stack].frame]);
			struct tree_node *node = &tree->nodes.items[number];

			node->total += sum->period;
			node->self += climber->node ? 0 : sum->period;
			node->samples += climber->node ? 0 : sum->samples;
			climbers.items[left++] = (struct climber){ .node = number,
								   .stack = stacks[stack].caller,
								   .sum = climber->sum };
		}
	}
	intern_free(&children);
	free(climbers.items);
}

static int heaviest_first(const void *a, const void *b, void *nodes)
{
	uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
	const struct tree_node *all = nodes;
	int order = COMPARE(all[left].parent, all[right].parent);

	if (!order)
		order = COMPARE(all[right].total, all[left].total);
	return order ? order : COMPARE(left, right);
}

/* A node's place is after its parent's and after the whole of each heavier sibling. */
uint32_t *tree_order(const struct tree *tree)
{
	size_t count = tree->nodes.count;
	uint32_t *order = mem_alloc(count, sizeof(*order)),
		 *sorted = mem_alloc(count, sizeof(*sorted));
	uint32_t *sizes = mem_alloc(count, sizeof(*sizes)),
		 *next_place = mem_alloc(count, sizeof(*next_place));

	for (uint32_t node = (uint32_t)count; node-- > 1;) {
		sizes[tree->nodes.items[node].parent] += ++sizes[node];
		sorted[node] = node;
	}
	qsort_r(sorted + 1, count - 1, sizeof(*sorted), heaviest_first, tree->nodes.items);
	for (size_t i = 1; i < count; i++) {
		uint32_t node = sorted[i], *place = &next_place[tree->nodes.items[node].parent];

		order[*place] = node;
		next_place[node] = *place + 1;
		*place += sizes[node];
	}
	free(sorted);
	free(sizes);
	free(next_place);
	return order;
}

uint32_t *tree_function_keys(const struct profile *profile)
{
	uint32_t *keys = mem_alloc(profile->frames.count, sizeof(*keys));

	for (size_t i = 0; i < profile->frames.count; i++)
		keys[i] = profile->frames.items[i].function;
	return keys;
}
