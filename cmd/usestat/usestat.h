/* usestat: every resource's utilisation, saturation and errors, and where to look next. */
#pragma once

#include "check/checklist.h"
#include "monitor/monitor.h"

struct usestat {
	struct monitor monitor;
	bool check, workload, incidents, top, list_thresholds;
	bool of_last_day; /* the range is the one that --incidents has by default */
	struct thresholds thresholds;
	struct evidence *evidence; /* if it is live */
	struct trends trends;
	bool checked;
	enum verdict worst;

	/* Counters of system calls, one for each CPU. */
	LIST(int) call_counters;
	double calls_per_s, mean_calls_per_s;
	uint64_t calls;
	int64_t counting_since_ns, counted_ns;
};

/* The monitoring plugins' exit statuses. */
enum plugin_status {
	PLUGIN_OK,
	PLUGIN_WARNING,
	PLUGIN_CRITICAL,
	PLUGIN_UNKNOWN,
};

/* report.c */
extern const struct report check_report; /* the options of both reports are the struct usestat */

/* For a monitor_tool. */
void checks_follow(void *self, const struct delta *interval);

/* plugin.c: --check */
enum plugin_status plugin_status_of(enum verdict verdict);
/* `lines` are the conclusions, each with its newline. */
void plugin_put_result(struct buf *out, enum verdict verdict, const char *lines,
		       const check_list *checks);
/* For a monitoring system, a bar starts the performance data. These two append escaped text without
 * one: the first any words, and the second a command whose names were quoted for a shell. */
void plugin_put_words(struct buf *out, const char *words);
void plugin_put_command(struct buf *out, const char *command);
void plugin_explain(void *context, const struct error *error);

/* incidents.c: --incidents */
bool incidents_adjust(struct usestat *self, struct error *error);
bool incidents_list(struct usestat *self, struct error *error);

/* top.c: --top, from its first screen to its last. */
bool top_run(struct usestat *self, struct error *error);

/* workload.c */
extern const struct report workload_report;

/* calls.c: where it is not allowed, the rates are gaps. */
void calls_open(struct usestat *self);
void calls_read(struct usestat *self);
void calls_close(struct usestat *self);
