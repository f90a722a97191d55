/* The code that one process compiled as it ran, from its jitdump or its perf map. Addresses are
 * reused, so what lies at one depends on the time. All zero has no code. */
#pragma once

#include "base/input.h"
#include "symbol/ranges.h"

#define JIT_MAX_RECORD_BYTES (256 << 20)
#define JIT_MAX_CODES (1 << 24)

struct jit_line {
	uint32_t offset, line;
	size_t file; /* an offset in `names`; 0 for the code's own */
};

struct jit_code {
	int64_t time_ns; /* from when on it is there */
	uint64_t start, bytes;
	size_t name, file; /* offsets in `names`; a file of 0 is unknown */
	size_t first_line, line_count;
	int64_t code_at; /* where its instructions are in that file or excerpt; 0 if nowhere */
	size_t place;	 /* in its file */
	uint32_t note;	 /* for the user; 0 at first */
};

struct jit {
	LIST(struct jit_code) codes; /* by time */
	LIST(struct jit_line) lines;
	struct buf names;
	size_t loaded;
	range_list current;
	struct input store; /* has the instructions, if its name is not NULL */
	bool foreign_clock; /* its times are not CLOCK_MONOTONIC's */
};

/* Whether a mapping of this name is a jitdump; or memory, and no file. */
bool jit_is_dump(const char *path);
bool jit_is_anonymous(const char *path);
/* /tmp/perf-PID.map; the caller frees it. */
char *jit_map_path(int64_t pid);
/* A file that may have been planted has to belong to that process, and it to be alive. If not, this
 * is -1 with errno EPERM. */
int jit_open(const char *path, int64_t pid);
/* The same for a process's perf map, which may be in a container. */
int jit_open_map(int64_t pid);
/* The pid that a process knows itself by, and so names its files after. */
int64_t jit_own_pid(int64_t pid);

/* False if it is no jitdump. A record that is cut short ends it. */
bool jit_read_dump(struct jit *jit, struct input *input, bool with_lines);
/* Broken lines are skipped. It has no times, so the last line for an address stands. */
void jit_read_map(struct jit *jit, struct input *input);
void jit_free(struct jit *jit);

/* Time only goes forward. True if any code came. */
bool jit_advance(struct jit *jit, int64_t time_ns);
struct jit_code *jit_find(const struct jit *jit, uint64_t address);
/* 0, with *file left alone, if it is unknown. */
uint32_t jit_line_at(const struct jit *jit, const struct jit_code *code, uint64_t address,
		     const char **file);
/* Appends its instructions. False if they are not to be had. */
bool jit_put_instructions(const struct jit *jit, const struct jit_code *code, struct buf *out);

/* For jitdump.c and excerpt.c: its offset in `names`. */
size_t jit_add_name(struct jit *jit, const void *name, size_t length);
