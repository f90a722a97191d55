/* Copies a profile's stacks into another tree, each under a root of the caller's choice. What a
 * stack shares with the last that was copied under the same root is not copied again. */
#pragma once

#include <stdlib.h>

#include "profile/profile.h"

struct stack_copier {
	const struct profile *from;
	struct stack_copy {
		uint32_t node, root; /* the second is plus 1 */
	} * copies;		     /* for each stack */
	number_list path;
};

/* Adds the innermost frame of `stack` to the other tree, under `caller`, and returns its node. */
typedef uint32_t frame_copier(void *context, uint32_t caller, uint32_t stack);

/* The profile must have all its stacks by now. */
static inline struct stack_copier stack_copier_make(const struct profile *from)
{
	return (struct stack_copier){
		.from = from, .copies = mem_alloc(from->stacks.count, sizeof(struct stack_copy))
	};
}

static inline void stack_copier_free(struct stack_copier *copier)
{
	free(copier->copies);
	free(copier->path.items);
}

static inline uint32_t stack_copier_copy(struct stack_copier *copier, uint32_t root, uint32_t stack,
					 frame_copier *copy_frame, void *context)
{
	for (copier->path.count = 0; stack && copier->copies[stack].root != root + 1;
	     stack = copier->from->stacks.items[stack].caller)
		*LIST_ADD(&copier->path) = stack;

	uint32_t node = stack ? copier->copies[stack].node : root;

	while (copier->path.count) {
		stack = copier->path.items[--copier->path.count];
		node = copy_frame(context, node, stack);
		copier->copies[stack] = (struct stack_copy){ .node = node, .root = root + 1 };
	}
	return node;
}
