/* -i: the tasks and CPUs of a recording, as its scheduler's tracepoints move them. */
#pragma once

#include "base/spool.h"
#include "schedlat.h"

#define TASK_NAME_BYTES 64
#define REMEMBERED_TURNS 8
/* The idle task, and nobody. */
#define NO_TASK 0

enum task_state {
	TASK_UNKNOWN,
	TASK_ASLEEP,
	TASK_WAITING,
	TASK_RUNNING,
};

struct task {
	/* Tracepoints give the first namespace's ids, and samples the recorder's. These are the
	 * second kind: GAP while unknown, and 0 outside that namespace. */
	int64_t pid, tid;
	int64_t traced_id;
	char name[TASK_NAME_BYTES];
	enum task_state state;
	int64_t since_ns, cpu;
	bool woken_early; /* before it had left its CPU */
	uint64_t epoch;	  /* its state is void if records were lost since */
	struct figures figures;
	double all_run_ns, all_wait_ns;
};

struct turn {
	uint32_t task;
	int64_t start_ns, end_ns;
};

struct traced_cpu {
	bool seen, known;
	uint32_t task;
	int64_t since_ns;
	struct turn turns[REMEMBERED_TURNS];
	size_t turn_count;
	struct figures figures;
};

/* A task's time in one state, for the picture. */
struct slice {
	int64_t start_ns, end_ns;
	uint32_t task, cpu;
	enum task_state state;
};

/* What the recording's own records say of one of the recorder's ids. */
struct known_thread {
	int64_t pid;
	char name[TASK_NAME_BYTES];
};

struct trace {
	struct schedlat *self;
	LIST(struct task) tasks;
	struct intern traced_ids, known_ids;
	LIST(uint32_t) latest; /* the task that has each traced id now */
	LIST(struct known_thread) known;
	LIST(struct traced_cpu) cpus;
	bool namespaced;
	uint64_t epoch, inconsistent;
	int64_t known_since_ns;	  /* the start, or the last loss */
	int64_t counted_since_ns; /* the interval's start; INT64_MAX before the first */
	struct spool slices;
};

/* states.c. A name of NULL or "" leaves the task's as it is. */
void trace_init(struct trace *trace, struct schedlat *self);
void trace_free(struct trace *trace);
uint32_t trace_task(struct trace *trace, int64_t traced_id, const char *name, bool newborn);
struct known_thread *trace_known(struct trace *trace, int64_t tid);
/* Any tracepoint tells who is running, under both kinds of id. */
void trace_sight(struct trace *trace, uint32_t task, int64_t pid, int64_t tid, int64_t cpu);
void trace_wake(struct trace *trace, uint32_t task, int64_t cpu, int64_t now_ns, bool only_moved);
void trace_switch(struct trace *trace, uint32_t from, bool runnable, uint32_t to, int64_t cpu,
		  int64_t now_ns);
void trace_lose(struct trace *trace, int64_t now_ns);
/* Adds to the groups all that happened in the interval that ends now. */
void trace_collect(struct trace *trace, int64_t now_ns);
bool trace_is_chosen(struct trace *trace, struct task *task);

/* timechart.c */
bool timechart_write(struct trace *trace, int64_t start_ns, int64_t end_ns, struct error *error);
