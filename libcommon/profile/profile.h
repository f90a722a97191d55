/* Samples and their stacks, whatever they were read from. Strings, functions, frames and stacks are
 * interned and known by number, so memory follows the distinct stacks and not the samples. */
#pragma once

#include "base/intern.h"
#include "base/scan.h"
#include "symbol/binary.h"
#include "symbol/kind.h"

#define PROFILE_MAX_DEPTH 65536
/* The stack of no frames; also the empty string, and the object that is unknown. */
#define PROFILE_NONE 0
/* The object of all Python functions. */
#define PYTHON_OBJECT "[python]"

struct profile_event {
	uint32_t name;
	uint32_t unit;		  /* of its period; PROFILE_NONE for a count */
	uint64_t samples, period; /* that passed the filters */
	bool exact;		  /* its samples are known to have no skid */
	bool minor;		  /* it is there to derive another from */
};

/* What code was in: a file, the kernel, a module, or a process's compiled code. */
struct object {
	uint32_t name, path;
	enum object_kind kind;
	struct build_id id;
	const char *trouble; /* why it may have no names */
};

struct function {
	uint32_t name; /* PROFILE_NONE if it is unresolved */
	uint32_t object;
	struct code_kind kind;
	enum code_role role;
	bool is_nameless; /* it has no name, or only FILE+0xSTART */
};

struct mapping {
	uint64_t start, end, offset;
	uint32_t object;
};

/* All but the function are 0 unless they were asked for. */
struct profile_frame {
	uint64_t address;
	uint32_t function, file, line;
	uint32_t offset;  /* within the function */
	uint32_t mapping; /* plus 1 */
	uint32_t inlined; /* 1 if its caller's frame has the same code */
	uint32_t body,
		unused; /* the first is for code_locate; the second leaves no padding to compare */
};

/* Its number is above its caller's. */
struct stack {
	uint32_t caller, frame;
};

/* Numbers that are unknown are GAP. */
struct sample {
	uint32_t event, stack, comm;
	uint32_t cgroup, host; /* strings, which only an archive has */
	int64_t pid, tid, cpu, time_ns;
	uint64_t count, period; /* `count` samples may have been merged already */
	bool has_chain;
	/* For a tracepoint's fields. The file is NULL for other formats. */
	struct perfdata *file;
	size_t file_event;
	struct cursor raw;
};

/* False to stop. */
typedef bool sample_visitor(void *context, const struct sample *sample);

enum profile_format {
	FORMAT_PERF_DATA,
	FORMAT_PPROF,
	FORMAT_SCRIPT,
	FORMAT_FOLDED,
	FORMAT_ARCHIVE,
};

/* What of a script's function is dropped from its name, and so makes it no other function. */
enum merging {
	MERGE_NOTHING,
	MERGE_TIERS,
	MERGE_RUNS, /* its line too, which an edit moves */
};

/* All zero but for `merging`, then profile_init. */
struct profile {
	enum merging merging;
	enum profile_format format;
	uint32_t default_event;
	int64_t first_ns, last_ns;
	bool has_chains, has_cpus, has_python;
	bool has_passed; /* a sample has passed the filters, even if of no weight */

	struct intern strings, event_names, object_keys, function_keys, frame_keys;
	LIST(struct profile_event) events;
	LIST(struct object) objects;
	LIST(struct function) functions;
	LIST(struct mapping) mappings;
	LIST(struct profile_frame) frames;
	LIST(struct stack) stacks;
	uint32_t *stack_slots;
	size_t stack_slot_count;
};

void profile_init(struct profile *profile);
void profile_free(struct profile *profile);

/* Each gives the number of what is there, or adds it. */
uint32_t profile_string(struct profile *profile, const char *text);
uint32_t profile_event(struct profile *profile, const char *name);
/* The event of that name, or else one that differs only in its modifiers; or INTERN_NONE. */
size_t profile_find_event(const struct profile *profile, const char *name);
/* Its name is `name`, or if that is NULL the last part of the path. */
uint32_t profile_object(struct profile *profile, const char *path, const char *name,
			enum object_kind kind, const struct build_id *id);
/* The code that a process compiled as it ran, which the perf map at `path` names. */
uint32_t profile_jit_object(struct profile *profile, const char *path, int64_t pid,
			    const struct build_id *id);
/* Whether an object of this name is such code, or a piece of it that perf inject has made a file.
 */
bool profile_is_jit_name(const char *name);
/* As profile_object, for a path in another tool's output, which alone says what kind it is. */
uint32_t profile_object_from_path(struct profile *profile, const char *path,
				  const struct build_id *id);
uint32_t profile_function(struct profile *profile, uint32_t object, const char *name);
uint32_t profile_frame(struct profile *profile, const struct profile_frame *frame);
uint32_t profile_push(struct profile *profile, uint32_t caller, uint32_t frame);

/* Good until a string is added. */
static inline const char *profile_text(const struct profile *profile, uint32_t string)
{
	return intern_key(&profile->strings, string);
}

static inline const struct profile_frame *profile_top(const struct profile *profile, uint32_t stack)
{
	return &profile->frames.items[profile->stacks.items[stack].frame];
}

/* These two give "[unknown]" for what is. */
const char *profile_function_name(const struct profile *profile, uint32_t function);
const char *profile_object_name(const struct profile *profile, uint32_t function);
/* Appends the stack's functions as a;b;c, from the outermost caller on. A name's own semicolons
 * become colons. */
void profile_put_folded(const struct profile *profile, uint32_t leaf, struct buf *out);
