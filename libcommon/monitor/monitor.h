/* The one loop behind `TOOL [options] [INTERVAL [COUNT]]`. It picks the source of snapshots, paces
 * it, and hands each delta, and at the end their merge, to the tool's reports. */
#pragma once

#include "base/idset.h"
#include "base/strings.h"
#include "cli/cli.h"
#include "cli/workload.h"
#include "collect/names.h"
#include "history/range.h"
#include "report/report.h"
#include "snapshot/step.h"

#define MONITOR_USAGE "[options] [INTERVAL [COUNT]]"

struct monitor;
struct origin;
struct monitor_table;

typedef void monitor_writer(void *self, struct monitor_table *shown, const struct delta *delta);

/* A report as it is shown: one table of the output. A machine format can hold only one. */
struct monitor_table {
	struct monitor *monitor;
	const struct report *report;
	void *options; /* the report's */
	struct table table;
	bool average; /* the delta in hand is the whole run's */

	/* For the tool to set. */
	monitor_writer *write; /* optional: for more than the rows, which monitor_put_rows gives */
	int arg;	       /* for that */
	bool one_row;	       /* for each interval: alone in text, its heading is not repeated */
	bool bare;	       /* in text, the writer sees to any heading */
	bool labels_average;   /* the writer says which report that is, without a time column */
};

enum monitor_verdict {
	MONITOR_GO_ON,
	MONITOR_LAST,	/* report this sample, then end */
	MONITOR_GONE,	/* end without reporting it */
	MONITOR_FAILED, /* likewise, with an error */
};

/* For a tool that lays out its text itself, from tables of cells. Each boot then has its own
 * averages. */
struct monitor_layout {
	/* It gets every interval, under --summary too. */
	void (*write)(void *self, const struct delta *delta, bool average);
	/* For a restart, a boot or a note. */
	void (*mark)(void *self, const struct step *step);
};

/* `self` is the tool's own state. */
struct monitor_tool {
	struct tool tool;
	const struct report *report; /* whose columns are the tool's, unless it has `columns_of` */
	option_handler *take_option;
	/* Optional: may change the range and the operands as they were typed, before they are
	 * checked. */
	bool (*adjust)(void *self, struct error *error);
	/* Shows the reports, once the options are known. If it shows none, nothing is sampled. */
	bool (*prepare)(void *self, struct error *error);
	/* Optional: comes before the first sample, when a command has been forked and is held. */
	bool (*start)(void *self, struct error *error);
	/* Optional: sees each snapshot first. */
	enum monitor_verdict (*inspect)(void *self, const struct snapshot *snapshot,
					struct error *error);
	/* Optional: sees each interval before it is reported, or merged in place of that. */
	void (*follow)(void *self, const struct delta *interval);
	/* Optional: may add to the output, or take back what is not yet written, when the run
	 * fails. */
	void (*explain)(void *self, const struct error *error);
	/* Optional: comes after the last output and before any error is printed, however the run
	 * went. */
	void (*leave)(void *self);
	/* Optional: the last word on a run that went well. */
	bool (*conclude)(void *self, struct error *error);
};

struct monitor {
	/* For the tool to set before monitor_main. */
	bool takes_names;	     /* before the interval */
	int64_t unasked_interval_ns; /* for one report, where there would be one since boot */
	bool ranks;		     /* it has --sort and --limit */

	/* For the tool to read. */
	struct cli cli;
	struct output output;
	bool text;
	bool live;     /* the source is this machine, now */
	bool recorded; /* the source has its own clock, and nothing sleeps */
	bool history;  /* that source is an archive */
	bool since_boot;
	bool unasked; /* the one interval is the tool's own choice */
	bool summary;
	bool dated; /* text gives the date with each time */
	int terminal_rows;
	LIST(const char *) roots;
	string_list names;
	struct row_order order; /* settled after `prepare` */

	/* For the tool to set. */
	struct range range;  /* in `adjust` */
	struct needs needs;  /* beyond those of the columns */
	uint64_t essential;  /* sections without which the run fails */
	struct idset pids;   /* the only processes to read, unless it is empty */
	int64_t network_pid; /* whose network namespace to read; 0 for ours */
	bool active_only;    /* tasks are shown only when they were active */
	bool no_banner;	     /* nor blank lines */
	bool iso_banner;     /* its date is written 2026-03-01 */
	bool no_average;     /* unless --summary asks */
	bool boot_first;     /* live text starts with a report since boot, which COUNT includes */
	bool timeless;	     /* without an interval there is no need to say "since boot" */

	const struct monitor_layout *layout;
	/* The NEED bits of the sections whose gauges are averaged over the samples, as sar does it,
	 * and not over time. */
	uint64_t by_sample;

	const char *default_order; /* a column */
	int64_t interval_ns;	   /* 0 if none was given */
	int64_t count;		   /* 0 for no limit */
	int64_t first_interval_ns; /* 0 if it is as long as the rest */

	/* For this folder: the rest of the settings. What changes during a run is in loop.c. */
	const struct monitor_tool *tool;
	void *self;
	int64_t every_ns; /* 0 unless intervals are merged into buckets */
	LIST(struct monitor_table *) tables;
	struct signals signals;
	struct workload workload;
	struct origin *origin;
	struct names_collector cgroup_names;
};

/* Parses, runs, and returns the exit status. `monitor` starts as all zero. */
int monitor_main(struct monitor *monitor, const struct monitor_tool *tool, void *self, char **argv);

/* Adds a table of the report. Unless the user chose, it has `columns`, or if that is NULL the
 * report's defaults. It borrows `options`. NULL on failure. */
struct monitor_table *monitor_show(struct monitor *monitor, const struct report *report,
				   const char *columns, void *options, struct error *error);
void monitor_put_rows(struct monitor_table *shown, const struct delta *delta);

/* Starts a collector, which fills each sample after /proc's has. It is never called on history, and
 * is stopped before `leave`. */
bool monitor_add_collector(struct monitor *monitor, struct collector *collector,
			   struct error *error);
/* Collects the short names of cgroups, if the needs come to have that section. */
void monitor_offer_cgroup_names(struct monitor *monitor);
/* Takes a new first sample, with the needs as they now are. For a collector's `tend`. */
void monitor_start_over(struct monitor *monitor);

/* Adds each of a comma-separated list to the names. */
void monitor_add_names(struct monitor *monitor, const char *list);

/* What the columns that are shown, and the one that is sorted by, have to have collected. */
struct needs monitor_column_needs(const struct monitor *monitor);
