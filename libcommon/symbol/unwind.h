/* Finding callers in a copy of a stack, by the call frame information that libdw reads, or where
 * there is none by frame pointers. What an address's information says is worked out once. */
#pragma once

#include "symbol/binary.h"

#define UNWIND_REGISTERS 33

struct unwinder {
	const struct architecture *architecture;
	uint64_t registers[UNWIND_REGISTERS]; /* by their numbers in DWARF */
	uint64_t known;			      /* a bit for each */
	uint64_t pc;
	bool exact;	       /* `pc` is where it was interrupted, and no return address */
	bool by_frame_pointer; /* the last step followed one */
	uint64_t stack_start;
	struct cursor stack;
};

enum unwind_result {
	UNWIND_CALLER,	  /* `pc` is the caller's */
	UNWIND_OUTERMOST, /* the frame says that nothing called it: the stack is whole */
	UNWIND_FAILED,	  /* there may be callers, but the copy or the rules do not lead to them */
};

/* `values` are the registers of a sample, one for each bit of perf's `mask`. False unless the
 * machine is x86_64 or aarch64. */
bool unwind_start(struct unwinder *unwinder, const char *machine, uint64_t mask,
		  struct cursor values, struct cursor stack);
/* Goes to the caller. `binary`, which may be NULL, has the code at
 * `address`: that of `pc`, less 1 unless it is exact. */
enum unwind_result unwind_step(struct unwinder *unwinder, struct binary *binary, uint64_t address);
