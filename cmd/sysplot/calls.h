/* Samples added up by thread and stack, with each function and stack known by number. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"
#include "symbol/kind.h"

#define CALLS_NONE UINT32_MAX

struct callee {
	const char *name, *object;
	enum object_kind where;
};

/* Stack 0 is the empty one. Any other has a higher number than its caller. */
struct call {
	uint32_t caller, function;
};

struct site {
	uint32_t thread, stack;
};

/* All zero is empty. */
struct calls {
	struct intern threads; /* their names */
	struct intern functions, stacks, sites;
	LIST(uint64_t) samples; /* by site */
	struct buf key;
};

void calls_free(struct calls *calls);

/* Without `add`, these give CALLS_NONE for one that is new. */
uint32_t calls_function(struct calls *calls, struct callee callee, bool add);
uint32_t calls_stack(struct calls *calls, struct call call, bool add);
uint32_t calls_site(struct calls *calls, struct site site);
/* Forgets the sites and their samples. */
void calls_drop_sites(struct calls *calls);

/* The strings are good until another function is added. */
struct callee calls_callee(const struct calls *calls, uint32_t function);
struct call calls_call(const struct calls *calls, uint32_t stack);
struct site calls_site_at(const struct calls *calls, size_t number);

static inline uint32_t calls_stack_count(const struct calls *calls)
{
	return (uint32_t)calls->stacks.keys.count + 1;
}
