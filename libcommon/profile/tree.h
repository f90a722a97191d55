/* Stacks merged into a tree of calls. What makes two frames the same is for the caller to say, by
 * giving each frame a key. All zero is empty. */
#pragma once

#include "profile/profile.h"
#include "profile/sums.h"

/* A frame with this key is passed over. */
#define TREE_SKIP UINT32_MAX

/* Node 0 is the root, which has no key. */
struct tree_node {
	uint32_t parent, key;
	uint64_t samples, self, total; /* `samples` are its own; the other two are periods */
};

struct tree {
	LIST(struct tree_node) nodes;
};

struct tree_plan {
	const struct profile *profile;
	const struct sums *sums;
	uint32_t event;
	const uint32_t *keys; /* for each frame */
	bool fold_recursion;  /* a function that calls itself is one node */
	uint64_t least;	      /* bottom up, nodes with a smaller total get no children */
};

void tree_top_down(struct tree *tree, const struct tree_plan *plan);
void tree_bottom_up(struct tree *tree, const struct tree_plan *plan);

/* The nodes but the root, each before its children, and siblings by falling total. The caller frees
 * them. */
uint32_t *tree_order(const struct tree *tree);

/* For each frame, its function. The caller frees them. */
uint32_t *tree_function_keys(const struct profile *profile);
