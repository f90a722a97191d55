/* From the probe's frames to addresses that a call chain can hold. Each Python function gets a
 * range of them, one for each line, and a record that names the range. */
#pragma once

#include "record/kernel/companion.h"
#include "record/synthesize.h"
#include "symbol/cpython.h"

/* The caller sets the first, and the rest to zero. */
struct python_names {
	struct synthesizer *synthesizer;
	struct intern functions;
	struct code_slot *slots; /* they mirror the probe's */
};

/* `message` is a struct python_code, from its second member on. */
void python_names_learn(struct python_names *names, struct cursor message);
/* The first address of the function of that name, which need not be Python's. */
uint64_t python_names_add(struct python_names *names, const char *name, const char *file);
/* 0 for a frame that Python's own tracebacks leave out. */
uint64_t python_names_address(struct python_names *names, const struct python_frame *frame);
void python_names_free(struct python_names *names);
