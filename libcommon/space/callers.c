#include "space/callers.h"

bool walk_locate(struct caller_walk *walk)
{
	uint64_t ip = walk->unwinder.pc - !walk->unwinder.exact;

	walk->mapping = maps_find(&walk->process->maps, ip);
	walk->binary = space_binary_at(walk->space, walk->mapping, ip, &walk->address);
	return walk->mapping;
}

static enum unwind_result arrive(struct caller_walk *walk, enum unwind_result result)
{
	return result == UNWIND_CALLER && !walk_locate(walk) ? UNWIND_FAILED : result;
}

enum unwind_result walk_step(struct caller_walk *walk)
{
	return arrive(walk, unwind_step(&walk->unwinder, walk->binary, walk->address));
}

enum unwind_result walk_step_over_stub(struct caller_walk *walk)
{
	return arrive(walk, unwind_step_over_stub(&walk->unwinder));
}
