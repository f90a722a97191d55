/* A machine's threads and processes and what they have mapped, as of the last record that
 * space/records.h was given. It serves a recorder and a reader alike, and reads nothing from /proc,
 * so a process may be long gone. Its memory follows what is alive, not what has ever run. */
#pragma once

#include "space/maps.h"
#include "space/pinned.h"

/* The kernel samples a thread for a while after the record of its exit, so it is released only
 * when nothing has been heard of it for so long. */
#define SPACE_LINGER_NS INT64_C(2000000000)
#define SPACE_RECENT 16

struct space_thread {
	int64_t tid, pid; /* the second is GAP until a record has told it */
	char *name;	  /* as perf has it: ":TID" until it is `named` */
	bool named, ended;
	int64_t expires_ns; /* 0 while it is to stay */

	/* The user's. */
	uint32_t name_note; /* 0 whenever the name is new */
	void *data;	    /* from malloc, or NULL; freed with the thread */
};

struct space_process {
	int64_t pid;
	struct space_maps maps;
	uint32_t generation; /* no other process has it; it changes when an address may have */
	bool leader_ended;
	uint64_t alive_in; /* the last sweep that found a thread of it */
	void *data;	   /* the user's, for the hook `process_ends` to free */
};

/* Each may be NULL. */
struct space_hooks {
	/* In place of binary_open. */
	struct binary *(*open_binary)(void *context, struct dso *dso,
				      struct binary_request *request);
	/* Before a process's mappings go: it is released, or its pid is reused. */
	void (*process_ends)(void *context, struct space_process *process);
	/* Sees each name that a thread gets. */
	void (*thread_named)(void *context, const char *name);
};

/* The caller sets what it needs of the first five, and the rest to zero. */
struct space {
	struct space_hooks hooks;
	void *context;
	const char *symfs; /* NULL for this machine's root */
	const struct pinned_files *pinned;
	bool keeps_binaries; /* each that is opened lasts as long as the space */

	struct space_index threads, processes, dsos;
	struct space_maps kernel, modules; /* the second also has the kernel's loose functions */
	uint32_t generations, kernel_generation;
	uint64_t mappings_made, sweeps;
	int64_t now_ns, next_sweep_ns;
	bool has_garbage; /* a sweep may find something to release */
	struct space_thread *recent_threads[SPACE_RECENT];
	struct space_process *recent_processes[SPACE_RECENT];
};

void space_free(struct space *space);

/* Each gives the one that is known or a new one, which is good until the next space_advance. `pid`
 * is GAP where a record does not tell a thread's. */
struct space_thread *space_thread(struct space *space, int64_t pid, int64_t tid);
struct space_process *space_process(struct space *space, int64_t pid);

/* No record from before this time will follow. From time to time, that releases the threads that
 * have ended, the processes that have none left, and what only those had mapped. */
void space_advance(struct space *space, int64_t time_ns);

/* Gives the process a new generation. */
void space_invalidate(struct space *space, struct space_process *process);
/* Ends what was known under that pid: it is another process's from here on. */
void space_reset_process(struct space *space, struct space_process *process);

/* The binary that has an address of this mapping, opened if need be, and the address within it.
 * NULL if the mapping is, or has no file. */
struct binary *space_binary_at(struct space *space, const struct space_mapping *mapping,
			       uint64_t ip, uint64_t *address);
