/* What each process and thread is doing, as pidstat shows it. */
#pragma once

#include "base/parse.h"
#include "proc/describe.h"
#include "report/report.h"

/* What a table can be about. A task is active in a topic if those figures moved. */
enum topic {
	TOPIC_CPU,
	TOPIC_MEMORY,
	TOPIC_IO,
	TOPIC_SWITCHES,
	TOPIC_REALTIME,
	TOPIC_DELAYS,
	TOPIC_NETWORK,
	/* With the children that it has waited for. */
	TOPIC_FAMILY_CPU,
	TOPIC_FAMILY_FAULTS,
	TOPIC_COUNT,
};

#define TOPIC(topic) (1 << (topic))

enum grouping {
	BY_TASK,
	BY_USER,
	BY_COMMAND,
	BY_CGROUP,
	BY_PARENT,
};

/* The options of the report. TASK_VIEW_INIT is every task that ran. */
struct task_view {
	int topics;    /* TOPIC bits */
	bool idle_too; /* tasks are shown whether they were active or not */
	bool threads;
	bool threads_alone; /* without rows for their processes */
	enum grouping by;

	struct pattern task_name, process_name;
	const char *search; /* part of either name, in any case; or NULL */
	const char *user;   /* as typed; NULL for anyone's */
	int64_t uid;	    /* GAP if the name is to be compared instead */
	const char *cgroup; /* as short_names_include takes it */
	int64_t kernel;	    /* 1 for kernel threads alone, 0 for none, GAP for either */
	/* If it is collected, a process has to have started when the one of its pid here did. */
	struct section originals;

	bool command_lines; /* are shown and matched, in place of names */
	bool per_cpu;	    /* 100% is every CPU */
	bool tree;	    /* threads are drawn below their process */
	bool from_archive;
	bool shows_unseen_io;	     /* so a parent is active when its ended children were */
	bool marks_unseen_io;	     /* failing that, their I/O gets a row below the parent's */
	bool has_exited;	     /* processes that ended between two samples have rows */
	struct describer *describer; /* for the columns that only the live system has; or NULL */

	/* The report's own. */
	struct section groups, unseen;
	const struct task *described;
	struct buf command;
};

#define TASK_VIEW_INIT                                                                             \
	{                                                                                          \
		.topics = TOPIC(TOPIC_CPU), .uid = GAP, .kernel = GAP,                             \
		.originals.type = &section_types[SECTION_PROCESS],                                 \
		.groups.type = &section_types[SECTION_PROCESS],                                    \
		.unseen.type = &section_types[SECTION_PROCESS]                                     \
	}

/* Frees the patterns too. */
void task_view_free(struct task_view *view);
/* Whether it leaves out processes by their user, name, cgroup or kind. */
bool task_view_is_filtered(const struct task_view *view);
/* Whether a process has merely taken over the pid of one of the originals. */
bool task_view_is_stranger(const struct task_view *view, const struct section *processes,
			   size_t row);

extern const struct report task_report;

/* The bit of enum describe_item that a column, which may be NULL, needs; or 0. */
unsigned task_column_described(const struct column *column);
