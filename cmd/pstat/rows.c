/* Which tasks get a row, and under what name. */
#include "base/clock.h"
#include <stdlib.h>

#include "base/file.h"
#include "pstat.h"

static bool moved(const struct task *task, int field)
{
	return delta_moved(task->section, task->row, field);
}

static bool is_active_in(const struct task *task, enum topic topic)
{
	switch (topic) {
	case TOPIC_CPU:
		/* Waiting counts from one tick on, as running does. */
		return moved(task, TASK_USER_TICKS) || moved(task, TASK_SYSTEM_TICKS) ||
		       moved(task, TASK_USER_REST_US) || moved(task, TASK_SYSTEM_REST_US) ||
		       section_get(task->section, task->row, TASK_WAIT_NS) >=
			       NS_PER_S / task->delta->host.ticks_per_s;
	case TOPIC_MEMORY:
		return moved(task, TASK_MINOR_FAULTS) || moved(task, TASK_MAJOR_FAULTS) ||
		       moved(task, TASK_VSZ_KIB) || moved(task, TASK_RSS_KIB);
	case TOPIC_IO:
		return moved(task, TASK_READ_BYTES) || moved(task, TASK_WRITE_BYTES) ||
		       moved(task, TASK_CANCELLED_BYTES) || moved(task, TASK_IO_DELAY_TICKS);
	case TOPIC_SWITCHES:
		return moved(task, TASK_VOLUNTARY) || moved(task, TASK_INVOLUNTARY);
	case TOPIC_DELAYS:
		return moved(task, TASK_CPU_DELAY_NS) || moved(task, TASK_BLOCK_DELAY_NS) ||
		       moved(task, TASK_SWAP_DELAY_NS) || moved(task, TASK_RECLAIM_DELAY_NS);
	default:
		return moved(task, TASK_POLICY) ||
		       section_get(task->section, task->row, TASK_POLICY) > 0;
	}
}

/* A task that could not be paired may have been active, and is shown with its gaps. */
static bool is_active(const struct task *task, int topics)
{
	if (task->pstat->idle_too || section_get(task->section, task->row, TASK_STATE) == 'X' ||
	    (delta_unpaired(task->section, task->row) && topics != TOPIC(TOPIC_REALTIME)))
		return true;
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (topics & TOPIC(topic) && is_active_in(task, topic))
			return true;
	return false;
}

const char *task_name(const struct pstat *self, const struct section *section, size_t row)
{
	const char *name = self->command_lines ? section_string(section, row, TASK_CMDLINE) : NULL;

	if (!name)
		name = section_string(section, row, TASK_NAME);
	return name ? name : "";
}

static bool matches(const struct pattern *pattern, const char *name)
{
	return !pattern->given || regexec(&pattern->regex, name, 0, NULL, 0) == 0;
}

static bool is_of_chosen_user(const struct pstat *self, const struct section *processes, size_t row)
{
	const char *name = section_string(processes, row, TASK_USER_NAME);

	if (self->uid != GAP)
		return section_get(processes, row, TASK_UID) == self->uid;
	return !self->user || (name && strcmp(name, self->user) == 0);
}

static bool process_qualifies(const struct pstat *self, const struct section *processes, size_t row)
{
	return !chosen_is_stranger(self, processes, row) &&
	       is_of_chosen_user(self, processes, row) &&
	       (self->kernel == GAP || section_get(processes, row, TASK_KERNEL) == self->kernel) &&
	       (!self->cgroup ||
		file_is_within(section_string(processes, row, TASK_CGROUP), self->cgroup)) &&
	       matches(&self->process_name, task_name(self, processes, row));
}

/* Text draws threads as a tree, as pidstat does. */
const char *task_command(const struct task *task)
{
	struct pstat *self = task->pstat;
	const char *name = task_name(self, task->section, task->row);
	bool process = task->section == task->processes;
	struct buf *command = &self->command;

	command->length = 0;
	if (section_get(task->section, task->row, TASK_PID) == OTHERS_NUMBER) {
		buf_printf(command, "(others) %zu ended %s",
			   task->delta->folded[process ? SECTION_PROCESS : SECTION_THREAD],
			   process ? "processes" : "threads");
		return buf_string(command);
	}
	if (self->by && self->by != BY_COMMAND)
		return NULL;
	if (process || !self->monitor.text)
		return name;
	if (task->alone)
		buf_printf(command, "(%s)__%s", task_name(self, task->processes, task->process_row),
			   name);
	else
		buf_printf(command, "|__%s", name);
	return buf_string(command);
}

static bool passes_filter(const struct task *task)
{
	const struct pstat *self = task->pstat;
	const char *wanted = self->top.filter.length ? self->top.filter.data : NULL;

	return !wanted || strcasestr(task_name(self, task->section, task->row), wanted) ||
	       strcasestr(task_name(self, task->processes, task->process_row), wanted);
}

/* Adds the task if it is due a row, or counts in a group that may be; and says whether it did. */
static bool offer(task_list *tasks, struct task task, int topics)
{
	const struct pstat *self = task.pstat;
	int64_t state = section_get(task.section, task.row, TASK_STATE);

	task.active = is_active(&task, topics);
	if ((!task.active && !self->by) ||
	    !matches(&self->task_name, task_name(self, task.section, task.row)) ||
	    !passes_filter(&task))
		return false;
	task.ended = state == 'X' || state == 'Z' ? task.members : 0;
	*LIST_ADD(tasks) = task;
	return true;
}

/* In a merge, a pid may have served several processes. A thread belongs to the last of them that
 * started no later than it did. */
static bool belongs(const struct delta *delta, size_t thread, size_t process)
{
	const struct section *processes = &delta->sections[SECTION_PROCESS];
	int64_t pid = section_get(processes, process, TASK_PID);
	int64_t start = section_get(&delta->sections[SECTION_THREAD], thread, TASK_START);
	bool after_earlier = section_get(processes, process - 1, TASK_PID) != pid ||
			     section_get(processes, process, TASK_START) <= start;
	bool before_later = section_get(processes, process + 1, TASK_PID) != pid ||
			    section_get(processes, process + 1, TASK_START) > start;

	return after_earlier && before_later;
}

/* An archive without threads still has their counters, for the sums of their processes. */
static bool was_recorded(const struct task *thread)
{
	return !thread->pstat->monitor.history ||
	       section_text(thread->section, thread->row, TASK_NAME);
}

/* Rows that are sorted part company, so each thread then names its process. */
static void offer_threads(task_list *tasks, struct task task, int topics)
{
	const struct section *threads = &task.delta->sections[SECTION_THREAD];
	int64_t pid = section_get(task.section, task.row, TASK_PID);
	bool sorted = task.pstat->monitor.order.column;

	task.section = threads;
	task.alone |= sorted;
	for (task.row = section_find(threads, pid); section_get(threads, task.row, TASK_PID) == pid;
	     task.row++)
		if (was_recorded(&task) && belongs(task.delta, task.row, task.process_row) &&
		    offer(tasks, task, topics))
			task.alone = sorted;
}

static bool is_filtered(const struct pstat *self)
{
	return self->user || self->process_name.given || self->task_name.given || self->cgroup ||
	       self->kernel != GAP;
}

static task_list gather(struct pstat *self, const struct report *report, const struct delta *delta)
{
	const struct section *processes = &delta->sections[SECTION_PROCESS];
	const struct section *threads = &delta->sections[SECTION_THREAD];
	task_list tasks = { 0 };
	size_t row = 0;

	for (; row < processes->rows && section_get(processes, row, TASK_PID) != OTHERS_NUMBER;
	     row++) {
		struct task task = { self, delta, processes,	   processes,
				     row,  row,	  report->average, .members = 1 };

		if (!process_qualifies(self, processes, row))
			continue;
		task.alone =
			(self->top.wanted && self->threads) || !offer(&tasks, task, report->arg);
		if (self->threads)
			offer_threads(&tasks, task, report->arg);
	}
	if (is_filtered(self))
		return tasks;
	if (row < processes->rows)
		offer(&tasks,
		      (struct task){ self, delta, processes, processes, row, row, true,
				     .members = (double)delta->folded[SECTION_PROCESS] },
		      report->arg);
	row = section_find(threads, OTHERS_NUMBER);
	if (self->threads && row != NO_ROW)
		offer(&tasks,
		      (struct task){ self, delta, threads, processes, row, NO_ROW, true,
				     .members = NAN },
		      report->arg);
	return tasks;
}

void write_tasks(void *context, struct report *report, const struct delta *delta)
{
	struct pstat *self = context;
	task_list tasks = gather(self, report, delta);
	size_t kept = 0;

	if (self->by)
		groups_merge(self, &tasks);
	LIST_EACH(task, &tasks)
		if (task->active)
			tasks.items[kept++] = *task;
	self->described = NULL;
	tasks.count = row_order_apply(&self->monitor.order, tasks.items, kept, sizeof(struct task));
	self->described = NULL;
	LIST_EACH(task, &tasks)
		table_row(&report->table, task);
	free(tasks.items);
}
