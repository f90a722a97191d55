/* The rows of the report of tasks. Private to this folder. */
#pragma once

#include "figure/task.h"
#include "report/tasks.h"

/* A process, a group of them, or a thread together with its process. */
struct task {
	struct item item;
	struct task_view *view;
	const struct section *processes;
	size_t process_row;
	bool average;
	bool alone; /* a thread whose process has no row above it */
	bool active;
	bool is_unseen_io;     /* it stands for the ended children of its process */
	double members, ended; /* processes */
};

typedef LIST(struct task) task_list;

extern const struct column task_columns[];

/* The command line, if the view wants that and there is one. */
const char *task_name(const struct task_view *view, const struct section *section, size_t row);
/* As its row shows it; good until the next call. */
const char *task_command(const struct task *task);
/* Replaces the processes with their groups, which last until the next call. */
void task_groups_merge(struct task_view *view, task_list *tasks);
