/* A binary that holds CPython's interpreter: the program itself, or libpython. */
#pragma once

#include "symbol/binary.h"
#include "symbol/cpython_layout.h"

#define CPYTHON_OLDEST_MINOR 9
#define CPYTHON_NEWEST_MINOR 14

/* Addresses are the binary's own. */
struct cpython {
	char version[40]; /* as "3.12", or in words */
	bool is_understood;
	struct cpython_layout layout;
	uint64_t runtime, code_type;
	/* _PyEval_EvalFrameDefault, and the seldom used part that the compiler has set aside */
	struct address_range loop, cold_loop;
};

/* False if the binary holds no interpreter. */
bool cpython_describe(struct binary *binary, struct cpython *python);
/* Whether the code at that address is the loop that runs Python's frames. */
bool cpython_is_loop(const struct cpython *python, uint64_t address);

/* cpython_lines.c: a code object's instructions, in runs that share a line. */
struct line_run {
	uint32_t end, line; /* the first is in bytes from the first instruction */
};

typedef LIST(struct line_run) line_runs;

/* Appends what a table of lines says, in that version's encoding. */
void cpython_read_lines(line_runs *runs, struct cursor table, uint32_t first_line, unsigned minor);
/* 0 for an instruction that has none. */
uint32_t cpython_line_at(const line_runs *runs, int64_t offset);
