/* The reader of perf.data: the address spaces of the machine that was recorded, as they were at the
 * record in hand, and what turns their addresses into a profile's frames. Private to this folder.
 */
#pragma once

#include "perfdata/deferred.h"
#include "profile/code.h"
#include "profile/compiled.h"
#include "profile/import.h"
#include "space/space.h"

#define RECENT_STACKS 16
#define ANSWER_BITS 16

/* One address of a stack. */
struct stack_address {
	uint64_t ip;
	uint32_t mode;	    /* PERF_RECORD_MISC_KERNEL or the like */
	uint32_t returning; /* 1 for a return address, which lies past its call */
};

static inline bool is_user_caller(const struct stack_address *place)
{
	return place->mode == PERF_RECORD_MISC_USER && place->returning;
}

/* The frames of one address, the outermost first. */
struct answer {
	struct stack_address place;
	uint32_t generation;   /* of the process */
	uint32_t count, first; /* with a count of 1, the frame itself; else an index of `chains` */
};

/* The last stack of some threads, from its root. Most of the next will be the same. */
struct recent {
	uint32_t generation; /* of the process */
	LIST(struct recent_step) steps;
	size_t user_callers; /* so many of the first are return addresses in its own code */
};

struct recent_step {
	struct stack_address place;
	uint32_t stack;
};

struct python_function {
	uint32_t function, file;
};

struct machine {
	struct profile_import *import;
	struct profile *profile;
	struct perfdata file;
	struct record_stream *stream;
	struct deferred deferred;
	LIST(uint32_t) events; /* the profile's, plus 1, for each of the file's */

	struct space space; /* a dso's note is its object, and a thread's that of its name */
	struct intern mapping_serials;	 /* numbered as the profile's mappings are */
	LIST(struct compiled *) retired; /* of processes that are gone, if their code is wanted */
	LIST(struct python_function) python_functions;
	struct fetcher *fetcher; /* NULL if nothing is to be fetched */
	struct intern excerpt_keys;
	LIST(struct cursor) excerpts;
	bool excerpts_listed, awaited;
	bool has_switches; /* each thread's coming and going is recorded */
	size_t events_seen;

	uint32_t kernel_object;
	char *anchor; /* a symbol of the kernel's, and where it was */
	uint64_t anchor_address, kernel_shift;
	bool kernel_tried;
	const char *kernel_trouble;
	struct symtab kernel;
	bool told_of_clock, told_of_unwinding;

	struct answer
		*answers; /* a cache, in which a new entry replaces whatever is in its place */
	struct intern detailed; /* places whose lines were looked up */
	LIST(struct answer) detailed_answers;
	LIST(uint32_t) chains;
	LIST(struct stack_address) places;
	struct recent recent[RECENT_STACKS];
};

/* machine.c */
void machine_init(struct machine *machine, struct profile_import *import);
/* The profile's numbers for these. A mapping may be NULL, and its own number is plus 1. */
uint32_t machine_comm(struct machine *machine, struct space_thread *thread);
uint32_t machine_object(struct machine *machine, const struct space_mapping *mapping);
uint32_t machine_dso_object(struct machine *machine, struct dso *dso);
uint32_t machine_mapping(struct machine *machine, const struct space_mapping *mapping);
/* Any record but a sample. */
void machine_take(struct machine *machine, const struct record *record);
void machine_free(struct machine *machine);

/* symbols.c: where names come from. */
bool machine_has_our_kernel(const struct machine *machine);
/* The space's hook. */
struct binary *machine_open_binary(void *context, struct dso *dso, struct binary_request *request);
/* The key of its excerpt. The caller frees it. */
char *machine_binary_key(const struct dso *dso);

/* NULL if no function is there; or if it is in a module, and those have moved. */
struct symbol *machine_kernel_symbol(struct machine *machine, uint64_t address);

/* At the end: moves the binaries and the compiled code there. */
void machine_hand_over_code(struct machine *machine, struct code *code);

/* jit_names.c: the same for code that was compiled as it ran. */
void machine_load_dump(struct machine *machine, struct space_process *process, const char *path,
		       int64_t time_ns);
void machine_load_map(struct machine *machine, struct space_process *process);
/* Reads it again, if it is still being written and has grown. */
void machine_follow_jit(struct machine *machine, struct space_process *process);
void machine_forget_jit(struct machine *machine, struct space_process *process);
uint32_t machine_jit_object(struct machine *machine, int64_t pid);

/* resolve.c: how many of the outermost addresses of a chain are callers in the process's own code
 * that the thread's last stack had too. It leaves the innermost such for the caller to check. */
size_t machine_known_callers(const struct machine *machine, const struct space_process *process,
			     int64_t tid, struct cursor chain);
/* The stack of `places`, which are the innermost first, on top of so many known callers. */
uint32_t machine_stack(struct machine *machine, struct space_process *process, int64_t tid,
		       size_t known_callers);
/* The function of that name. A symbol's note remembers it, and so marks the symbol as used. */
uint32_t machine_function(struct machine *machine, uint32_t object, const char *name,
			  uint32_t *note);

/* python.c. The first is false for any other record, and the second for any other address. */
bool machine_take_python_name(struct machine *machine, const struct record *record);
bool machine_find_python(struct machine *machine, uint64_t address, struct profile_frame *frame);
/* As profile_push, but the interpreter's frames are left out where Python's stand for them.
 * `top_is_new` says that none has been left out since the top of the stack. */
uint32_t machine_push_past_interpreter(struct machine *machine, uint32_t stack, uint32_t frame,
				       bool top_is_new);

/* embed.c: the excerpts in a recording's annex. Empty if there is none. */
enum excerpt_kind {
	EXCERPT_KERNEL = 1,
	EXCERPT_BINARY,
	EXCERPT_JIT,
};
struct cursor machine_excerpt(struct machine *machine, enum excerpt_kind kind, const char *key);

/* Of all that the samples touched. */
void machine_put_excerpts(struct machine *machine, struct buf *out);

/* offcpu.c: the time between a thread's switches, as samples of events of our own. Each is false
 * once no more are wanted. */
bool offcpu_is_leaving(const struct perf_event_attr *attr);
bool offcpu_take_sample(struct machine *machine, const struct sample *sample);
bool offcpu_take_switch(struct machine *machine, const struct record *record);
/* Offers the sleeps that have not ended, so far. */
void offcpu_catch_up(struct machine *machine);
