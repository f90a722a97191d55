/* schedlat: how long tasks wait for a CPU. */
#pragma once

#include "base/idset.h"
#include "base/window.h"
#include "cli/cli.h"
#include "cli/workload.h"
#include "table/sort.h"
#include "tally.h"

struct schedlat;

/* Where the figures come from. A state that `start` returns goes to the rest. */
struct backend {
	const char *name;
	bool times_each_wait;
	void *(*start)(struct schedlat *self, struct error *error);
	/* Called ten times a second. For a report it adds to the tally all that has happened; at
	 * other times, what would otherwise be lost. */
	bool (*collect)(void *state, bool for_report, struct error *error);
	void (*stop)(void *state);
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
	struct idset pids, tids, cpus;
	char *cgroup; /* its path within the hierarchy */
	bool everything;
	const struct backend *backend; /* NULL until one is chosen */
	const char *path, *input, *timechart;
	struct window window;
	bool histogram, verbose, strict;
	int64_t slower_ns, max_threads;
	int64_t interval_ns, count;
	struct row_order order;

	struct signals signals;
	struct workload workload;
	bool follows_command;	/* its tasks are the only ones to watch */
	bool ending;		/* the report in hand is the last */
	int64_t wall_offset_ns; /* from the back end's times to the time of day; or GAP */
	struct tally tally;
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

/* bars.c */
void bars_write_rows(struct table *table, const histogram *waits);
void bars_draw(struct buf *out, const histogram *waits);
