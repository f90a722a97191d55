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

/* On arm64, the vDSO and the linker's stubs have no rules and often no frame. The link register has
 * their caller, unless it is left from a call of their own; but then it leads to no rules either.
 */
static bool step_out_of_leaf(struct caller_walk *walk)
{
	if (!walk->unwinder.exact || unwind_has_rules(&walk->unwinder, walk->binary, walk->address))
		return false;

	struct caller_walk caller = *walk;
	bool found = unwind_step_to_link(&caller.unwinder) && walk_locate(&caller) &&
		     unwind_has_rules(&caller.unwinder, caller.binary, caller.address);

	if (found)
		*walk = caller;
	return found;
}

enum unwind_result walk_step(struct caller_walk *walk)
{
	if (step_out_of_leaf(walk))
		return UNWIND_CALLER;
	return arrive(walk, unwind_step(&walk->unwinder, walk->binary, walk->address));
}

enum unwind_result walk_step_over_stub(struct caller_walk *walk)
{
	return arrive(walk, unwind_step_over_stub(&walk->unwinder));
}
