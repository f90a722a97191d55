/* Unwinding a copy of a process's stack, through the binaries that it has mapped. */
#pragma once

#include "space/space.h"
#include "symbol/unwind.h"

/* Moves a started unwinder to the caller. An address that nothing maps is a failure. */
enum unwind_result space_find_caller(struct space *space, const struct space_process *process,
				     struct unwinder *unwinder);
