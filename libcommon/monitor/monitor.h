/* The one loop behind `TOOL [options] [INTERVAL [COUNT]]`. It picks the source of snapshots, paces
 * it, and hands each delta, and at the end their merge, to the tool's reports. */
#pragma once

#include "base/idset.h"
#include "base/strings.h"
#include "cli/cli.h"
#include "cli/workload.h"
#include "collect/collector.h"
#include "history/range.h"
#include "snapshot/delta.h"

#define MONITOR_USAGE "[options] [INTERVAL [COUNT]]"

struct monitor;
struct origin;
struct report;

typedef void report_writer(void *self, struct report *report, const struct delta *delta);

/* One table of the output. A machine format can hold only one. */
struct report {
	struct monitor *monitor;
	struct table table;
	report_writer *write; /* calls table_row for each row */
	int arg;
	bool one_row;	     /* for each interval: alone in text, its heading is not repeated */
	bool bare;	     /* in text, the writer sees to any heading */
	bool labels_average; /* the writer says which report that is, without a time column */
	bool average;	     /* the delta in hand is the whole run's */
};

enum monitor_verdict {
	MONITOR_GO_ON,
	MONITOR_LAST,	/* report this sample, then end */
	MONITOR_GONE,	/* end without reporting it */
	MONITOR_FAILED, /* likewise, with an error */
};

/* `self` is the tool's own state. */
struct monitor_tool {
	struct tool tool;
	option_handler *take_option;
	/* Adds the reports, once the options are known. If it adds none, nothing is sampled. */
	bool (*prepare)(void *self, struct error *error);
	/* Optional: sees each snapshot first. */
	enum monitor_verdict (*inspect)(void *self, const struct snapshot *snapshot,
					struct error *error);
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
	bool summary;
	int terminal_rows;
	LIST(const char *) roots;
	string_list names;
	struct row_order order; /* settled after `prepare` */

	/* For the tool to set. */
	struct needs needs; /* beyond those of the columns */
	uint64_t essential; /* sections without which the run fails */
	struct idset pids;  /* the only processes to read, unless it is empty */
	bool active_only;   /* tasks are shown only when they were active */
	bool no_banner;	    /* nor blank lines */
	bool no_average;    /* unless --summary asks */
	bool boot_first;    /* live text starts with a report since boot, which COUNT includes */
	bool timeless;	    /* without an interval there is no need to say "since boot" */

	const char *default_order; /* a column */
	int64_t interval_ns;	   /* 0 if none was given */
	int64_t count;		   /* 0 for no limit */
	int64_t first_interval_ns; /* 0 if it is as long as the rest */

	/* For this folder: the rest of the settings. What changes during a run is in loop.c. */
	const struct monitor_tool *tool;
	void *self;
	int64_t every_ns; /* 0 unless intervals are merged into buckets */
	struct range range;
	bool dated;
	LIST(struct report *) reports;
	struct signals signals;
	struct workload workload;
	struct origin *origin;
};

/* Parses, runs, and returns the exit status. `monitor` starts as all zero. */
int monitor_main(struct monitor *monitor, const struct monitor_tool *tool, void *self, char **argv);

/* Adds a report with these columns of the tool's, or with the user's choice. NULL on failure. */
struct report *monitor_add_report(struct monitor *monitor, const char *columns,
				  report_writer *write, struct error *error);

/* Starts a collector, which fills each sample after /proc's has. For `prepare`, and not on history.
 * It is stopped before `leave`. */
bool monitor_add_collector(struct monitor *monitor, struct collector *collector,
			   struct error *error);
/* Takes a new first sample, with the needs as they now are. For a collector's `tend`. */
void monitor_start_over(struct monitor *monitor);

/* One row, for the columns of view/system.h. */
report_writer report_write_system;

/* Adds each of a comma-separated list to the names. */
void monitor_add_names(struct monitor *monitor, const char *list);
/* Starts a bare report's table as any other's would be started. */
void report_heading(struct report *report);
