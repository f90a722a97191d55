/* Unwinding a copy of a process's stack, through the binaries that it has mapped. */
#pragma once

#include "space/space.h"
#include "symbol/unwind.h"

/* The caller sets the first two and starts the unwinder. */
struct caller_walk {
	struct space *space;
	const struct space_process *process;
	struct unwinder unwinder;

	/* Where the unwinder's `pc` is. Either pointer may be NULL. */
	const struct space_mapping *mapping;
	struct binary *binary;
	uint64_t address;
};

/* Looks up `pc`, as is needed before the first step. False if nothing is mapped there. */
bool walk_locate(struct caller_walk *walk);
/* Moves to the caller. An address that nothing maps is a failure. */
enum unwind_result walk_step(struct caller_walk *walk);
/* The same by unwind_step_over_stub. */
enum unwind_result walk_step_over_stub(struct caller_walk *walk);
