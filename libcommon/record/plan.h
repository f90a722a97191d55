/* What to record: the options of the tools that sample, and the events that follow from them. */
#pragma once

#include "event/target.h"

#define CALL_GRAPHS "auto|fp|dwarf|lbr"
#define MAX_STACK_BYTES 65528

enum call_graph {
	CALL_GRAPH_NONE,
	CALL_GRAPH_AUTO,
	CALL_GRAPH_FP,
	CALL_GRAPH_DWARF,
	CALL_GRAPH_LBR,
};

enum {
	OPT_CALL_GRAPH = OPTION_IDS_SAMPLING,
	OPT_DURATION,
	OPT_OFF_CPU,
	OPT_WALL,
	OPT_WAITS,
	OPT_SCHED,
};

#define WALL_HELP                                                                                  \
	"record time on and off the CPU as one profile, which adds up to the time that passed"
#define WAITS_HELP "put what a thread waits for on top of its stack; it implies --off-cpu"

/* All zero has the defaults. */
struct plan {
	struct target target;
	LIST(const char *) event_options;
	int64_t frequency, period;
	enum call_graph call_graph;
	int64_t stack_bytes, ring_bytes;
	int clock; /* among those that -k offers */
	int64_t delay_ns, duration_ns;
	bool off_cpu, wall, sched;
	bool names_waits;  /* each switch is labelled with what the thread waits for */
	bool all_sleepers; /* even on the whole machine, threads that are asleep at the start count
			    */
	int first_option;  /* the id of one that was given, or 0 */

	/* For the tool to set. */
	char **command;
	char *const *argv; /* our own, for the recording to tell */
	bool quiet;	   /* no notices of what was chosen */
	bool skips_idle;   /* a CPU that has nothing to do is not sampled */
};

/* All but the target's. A tool may offer fewer, in a table of its own, and the target's letters
 * there too. */
extern const struct option_spec plan_options[];
option_handler plan_take_option; /* its context is the plan */
void plan_free(struct plan *plan);

/* Has callers recorded in the best way that this machine has, unless a way was chosen. */
void plan_want_callers(struct plan *plan);
/* Checks the options against each other, and finds the target. */
bool plan_settle(struct plan *plan, struct error *error);
clockid_t plan_clock(const struct plan *plan);
/* Whether each sample takes a copy of the stack, to be unwound. */
bool plan_copies_stacks(const struct plan *plan);

/* plan_events.c. The most samples a second that the kernel allows. */
int64_t plan_max_frequency(void);
/* Appends the events, ready to be opened. `fallback` is for a plan that names none.
 */
bool plan_events(const struct plan *plan, const char *fallback, struct event_list *list,
		 struct error *error);
/* What all events of a recording have to agree on. */
struct perf_event_attr plan_common_attr(const struct plan *plan, struct perf_event_attr attr);
