/* schedlat: how long tasks wait for a CPU. */
#pragma once

#include "base/window.h"
#include "cli/cli.h"
#include "cli/workload.h"
#include "collect/sampler.h"
#include "groups.h"
#include "proc/task_filter.h"
#include "table/sort.h"

struct schedlat;

/* Where the figures come from. */
struct backend {
	const char *name;
	bool times_each_wait;
	/* Adds its collectors, and returns how often they must be sampled; or 0 on failure. At a
	 * sample for which a report is due, they add to the groups all that has happened; at
	 * others, what would otherwise be lost. */
	int64_t (*add)(struct schedlat *self, struct sampler *sampler, struct error *error);
};

extern const struct backend bpf_backend, proc_backend;

struct long_wait {
	int64_t at_ns;
	double pid, tid, cpu, wait_ms, holder_pid, holder_tid;
	const char *name, *holder_name;
	const char *state;
	double wall_ms, recorded_s; /* report_long_wait fills these in */
};

struct schedlat {
	struct cli cli;
	struct task_filter filter;
	bool everything;
	const struct backend *backend; /* NULL until one is chosen */
	const char *path, *input, *timechart;
	struct window window;
	enum grouping by;
	bool histogram, verbose, strict;
	int64_t slower_ns, max_threads;
	int64_t interval_ns, count;
	struct row_order order;

	struct signals signals;
	struct workload workload;
	void *backend_state;	/* optional; it is freed once the collectors have stopped */
	bool report_due;	/* after the sample in hand */
	bool ending;		/* the report in hand is the last */
	int64_t wall_offset_ns; /* from the back end's times to the time of day; or GAP */
	struct groups groups;
	uint64_t missed_switches, dropped_waits; /* since the last report */

	struct output output;
	struct table table;
	size_t reports;
};

/* run.c */
bool schedlat_run(struct schedlat *self, struct error *error);

/* replay.c */
bool replay_run(struct schedlat *self, struct error *error);

/* report.c */
extern const struct column group_columns[], histogram_columns[], wait_columns[];

bool report_open(struct schedlat *self, struct error *error);
/* Once the back end is known. */
void report_begin(struct schedlat *self);
void report_write(struct schedlat *self, int64_t start_ns, int64_t end_ns, int64_t length_ns);
void report_long_wait(struct schedlat *self, const struct long_wait *wait);
