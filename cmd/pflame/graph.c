/* The boxes of a flame graph. Siblings go by name, so that two graphs of one program look alike. */
#include <math.h>
#include <stdlib.h>

#include "pflame.h"
#include "profile/sums.h"
#include "profile/tree.h"

struct sorting {
	const struct profile *profile;
	const struct tree_node *nodes;
};

/* The period of the narrowest box that is kept, among those of such a whole. */
static uint64_t least_of(const struct pflame *self, double whole)
{
	return (uint64_t)fmin(fmax(ceil(whole * self->least_pct / 100), 1), 0x1p63);
}

static struct tree tree_of(const struct pflame *self, const struct sums *sums, uint64_t least)
{
	const struct scene *scene = &self->scene;
	uint32_t *keys = tree_function_keys(&scene->profile);
	struct tree tree = { 0 };

	(self->reverse ? tree_bottom_up : tree_top_down)(
		&tree, &(struct tree_plan){ .profile = &scene->profile,
					    .sums = sums,
					    .event = scene->profile.default_event,
					    .keys = keys,
					    .least = least });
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

double graph_change_pct(const struct pflame *self, const struct graph *graph, const struct box *box)
{
	double total = box->is_gone ? 0 : (double)(box->depth ? box->total : graph->total);

	return total / (double)(self->absolute ? graph->base_total : graph->total) * 100 -
	       box->base_pct;
}

static void set_base(const struct graph *graph, struct box *box, uint64_t period)
{
	box->base_total = period;
	box->base_pct = (double)period / (double)graph->base_total * 100;
}

static void compare(const struct pflame *self, struct graph *graph)
{
	struct tree base =
		tree_of(self, &self->scene.sums[BASE], least_of(self, (double)graph->base_total));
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
			set_base(graph, &graph->boxes.items[boxes[i]], node->total);
	}
	LIST_EACH(box, &graph->boxes)
		graph->most_change_pct =
			fmax(graph->most_change_pct, fabs(graph_change_pct(self, graph, box)));
	intern_free(&children);
	free(base.nodes.items);
	free(boxes);
}

/* Adds the boxes above the last one, which stands for the tree's root. `scale` is from a period to
 * a width. */
static void add_tree(const struct pflame *self, struct graph *graph, const struct tree *tree,
		     uint64_t least, double scale)
{
	const struct tree_node *nodes = tree->nodes.items;
	uint32_t *box_of = mem_alloc(tree->nodes.count, sizeof(*box_of));
	LIST(uint32_t) wide = { 0 };
	uint64_t next_start = 0;

	box_of[0] = (uint32_t)graph->boxes.count - 1;
	for (uint32_t node = 1; node < tree->nodes.count; node++)
		if (nodes[node].total >= least)
			*LIST_ADD(&wide) = node;
	if (wide.count)
		qsort_r(wide.items, wide.count, sizeof(*wide.items), by_parent_and_name,
			&(struct sorting){ .profile = &self->scene.profile, .nodes = nodes });
	for (size_t i = 0; i < wide.count; i++) {
		const struct tree_node *node = &nodes[wide.items[i]];
		struct box parent = graph->boxes.items[box_of[node->parent]],
			   *box = LIST_ADD(&graph->boxes);

		if (!i || node->parent != nodes[wide.items[i - 1]].parent)
			next_start = parent.start;
		box_of[wide.items[i]] = (uint32_t)graph->boxes.count - 1;
		*box = (struct box){ .parent = box_of[node->parent],
				     .depth = parent.depth + 1,
				     .function = node->key,
				     .start = next_start,
				     .total = parent.is_gone
						      ? (uint64_t)((double)node->total * scale)
						      : node->total,
				     .self = node->self,
				     .base_pct = NAN,
				     .is_gone = parent.is_gone };
		if (box->is_gone)
			set_base(graph, box, node->total);
		next_start += box->total;
	}
	free(wide.items);
	free(box_of);
}

struct graph graph_make(const struct pflame *self)
{
	const struct scene *scene = &self->scene;
	struct graph graph = { .total = scene_period(scene, NOW, scene->profile.default_event),
			       .base_total =
				       scene_period(scene, BASE, scene->profile.default_event) };
	uint64_t least = least_of(self, (double)graph.total);
	struct tree tree = tree_of(self, &scene->sums[NOW], least);

	*LIST_ADD(&graph.boxes) = (struct box){ .total = graph.total,
						.self = tree.nodes.items[0].self,
						.base_pct = NAN };
	add_tree(self, &graph, &tree, least, 1);
	if (self->base)
		compare(self, &graph);
	free(tree.nodes.items);
	return graph;
}

/* Those of the base whose stacks the present has no part in. */
static struct sums gone_sums(const struct scene *scene)
{
	bool *present = mem_alloc(scene->profile.stacks.count, sizeof(*present));
	struct sums gone = { 0 };

	LIST_EACH(sum, &scene->sums[NOW].list)
		for (uint32_t stack = sum->stack; !present[stack];
		     stack = scene->profile.stacks.items[stack].caller)
			present[stack] = true;
	LIST_EACH(sum, &scene->sums[BASE].list)
		if (!present[sum->stack])
			*LIST_ADD(&gone.list) = *sum;
	free(present);
	return gone;
}

void graph_add_gone(const struct pflame *self, struct graph *graph)
{
	double scale = self->absolute ? 1 : (double)graph->total / (double)graph->base_total;
	uint64_t least = least_of(self, (double)graph->total / scale);
	struct sums sums = gone_sums(&self->scene);
	struct tree tree = tree_of(self, &sums, least);
	uint64_t period = tree.nodes.items[0].total;

	graph->gone_pct = (double)period / (double)graph->base_total * 100;
	if (period >= least) {
		struct box *box = LIST_ADD(&graph->boxes);

		*box = (struct box){ .depth = 1,
				     .function = self->scene.gone_function,
				     .start = graph->total,
				     .total = (uint64_t)((double)period * scale),
				     .is_gone = true };
		set_base(graph, box, period);
		graph->boxes.items[0].total += box->total;
		add_tree(self, graph, &tree, least, scale);
	}
	free(tree.nodes.items);
	sums_free(&sums);
}
