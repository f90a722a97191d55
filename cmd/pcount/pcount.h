/* pcount: count events while a command runs. */
#pragma once

#include "cli/cli.h"
#include "cli/workload.h"
#include "results.h"

struct pcount {
	struct cli cli;
	struct event_list events;
	bool default_events;
	const char *output_path;
	bool append;

	struct signals signals;
	struct output output;
	struct table table;
	bool tabular;	/* the report is a table, and not perf's layout */
	int status;	/* the command's */
	bool never_ran; /* and the status says why */
};

extern const struct column pcount_columns[];

/* run.c: counts once. */
bool run_once(struct pcount *self, char *const *command, struct results *results,
	      struct error *error);

/* gather.c: turns the latest reading into sheets. `usage` is that of a command that has ended. */
void gather_results(const struct pcount *self, const struct counters *counters,
		    char *const *command, const struct rusage *usage, struct results *results);

/* report.c */
bool report_open(struct pcount *self, struct error *error);
void report_results(struct pcount *self, const struct results *results);
/* Whether a line on standard error would land in a machine format. */
bool report_forbids_notices(const struct pcount *self);

/* layout.c: perf's text. */
void layout_results(struct buf *out, const struct results *results, bool no_header);
