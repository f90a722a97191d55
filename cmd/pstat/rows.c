/* Which tasks get a row, and under what name. */
#include "base/clock.h"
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
	default:
		return moved(task, TASK_POLICY) ||
		       section_get(task->section, task->row, TASK_POLICY) > 0;
	}
}

/* A task that could not be paired may have been active, and is shown with its gaps. */
static bool is_active(const struct task *task, int topics)
{
	if (task->pstat->idle_too ||
	    (delta_unpaired(task->section, task->row) && topics != TOPIC(TOPIC_REALTIME)))
		return true;
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (topics & TOPIC(topic) && is_active_in(task, topic))
			return true;
	return false;
}

static const char *name_of(const struct pstat *self, const struct section *section, size_t row)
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
	       matches(&self->process_name, name_of(self, processes, row));
}

/* Text draws threads as a tree, as pidstat does. */
static const char *command_of(struct pstat *self, const struct task *task)
{
	const struct section *processes = &task->delta->sections[SECTION_PROCESS];
	const char *name = name_of(self, task->section, task->row);
	struct buf *command = &self->command;

	command->length = 0;
	if (section_get(task->section, task->row, TASK_PID) == DELTA_OTHERS) {
		buf_printf(command, "(others) %zu ended %s",
			   task->delta->folded[task->section - task->delta->sections],
			   task->section == processes ? "processes" : "threads");
		return buf_string(command);
	}
	if (task->section == processes || !self->monitor.text)
		return name;
	if (task->alone)
		buf_printf(command, "(%s)__%s", name_of(self, processes, task->process_row), name);
	else
		buf_printf(command, "|__%s", name);
	return buf_string(command);
}

/* Writes the task's row if it is due one, and says whether it was. */
static bool offer(struct pstat *self, struct report *report, struct task *task)
{
	const struct section *section = task->section;

	if (!is_active(task, report->arg) ||
	    !matches(&self->task_name, name_of(self, section, task->row)))
		return false;
	task->command = command_of(self, task);
	if (self->describer) {
		int64_t tid = section_get(section, task->row, TASK_TID);

		describer_read(self->describer,
			       tid ? tid : section_get(section, task->row, TASK_PID),
			       section_get(section, task->row, TASK_START));
	}
	table_row(&report->table, task);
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

static void offer_threads(struct pstat *self, struct report *report, struct task task)
{
	const struct section *threads = &task.delta->sections[SECTION_THREAD];
	int64_t pid = section_get(task.section, task.row, TASK_PID);

	task.section = threads;
	for (task.row = section_find(threads, pid); section_get(threads, task.row, TASK_PID) == pid;
	     task.row++)
		if (was_recorded(&task) && belongs(task.delta, task.row, task.process_row) &&
		    offer(self, report, &task))
			task.alone = false;
}

static bool is_filtered(const struct pstat *self)
{
	return self->user || self->process_name.given || self->task_name.given;
}

void write_tasks(void *context, struct report *report, const struct delta *delta)
{
	struct pstat *self = context;
	const struct section *processes = &delta->sections[SECTION_PROCESS];
	const struct section *threads = &delta->sections[SECTION_THREAD];
	size_t row = 0;

	for (; row < processes->rows && section_get(processes, row, TASK_PID) != DELTA_OTHERS;
	     row++) {
		struct task task = { self, delta, processes, row, row, report->average };

		if (!process_qualifies(self, processes, row))
			continue;
		task.alone = !offer(self, report, &task);
		if (self->threads)
			offer_threads(self, report, task);
	}
	if (is_filtered(self))
		return;
	if (row < processes->rows)
		offer(self, report, &(struct task){ self, delta, processes, row, row, true });
	row = section_find(threads, DELTA_OTHERS);
	if (self->threads && row != NO_ROW)
		offer(self, report, &(struct task){ self, delta, threads, row, NO_ROW, true });
}
