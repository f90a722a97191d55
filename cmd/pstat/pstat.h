/* pstat: what each process and thread is doing. */
#pragma once

#include <regex.h>

#include "draw/screen.h"
#include "monitor/monitor.h"
#include "proc/accounting.h"
#include "proc/describe.h"

/* The reports, in the order in which they are shown. */
enum topic {
	TOPIC_CPU,
	TOPIC_MEMORY,
	TOPIC_IO,
	TOPIC_SWITCHES,
	TOPIC_REALTIME,
	TOPIC_DELAYS,
	TOPIC_COUNT,
};

#define TOPIC(topic) (1 << (topic))

struct pattern {
	bool given;
	regex_t regex;
};

enum grouping {
	BY_TASK,
	BY_USER,
	BY_COMMAND,
	BY_CGROUP,
};

struct top {
	bool wanted;
	struct screen screen;
	const struct delta *delta; /* the last, to redraw from */
	struct buf filter;
	bool typing;
};

struct pstat {
	struct monitor monitor;
	struct collector collector;
	struct pollfd watched[2];
	int topics; /* TOPIC bits */
	bool threads, command_lines, per_cpu, one_line, user_names;
	bool idle_too; /* -p or -e chose the processes, so they are shown whatever they do */
	bool every_pid;
	struct pattern task_name, process_name;
	const char *user; /* as typed; NULL for anyone's */
	int64_t uid;	  /* GAP if the name is to be compared instead */

	char *cgroup;
	int64_t kernel; /* 1 for kernel threads alone, 0 for none, GAP for either */
	enum grouping by;
	bool exited;
	struct top top;

	struct accounting *accounting;
	struct section groups;
	struct idset seen;     /* of the chosen pids */
	struct section chosen; /* live: the processes that had them at the start */
	bool inspected;
	struct describer *describer;
	const struct task *described;
	struct buf command;
};

/* A process, a group of them, or a thread together with its process. */
struct task {
	struct pstat *pstat;
	const struct delta *delta;
	const struct section *section, *processes;
	size_t row, process_row;
	bool average;
	bool alone; /* a thread whose process has no row above it */
	bool active;
	double members, ended; /* processes */
};

typedef LIST(struct task) task_list;

extern const struct column pstat_columns[];

/* The bit of enum describe_item that a column, which may be NULL, needs; or 0. */
unsigned column_described(const struct column *column);

/* The report's argument is its TOPIC bits. */
report_writer write_tasks;
/* With -l, the command line if there is one. */
const char *task_name(const struct pstat *self, const struct section *section, size_t row);
/* As its row shows it; good until the next call. */
const char *task_command(const struct task *task);

/* Replaces the processes with their groups, which last until the next call. */
void groups_merge(struct pstat *self, task_list *tasks);

bool top_prepare(struct pstat *self, struct error *error);
bool top_begin(struct pstat *self, struct error *error);
report_writer top_write;
/* Takes keys; false to quit. */
bool top_tend(struct pstat *self);

/* reports.c: adds them, and settles what has to be read. */
bool reports_prepare(struct pstat *self, struct error *error);
/* The topic that an option stands for, as a TOPIC bit; or 0. */
int reports_topic_of(int letter);

enum monitor_verdict chosen_inspect(void *context, const struct snapshot *snapshot,
				    struct error *error);
/* Whether a process has merely taken over a chosen pid. */
bool chosen_is_stranger(const struct pstat *self, const struct section *processes, size_t row);
bool chosen_conclude(void *context, struct error *error);
