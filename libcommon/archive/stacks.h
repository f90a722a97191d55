/* The payload of ARCHIVE_PROFILE: how often each task was found in each stack during an interval.
 * Objects, functions, stacks, tasks and sites are tables that a key frame starts afresh and every
 * record may add to, so each is spelt out once. usekit-archive(5) has the format.
 *
 * This is the decoder, which needs nothing that reads binaries. profile/shelver.h writes. */
#pragma once

#include "archive/log.h"

/* As many of each as a chain of records may have. A writer starts afresh long before. */
#define STACKS_MAX_ENTRIES (1 << 24)
#define STACKS_MAX_DEPTH 65536

/* What a function has lately been seen to call, the latest first: numbers plus 1, or 0. Most calls
 * are among them, and are stored as their place here. The writer and the decoder keep them alike.
 */
#define RECENT_CALLS 15

struct recent_calls {
	uint32_t functions[RECENT_CALLS];
};

/* Moves the function to the front. Returns the place that it had, or RECENT_CALLS if none. */
static inline size_t recent_calls_use(struct recent_calls *calls, uint32_t function)
{
	uint32_t carried = function + 1;

	for (size_t place = 0; place < RECENT_CALLS; place++) {
		SWAP(carried, calls->functions[place]);
		if (carried == function + 1)
			return place;
	}
	return RECENT_CALLS;
}

/* Texts are offsets in `texts`, and everything else is a place in its table. */
struct stored_object {
	size_t path, name;
	uint32_t kind;
};

struct stored_function {
	size_t name;
	uint32_t object;
	struct recent_calls calls;
};

/* The first is the empty stack. A caller comes before what it calls. */
struct stored_stack {
	uint32_t caller, function, depth;
};

struct stored_task {
	int64_t pid, tid;
	size_t name, cgroup;
};

/* A task in a stack. */
struct stored_site {
	uint32_t task, stack;
};

struct stored_count {
	uint32_t site, samples;
};

struct stored_interval {
	struct log_time end;
	int64_t length_ns;
	uint64_t period_ns; /* the CPU time that a sample stands for */
	uint64_t lost;	    /* records that the kernel dropped */
};

/* All zero is empty. */
struct stack_decoder {
	uint64_t chains; /* how often the tables have been started afresh */
	struct buf texts;
	size_t host;
	LIST(struct stored_object) objects;
	LIST(struct stored_function) functions;
	LIST(struct stored_stack) stacks;
	LIST(struct stored_task) tasks;
	LIST(struct stored_site) sites;
	struct recent_calls roots;
	uint32_t unused_function; /* the first that no stack has yet */

	/* Of the last record. */
	struct stored_interval interval;
	LIST(struct stored_count) counts;
};

struct log_payload stack_decoder_payload(struct stack_decoder *decoder);
/* For a writer, which needs only the times of what a file holds. It has no state. */
struct log_payload stack_times_payload(void);
void stack_decoder_free(struct stack_decoder *decoder);

/* Copies a stored stack into another tree, whose root is 0, and returns its number there. `push`
 * adds one call to that tree. `known` has a place for each stored stack, zero at first, so that
 * none is copied twice; `path` is scratch. */
typedef uint32_t stack_pusher(void *context, uint32_t caller, uint32_t stored_function);

static inline uint32_t stack_decoder_copy(const struct stack_decoder *decoder, uint32_t number,
					  uint32_t *known, number_list *path, stack_pusher *push,
					  void *context)
{
	const struct stored_stack *stored = decoder->stacks.items;

	for (path->count = 0; number && !known[number]; number = stored[number].caller)
		*LIST_ADD(path) = number;

	uint32_t stack = number ? known[number] - 1 : 0;

	while (path->count) {
		number = path->items[--path->count];
		stack = push(context, stack, stored[number].function);
		known[number] = stack + 1;
	}
	return stack;
}

static inline const char *stack_decoder_text(const struct stack_decoder *decoder, size_t text)
{
	return decoder->texts.data + text;
}
