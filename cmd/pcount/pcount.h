/* pcount: count events for a command, for tasks or for CPUs. */
#pragma once

#include "cli/workload.h"
#include "event/target.h"
#include "proc/topology.h"
#include "proc/tree_waits.h"
#include "recipes.h"
#include "results.h"

#define MIN_COMPARED_RUNS 3
#define MAX_COMPARED_RUNS 1000

enum breakdown {
	BY_NOTHING,
	BY_CPU,
	BY_CORE,
	BY_SOCKET,
	BY_THREAD,
};

struct gate {
	char *event;
	double most_pct;
};

/* A recipe in use. */
struct serving {
	const struct recipe *recipe;
	const char *cores; /* the PMU, if it is for one kind of a hybrid CPU's cores */
	int width;
	size_t first_event, end_event; /* its inputs, in the recipe's order */
};

struct pcount {
	/* The options. */
	struct cli cli;
	LIST(const char *) event_options;
	unsigned sets; /* a bit for each metric_set */
	struct target target;
	enum breakdown breakdown;
	int detail;
	int64_t interval_ns, delay_ns;
	int64_t runs, warmups; /* 0 and -1 if they were not given */
	const char *separator; /* of -x */
	const char *output_path;
	bool append, verbose, rusage, compare, list;
	const char *list_pattern;
	LIST(struct gate) gates;

	struct event_list events;
	LIST(struct serving) servings;
	bool default_events;	      /* none was chosen */
	struct cpu_place *cpu_places; /* of the target's places, for cores and sockets */
	bool settled;		      /* the list has been tried, and completed if need be */
	struct signals signals;
	struct rlimit file_limit; /* as we inherited it */
	struct output output;
	struct table table;
	bool tabular; /* the report is a table, and not in one of perf's layouts */
	bool noted;   /* the reasons for what is missing have been given */

	int status;	  /* the command's */
	bool its_fault;	  /* a failure is the command's, and that status stands */
	bool interrupted; /* a request to stop has come */
};

extern const struct column pcount_columns[], list_columns[];

/* options.c */
extern const struct tool pcount_tool;
option_handler options_take;
/* Refuses what does not go together, and builds the list of events. */
bool options_settle(struct pcount *self, struct error *error);

/* choose.c: adds the events of the chosen sets. */
void choose_recipes(struct pcount *self);
/* Lets the events of its groups take turns where the PMU is too small. True if there were any. */
bool choose_smaller_groups(struct pcount *self, const struct counters *counters);
/* The name of an input or a figure, with the kind of core. The caller frees it. */
char *serving_name(const struct serving *serving, const char *name);

/* evaluate.c: adds the figures of a serving, given one for each of its inputs. */
void evaluate_serving(const struct serving *serving, const struct figure *inputs,
		      struct sheet *sheet);

/* run.c: counts once. With -I it reports each interval itself, and leaves `results` empty. Unless
 * the run is the `last`, capabilities are kept for the next. */
bool run_once(struct pcount *self, char *const *command, bool last, struct results *results,
	      struct error *error);

/* gather.c: what to make sheets from. */
struct measurement {
	const struct counters *counters;
	char *const *command;
	const struct rusage *usage; /* NULL unless it covers exactly what was counted */
	const struct tree_waits *waits;
	const struct idset *interrupted; /* CPUs that were offline for some of the time */
	const string_list *names;	 /* of the places, with --per-thread */
};

void gather_results(const struct pcount *self, const struct measurement *measurement,
		    struct results *results);

/* rusage.c: the figures of the kernel's own accounts. */
double rusage_ns(struct timeval time);
/* What they say of a software event, or NaN. */
double rusage_substitute(const struct event *event, const struct rusage *usage);
void rusage_add_figures(struct sheet *sheet, const struct rusage *usage,
			const struct tree_waits *waits);

/* repeat.c, compare.c, list.c: the other ways to run. */
bool repeat_runs(struct pcount *self, struct error *error);
bool compare_commands(struct pcount *self, struct error *error);
bool list_events(struct pcount *self, struct error *error);

/* gate.c. A regression is no failure of the second: it sets the status. */
bool gate_take(struct pcount *self, const char *value, struct error *error);
bool gate_judge(struct pcount *self, const struct results *results, struct error *error);

/* report.c */
bool report_open(struct pcount *self, struct error *error);
void report_results(struct pcount *self, struct results *results);
/* Whether a line on standard error would land in a machine format. */
bool report_forbids_notices(const struct pcount *self);

/* verbose.c */
void verbose_describe(const struct pcount *self, const struct counters *counters);

/* layout.c and separated.c: perf's text, and its -x. */
void layout_results(struct pcount *self, const struct results *results);
void layout_comparison(struct pcount *self, const struct results *results);
void layout_notes(struct buf *out, const struct results *results);
void separated_results(struct pcount *self, const struct results *results);
