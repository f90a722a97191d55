/* Python's frames among the native ones. Each run of them goes just outside the native frame of the
 * interpreter's loop that runs it, so that they seem to have called that loop. */
#pragma once

#include "record/python_names.h"

struct native_frame {
	uint64_t address; /* as a call chain has it */
	uint64_t end;	  /* where its part of the stack ends; UINT64_MAX if that is unknown */
	bool is_interpreter, is_loop;
	bool is_stub; /* one of those by which `python -X perf` names its functions */
};

struct native_stack {
	LIST(struct native_frame) frames; /* the innermost first */
	bool is_whole;
};

typedef LIST(uint64_t) address_list;

/* Appends the addresses of both, the innermost first; `python` may be NULL. True if that is the
 * whole stack. */
bool weave(address_list *chain, const struct native_stack *native,
	   const struct python_stack *python, struct python_names *names);
