/* The code that one process compiled as it ran, from its jitdump or its perf map. Addresses are
 * reused, so what lies at one depends on the time. All zero has no code. */
#pragma once

#include "base/input.h"
#include "symbol/ranges.h"

struct jit_line {
	uint32_t offset, line;
};

struct jit_code {
	int64_t time_ns; /* from when on it is there */
	uint64_t start, bytes;
	size_t name, file; /* offsets in `names`; a file of 0 is unknown */
	size_t first_line, line_count;
	size_t place;  /* in its file */
	uint32_t note; /* for the user; 0 at first */
};

struct jit {
	LIST(struct jit_code) codes; /* by time */
	LIST(struct jit_line) lines;
	struct buf names;
	size_t loaded;
	range_list current;
	bool foreign_clock; /* its times are not CLOCK_MONOTONIC's */
};

/* False if it is no jitdump. A record that is cut short ends it. */
bool jit_read_dump(struct jit *jit, struct input *input, bool with_lines);
/* Broken lines are skipped. It has no times, so the last line for an address stands. */
void jit_read_map(struct jit *jit, struct input *input);
void jit_free(struct jit *jit);

/* Time only goes forward. True if any code came. */
bool jit_advance(struct jit *jit, int64_t time_ns);
struct jit_code *jit_find(const struct jit *jit, uint64_t address);
/* 0 if unknown. */
uint32_t jit_line_at(const struct jit *jit, const struct jit_code *code, uint64_t address);
