/* The machine that a perf.data file was recorded on, as it was at the record in hand: its threads,
 * their mappings and their compiled code. Private to this folder. */
#pragma once

#include "perfdata/deferred.h"
#include "profile/code.h"
#include "profile/readers.h"

#define RECENT_STACKS 16
#define ANSWER_BITS 16

struct compiled {
	struct jit jit;	     /* first, so that a body's leads here */
	range_list mappings; /* its process's last, if its code is kept */
	uint32_t object;
	bool from_dump;
	int64_t clock_offset_ns; /* from the recording's to its own */
	int64_t pid, mapped_ns;
	char *key;		      /* of its excerpt */
	char *dump;		      /* its path, or NULL for a perf map */
	int64_t stale_ns, read_bytes; /* while it grows: when to look again, and what was read */
};

struct process {
	int64_t pid;
	range_list mappings;
	struct compiled *compiled; /* NULL until it is looked for */
	uint32_t era;		   /* it changes when what an address means may have */
};

struct thread {
	uint32_t comm;
	bool named, ended;
	/* While it is off the CPU, the sample of its leaving; its time is otherwise 0. */
	bool preempted, counted;
	uint32_t stack;
	int64_t pid, tid, cpu, left_ns;
};

/* What is known of an object beyond the profile's own account. */
struct holding {
	struct binary *binary; /* NULL until it is needed */
	int64_t pid;
	uint64_t inode;
	char *key;	      /* of its excerpt, from before the binary told its build id */
	bool is_one_function; /* as a BPF program is */
	bool is_anonymous;    /* memory, and no file */
};

/* One address of a stack. */
struct place_in_code {
	uint64_t ip;
	uint32_t mode;	    /* PERF_RECORD_MISC_KERNEL or the like */
	uint32_t returning; /* 1 for a return address, which lies past its call */
};

/* The frames of one address, the outermost first. */
struct answer {
	struct place_in_code place;
	uint32_t era;
	uint32_t count, first; /* with a count of 1, the frame itself; else an index of `chains` */
};

/* The last stack of some threads, from its root. Most of the next will be the same. */
struct recent {
	uint32_t era;
	LIST(struct recent_step) steps;
};

struct recent_step {
	struct place_in_code place;
	uint32_t stack;
};

/* Numbers ids in the order in which they come. Samples bring the same few again and again. */
struct id_index {
	struct intern ids;
	struct {
		int64_t id;
		size_t number; /* plus 1 */
	} recent[16];
};

struct machine {
	struct reading *reading;
	struct profile *profile;
	struct perfdata file;
	struct deferred deferred;
	LIST(uint32_t) events; /* the profile's, plus 1, for each of the file's */

	struct id_index pids, tids;
	LIST(struct process *) processes;
	LIST(struct thread) threads;
	LIST(struct holding) holdings; /* for each object */
	uint32_t eras;
	LIST(struct compiled *) retired; /* of processes that are gone, if their code is wanted */
	struct intern excerpt_keys;
	LIST(struct cursor) excerpts;
	bool excerpts_listed, awaited;
	bool has_switches; /* each thread's coming and going is recorded */
	size_t events_seen;
	int64_t now_ns;

	range_list kernel_mappings, own_kernel_mappings; /* of modules, and of the kernel itself */
	uint32_t kernel_object;
	char *anchor; /* a symbol of the kernel's, and where it was */
	uint64_t anchor_address, kernel_shift;
	bool kernel_tried;
	const char *kernel_trouble;
	struct symtab kernel;
	bool told_of_clock, told_of_unwinding;

	struct answer *answers;
	struct intern detailed; /* places whose lines were looked up */
	LIST(struct answer) detailed_answers;
	LIST(uint32_t) chains;
	LIST(struct place_in_code) places;
	struct recent recent[RECENT_STACKS];
};

/* machine.c */
struct process *machine_process(struct machine *machine, int64_t pid);
struct thread *machine_thread(struct machine *machine, int64_t tid);
struct holding *machine_holding(struct machine *machine, uint32_t object);
/* Any record but a sample. */
void machine_take(struct machine *machine, const struct record *record);
void machine_free(struct machine *machine);

/* sources.c: where names come from. */
bool machine_has_our_kernel(const struct machine *machine);
struct binary *machine_binary(struct machine *machine, uint32_t object);

/* NULL if no function is there; or if it is in a module, and those have moved. */
struct symbol *machine_kernel_symbol(struct machine *machine, uint64_t address);

/* compiled.c: the same for code that was compiled as it ran. */
void machine_load_dump(struct machine *machine, struct process *process, const char *path,
		       int64_t time_ns);
void machine_load_map(struct machine *machine, struct process *process);
/* Reads it again, if it is still being written and has grown. */
void machine_follow_jit(struct machine *machine, struct process *process);
void machine_forget_jit(struct machine *machine, struct process *process);
void compiled_free(struct compiled *compiled);
uint32_t machine_jit_object(struct machine *machine, const struct process *process);

/* resolve.c: the stack of `places`, which are the innermost first. */
uint32_t machine_stack(struct machine *machine, struct process *process, int64_t tid);
/* The function of that name. A symbol's note remembers it, and so marks the symbol as used. */
uint32_t machine_function(struct machine *machine, uint32_t object, const char *name,
			  uint32_t *note);
/* The binary with that address of a process, and the address within it; or NULL. */
struct binary *machine_code_at(struct machine *machine, const struct process *process, uint64_t ip,
			       uint64_t *address);

/* embed.c: the excerpts in a recording's annex. Empty if there is none. */
enum excerpt_kind {
	EXCERPT_KERNEL = 1,
	EXCERPT_BINARY,
	EXCERPT_JIT,
};
struct cursor machine_excerpt(struct machine *machine, enum excerpt_kind kind, const char *key);

/* Of all that the samples touched. */
void machine_put_excerpts(struct machine *machine, struct buf *out);

/* code.c: at the end. */
void machine_hand_over_code(struct machine *machine, struct code *code);

/* offcpu.c: the time between a thread's switches, as samples of events of our own. Each is false
 * once no more are wanted. */
bool offcpu_is_leaving(const struct perf_event_attr *attr);
bool offcpu_take_sample(struct machine *machine, const struct sample *sample);
bool offcpu_take_switch(struct machine *machine, const struct record *record);
/* Offers the sleeps that have not ended, so far. */
void offcpu_catch_up(struct machine *machine);
