/* How to get from a frame to its caller's, at each address of a binary: from the call frame
 * information that libdw reads, or from Go's own table. Between frames.c and unwind.c. */
#pragma once

#include "symbol/binary.h"

#define UNWIND_REGISTERS 33
#define BIT(n) (UINT64_C(1) << (n))
#define MAX_RULE_OPS 16

/* Registers go by their numbers in DWARF. */
struct architecture {
	const char *name;
	int8_t numbers[UNWIND_REGISTERS]; /* from perf's to DWARF's */
	int stack_pointer, frame_pointer, return_address;
	uint64_t preserved; /* across calls, and the return address */
	uint64_t code_mask; /* drops a pointer's signature */
	/* A call leaves the return address in a register, and the frame pointer that a function
	 * saves may lie anywhere in its frame. */
	bool has_link_register;

	/* The instructions that a signal handler returns to, and where the kernel has then put the
	 * interrupted registers: so far above the stack pointer, in this order. */
	const char *signal_return;
	size_t signal_return_bytes, signal_registers_at, system_call_bytes;
	int8_t signal_numbers[UNWIND_REGISTERS];
};

enum frame_kind {
	FRAME_PLAIN,	   /* its address is `base` plus `offset`, and registers lie at `slots` */
	FRAME_COMPUTED,	   /* DWARF expressions give those */
	FRAME_SIGNAL,	   /* the kernel made it, to run a signal handler */
	FRAME_OUTERMOST,   /* nothing called it */
	FRAME_OTHER_STACK, /* it may have switched stacks, so only its frame pointer leads on */
};

struct operation {
	uint64_t atom, first, second;
};

/* A frame's address is its caller's stack pointer. */
struct frame_rules {
	enum frame_kind kind;
	int base;
	int64_t offset;
	uint64_t saved; /* a bit for each register that the frame holds */
	int32_t slots[UNWIND_REGISTERS];
	/* The expression for the frame's address comes first, and has the last length. One for each
	 * saved register follows. */
	uint8_t lengths[UNWIND_REGISTERS + 1];
	struct operation operations[];
};

/* NULL if nothing is known of that address. The rules last as long as the binary. */
const struct frame_rules *frames_at(const struct architecture *architecture, struct binary *binary,
				    uint64_t address);
/* Whether the instruction before that address is the one that enters the kernel. */
bool frames_follows_system_call(const struct architecture *architecture,
				const struct binary *binary, uint64_t address);
