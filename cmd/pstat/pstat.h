/* pstat: what each process and thread is doing. */
#pragma once

#include <regex.h>

#include "monitor/monitor.h"
#include "proc/describe.h"

/* The reports, in the order in which they are shown. */
enum topic {
	TOPIC_CPU,
	TOPIC_MEMORY,
	TOPIC_IO,
	TOPIC_SWITCHES,
	TOPIC_REALTIME,
	TOPIC_COUNT,
};

#define TOPIC(topic) (1 << (topic))

struct pattern {
	bool given;
	regex_t regex;
};

struct pstat {
	struct monitor monitor;
	int topics; /* TOPIC bits */
	bool threads, command_lines, per_cpu, one_line, user_names;
	bool idle_too; /* -p or -e chose the processes, so they are shown whatever they do */
	bool every_pid;
	struct pattern task_name, process_name;
	const char *user; /* as typed; NULL for anyone's */
	int64_t uid;	  /* GAP if the name is to be compared instead */

	struct idset seen;     /* of the chosen pids */
	struct section chosen; /* live: the processes that had them at the start */
	bool inspected;
	struct describer *describer;
	struct buf command;
};

/* A row of the process section, or of the thread section together with its process's. */
struct task {
	const struct pstat *pstat;
	const struct delta *delta;
	const struct section *section;
	size_t row, process_row;
	bool average;
	bool alone; /* a thread whose process has no row above it */
	const char *command;
};

extern const struct column pstat_columns[];

/* The bits of enum describe_item that a table's columns need. */
unsigned columns_described(const struct table *table);

/* The report's argument is its TOPIC bits. */
report_writer write_tasks;

enum monitor_verdict chosen_inspect(void *context, const struct snapshot *snapshot,
				    struct error *error);
/* Whether a process has merely taken over a chosen pid. */
bool chosen_is_stranger(const struct pstat *self, const struct section *processes, size_t row);
bool chosen_conclude(void *context, struct error *error);
