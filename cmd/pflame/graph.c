/* The boxes of a flame graph. Siblings go by name, so that two graphs of one program look alike. */
#include <math.h>
#include <stdlib.h>

#include "pflame.h"
#include "profile/tree.h"

struct sorting {
	const struct profile *profile;
	const struct tree_node *nodes;
};

static struct tree tree_of(const struct pflame *self, enum diff_side side, uint64_t *least)
{
	const struct scene *scene = &self->scene;
	uint32_t *keys = tree_function_keys(&scene->profile);
	double whole = (double)scene_period(scene, side, scene->event);
	struct tree tree = { 0 };

	*least = (uint64_t)fmin(fmax(ceil(whole * self->least_pct / 100), 1), 0x1p63);
	(self->reverse ? tree_bottom_up
		       : tree_top_down)(&tree, &(struct tree_plan){ .profile = &scene->profile,
								    .sums = &scene->sums[side],
								    .event = scene->event,
								    .keys = keys,
								    .least = *least });
	free(keys);
	return tree;
}

static int by_parent_and_name(const void *a, const void *b, void *context)
{
	const struct sorting *sorting = context;
	const struct tree_node *left = &sorting->nodes[*(const uint32_t *)a],
			       *right = &sorting->nodes[*(const uint32_t *)b];
	int order = COMPARE(left->parent, right->parent);

	if (!order)
		order = strcmp(profile_function_name(sorting->profile, left->key),
			       profile_function_name(sorting->profile, right->key));
	return order ? order : COMPARE(left->key, right->key);
}

/* Of the base, in stacks that the present has no part in. */
static double gone_pct(const struct scene *scene)
{
	bool *present = mem_alloc(scene->profile.stacks.count, sizeof(*present));
	double gone = 0;

	LIST_EACH(sum, &scene->sums[NOW].list)
		for (uint32_t stack = sum->stack; !present[stack];
		     stack = scene->profile.stacks.items[stack].caller)
			present[stack] = true;
	LIST_EACH(sum, &scene->sums[BASE].list)
		gone += present[sum->stack] ? 0 : (double)sum->period;
	free(present);
	return gone / (double)scene_period(scene, BASE, scene->event) * 100;
}

static void compare(const struct pflame *self, struct graph *graph)
{
	uint64_t least;
	struct tree base = tree_of(self, BASE, &least);
	size_t *boxes = mem_alloc(base.nodes.count, sizeof(*boxes));
	struct intern children = { 0 };

	LIST_EACH(box, &graph->boxes) {
		intern_add(&children,
			   (size_t[]){ box->depth ? box->parent : SIZE_MAX, box->function },
			   2 * sizeof(size_t));
		box->base_pct = 0;
	}
	for (size_t i = 0; i < base.nodes.count; i++) {
		const struct tree_node *node = &base.nodes.items[i];

		if (i)
			boxes[i] =
				boxes[node->parent] == INTERN_NONE
					? INTERN_NONE
					: intern_find(&children,
						      (size_t[]){ boxes[node->parent], node->key },
						      2 * sizeof(size_t));
		if (boxes[i] != INTERN_NONE)
			graph->boxes.items[boxes[i]].base_pct =
				(double)node->total / (double)base.nodes.items[0].total * 100;
	}
	LIST_EACH(box, &graph->boxes)
		graph->most_change_pct =
			fmax(graph->most_change_pct,
			     fabs((double)box->total / (double)graph->boxes.items[0].total * 100 -
				  box->base_pct));
	graph->gone_pct = gone_pct(&self->scene);
	intern_free(&children);
	free(base.nodes.items);
	free(boxes);
}

struct graph graph_make(const struct pflame *self)
{
	uint64_t least, next_start = 0;
	struct tree tree = tree_of(self, NOW, &least);
	const struct tree_node *nodes = tree.nodes.items;
	uint32_t *box_of = mem_alloc(tree.nodes.count, sizeof(*box_of));
	LIST(uint32_t) wide = { 0 };
	struct graph graph = { 0 };

	for (uint32_t node = 1; node < tree.nodes.count; node++)
		if (nodes[node].total >= least)
			*LIST_ADD(&wide) = node;
	if (wide.count)
		qsort_r(wide.items, wide.count, sizeof(*wide.items), by_parent_and_name,
			&(struct sorting){ .profile = &self->scene.profile, .nodes = nodes });
	*LIST_ADD(&graph.boxes) =
		(struct box){ .total = nodes[0].total, .self = nodes[0].self, .base_pct = NAN };
	for (size_t i = 0; i < wide.count; i++) {
		const struct tree_node *node = &nodes[wide.items[i]];
		struct box parent = graph.boxes.items[box_of[node->parent]];

		if (!i || node->parent != nodes[wide.items[i - 1]].parent)
			next_start = parent.start;
		box_of[wide.items[i]] = (uint32_t)graph.boxes.count;
		*LIST_ADD(&graph.boxes) = (struct box){ .parent = box_of[node->parent],
							.depth = parent.depth + 1,
							.function = node->key,
							.start = next_start,
							.total = node->total,
							.self = node->self,
							.base_pct = NAN };

		next_start += node->total;
	}
	if (self->base)
		compare(self, &graph);
	free(wide.items);
	free(box_of);
	free(tree.nodes.items);
	return graph;
}
