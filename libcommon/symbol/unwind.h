/* Finding callers in a copy of a stack: by a binary's rules for its frames, or where it has none by
 * frame pointers. */
#pragma once

#include "symbol/frames.h"

/* This machine's name, and the registers that a sample needs, as perf_event_open numbers them. */
#if defined(__x86_64__)
#define UNWIND_OWN_MACHINE "x86_64"
#define UNWIND_OWN_REGISTERS UINT64_C(0xff0fff)
#elif defined(__aarch64__)
#define UNWIND_OWN_MACHINE "aarch64"
#define UNWIND_OWN_REGISTERS ((UINT64_C(1) << 33) - 1)
#else
#define UNWIND_OWN_MACHINE ""
#define UNWIND_OWN_REGISTERS 0
#endif

struct unwinder {
	const struct architecture *architecture;
	uint64_t registers[UNWIND_REGISTERS]; /* by their numbers in DWARF */
	uint64_t known;			      /* a bit for each */
	uint64_t pc;
	bool exact;	       /* `pc` is where it was interrupted, and no return address */
	bool by_frame_pointer; /* the last step followed one, or tried to */
	bool past_the_copy;    /* the last step wanted more of the stack than was copied */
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
/* The same for a thread of this machine, of whose registers only these are known. */
void unwind_start_at(struct unwinder *unwinder, uint64_t pc, uint64_t stack_pointer,
		     uint64_t frame_pointer, uint64_t link, struct cursor stack);
/* Goes to the caller. `binary`, which may be NULL, has the code at
 * `address`: that of `pc`, less 1 unless it is exact. */
enum unwind_result unwind_step(struct unwinder *unwinder, struct binary *binary, uint64_t address);
/* The same out of a stub of two words that has no rules, with or without a frame pointer. */
enum unwind_result unwind_step_over_stub(struct unwinder *unwinder);
/* Goes to the address in the link register. False where there is none, or the function has stored
 * it with its frame pointer. */
bool unwind_step_to_link(struct unwinder *unwinder);

uint64_t unwind_stack_pointer(const struct unwinder *unwinder);
/* 0 if it is unknown. */
uint64_t unwind_frame_pointer(const struct unwinder *unwinder);
/* How many frame pointers lead from `first` to the present one; SIZE_MAX if they do not. */
size_t unwind_count_frame_pointers(struct unwinder *unwinder, uint64_t first);

/* Of an address in a binary: whether there are rules for it; whether nothing calls the function
 * there; and whether it follows the instruction that enters the kernel. */
bool unwind_has_rules(const struct unwinder *unwinder, struct binary *binary, uint64_t address);
bool unwind_is_outermost(const struct unwinder *unwinder, struct binary *binary, uint64_t address);
bool unwind_is_in_system_call(const struct unwinder *unwinder, const struct binary *binary,
			      uint64_t address);
