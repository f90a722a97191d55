/* The files of one process or thread, read into its row. Private to this folder. */
#pragma once

#include "proc/users.h"

#include "proc/reader.h"

/* What reading a task needs, and keeps from one to the next. */
struct task_reader {
	struct needs needs;
	bool live;
	int64_t page_kib;
	bool labels_can_wait; /* nothing of this scan will be shown */
	bool delays_counted;  /* kernel.task_delayacct is not off */
	/* Since the last scan, the process in hand may have lost a child or a thread; its resident
	 * size has changed. */
	bool lost_some, resized;
	struct buf text;
	struct users users;
};

/* The files are in the folder `dir`, or in its subfolder `tid` if that is not 0. */
struct task_row {
	int dir;
	int64_t tid;
	struct section *section;
	size_t row;
};

void task_reader_free(struct task_reader *reader);

/* False if the task has gone. A row that held another task's figures is first emptied. */
bool task_read_stat(struct task_reader *reader, struct task_row task);
/* In place of reading stat, for a thread that has not run for a tick. It is known from then on by
 * the time at which it was seen, and not by its start. */
void task_assume_unused(const struct task_reader *reader, struct task_row task, int64_t now_ticks);
void task_read_schedstat(struct task_reader *reader, struct task_row task);
/* The other files that are needed. Unless the task `ran`, only those that others can change. */
void task_read_process_details(struct task_reader *reader, struct task_row task, bool ran);
void task_read_thread_details(struct task_reader *reader, struct task_row task, bool ran);
