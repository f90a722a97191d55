/* The table that a Go program keeps for its own tracebacks, .gopclntab, which stripping leaves in
 * place: the name, the lines and the size of the frame of each function. Go 1.18 and later. */
#pragma once

#include "symbol/binary.h"

struct go_frame {
	int32_t bytes; /* how far the function has moved the stack pointer */
	bool outermost, switches_stack;
};

/* NULL if the binary has none that is understood. free() ends it. */
struct go_table *go_open(const struct binary *binary);

/* Each does nothing, or is false, for a binary without a table or an address that is not Go's. */
void go_add_functions(struct binary *binary);
bool go_frame_at(const struct binary *binary, uint64_t address, struct go_frame *frame);
bool go_place_at(const struct binary *binary, uint64_t address, struct source_place *place);
