/* Which tasks get a row, and under what name. */
#include <stdlib.h>

#include "base/clock.h"
#include "proc/short_names.h"
#include "report/task_row.h"

static bool moved(const struct task *task, int field)
{
	return delta_moved(task->item.section, task->item.row, field);
}

static bool is_active_in(const struct task *task, enum topic topic)
{
	switch (topic) {
	case TOPIC_CPU:
		/* Waiting counts from one tick on, as running does. */
		return moved(task, TASK_USER_TICKS) || moved(task, TASK_SYSTEM_TICKS) ||
		       moved(task, TASK_USER_REST_US) || moved(task, TASK_SYSTEM_REST_US) ||
		       section_get(task->item.section, task->item.row, TASK_WAIT_NS) >=
			       NS_PER_S / task->item.delta->host.ticks_per_s;
	case TOPIC_MEMORY:
		return moved(task, TASK_MINOR_FAULTS) || moved(task, TASK_MAJOR_FAULTS) ||
		       moved(task, TASK_VSZ_KIB) || moved(task, TASK_RSS_KIB);
	case TOPIC_IO:
		return moved(task, TASK_READ_BYTES) || moved(task, TASK_WRITE_BYTES) ||
		       moved(task, TASK_CANCELLED_BYTES) || moved(task, TASK_IO_DELAY_TICKS) ||
		       (task->view->shows_unseen_io && (moved(task, TASK_UNSEEN_READ_BYTES) ||
							moved(task, TASK_UNSEEN_WRITE_BYTES)));
	case TOPIC_SWITCHES:
		return moved(task, TASK_VOLUNTARY) || moved(task, TASK_INVOLUNTARY);
	case TOPIC_DELAYS:
		return moved(task, TASK_CPU_DELAY_NS) || moved(task, TASK_BLOCK_DELAY_NS) ||
		       moved(task, TASK_SWAP_DELAY_NS) || moved(task, TASK_RECLAIM_DELAY_NS);
	case TOPIC_NETWORK:
		return moved(task, TASK_SENT_BYTES) || moved(task, TASK_RECEIVED_BYTES);
	case TOPIC_FAMILY_CPU:
		return moved(task, TASK_USER_TICKS) || moved(task, TASK_SYSTEM_TICKS) ||
		       moved(task, TASK_CHILD_USER_TICKS) || moved(task, TASK_CHILD_SYSTEM_TICKS);
	case TOPIC_FAMILY_FAULTS:
		return moved(task, TASK_MINOR_FAULTS) || moved(task, TASK_MAJOR_FAULTS) ||
		       moved(task, TASK_CHILD_MINOR_FAULTS) || moved(task, TASK_CHILD_MAJOR_FAULTS);
	default:
		return moved(task, TASK_POLICY) ||
		       section_get(task->item.section, task->item.row, TASK_POLICY) > 0;
	}
}

/* A task that could not be paired may have been active, and is shown with its gaps. */
static bool is_active(const struct task *task, int topics)
{
	if (task->view->idle_too ||
	    (task_is_last_row(task->item.section, task->item.row) && task->view->has_exited) ||
	    (delta_unpaired(task->item.section, task->item.row) && topics != TOPIC(TOPIC_REALTIME)))
		return true;
	for (int topic = 0; topic < TOPIC_COUNT; topic++)
		if (topics & TOPIC(topic) && is_active_in(task, topic))
			return true;
	return false;
}

const char *task_name(const struct task_view *view, const struct section *section, size_t row)
{
	const char *name = view->command_lines ? section_string(section, row, TASK_CMDLINE) : NULL;

	if (!name)
		name = section_string(section, row, TASK_NAME);
	return name ? name : "";
}

static bool is_of_chosen_user(const struct task_view *view, const struct section *processes,
			      size_t row)
{
	const char *name = section_string(processes, row, TASK_USER_NAME);

	if (view->uid != GAP)
		return section_get(processes, row, TASK_UID) == view->uid;
	return !view->user || (name && strcmp(name, view->user) == 0);
}

bool task_view_is_stranger(const struct task_view *view, const struct section *processes,
			   size_t row)
{
	size_t original = section_find(&view->originals, section_get(processes, row, TASK_PID));

	return view->originals.collected && section_get(&view->originals, original, TASK_START) !=
						    section_get(processes, row, TASK_START);
}

static bool process_qualifies(const struct task_view *view, const struct delta *delta, size_t row)
{
	const struct section *processes = &delta->sections[SECTION_PROCESS];

	return !task_view_is_stranger(view, processes, row) &&
	       is_of_chosen_user(view, processes, row) &&
	       (view->kernel == GAP || section_get(processes, row, TASK_KERNEL) == view->kernel) &&
	       (!view->cgroup ||
		short_names_include(&delta->sections[SECTION_CGROUP_NAME],
				    section_string(processes, row, TASK_CGROUP), view->cgroup)) &&
	       pattern_matches(&view->process_name, task_name(view, processes, row));
}

/* Text draws threads as a tree, as pidstat does. */
const char *task_command(const struct task *task)
{
	struct task_view *view = task->view;
	const char *name = task_name(view, task->item.section, task->item.row);
	bool process = task->item.section == task->processes;
	struct buf *command = &view->command;

	command->length = 0;
	if (section_get(task->item.section, task->item.row, TASK_PID) == OTHERS_NUMBER) {
		buf_printf(command, "(others) %zu ended %s",
			   task->item.delta->folded[process ? SECTION_PROCESS : SECTION_THREAD],
			   process ? "processes" : "threads");
		return buf_string(command);
	}
	if (view->by == BY_PARENT) {
		const struct section *all = &task->item.delta->sections[SECTION_PROCESS];

		return task_name(view, all,
				 section_find(all, section_get(task->item.section, task->item.row,
							       TASK_PARENT)));
	}
	if (view->by && view->by != BY_COMMAND)
		return NULL;
	if (task->is_unseen_io) {
		buf_printf(command, "%s" TASK_UNSEEN_MARK, name);
		return buf_string(command);
	}
	if (process || !view->tree)
		return name;
	if (task->alone)
		buf_printf(command, "(%s)__%s", task_name(view, task->processes, task->process_row),
			   name);
	else
		buf_printf(command, "|__%s", name);
	return buf_string(command);
}

static bool passes_filter(const struct task *task)
{
	const struct task_view *view = task->view;
	const char *wanted = view->search;

	return !wanted || strcasestr(task_name(view, task->item.section, task->item.row), wanted) ||
	       strcasestr(task_name(view, task->processes, task->process_row), wanted);
}

/* Adds the task if it is due a row, or counts in a group that may be; and says whether it did. */
static bool offer(task_list *tasks, struct task task)
{
	const struct task_view *view = task.view;
	int64_t state = section_get(task.item.section, task.item.row, TASK_STATE);

	task.active = is_active(&task, view->topics);
	if ((!task.active && !view->by) ||
	    !pattern_matches(&view->task_name, task_name(view, task.item.section, task.item.row)) ||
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
	return !thread->view->from_archive ||
	       section_text(thread->item.section, thread->item.row, TASK_NAME);
}

/* Rows that are sorted part company, so each thread then names its process. */
static void offer_threads(task_list *tasks, struct task task, bool sorted)
{
	const struct section *threads = &task.item.delta->sections[SECTION_THREAD];
	int64_t pid = section_get(task.item.section, task.item.row, TASK_PID);

	task.item.section = threads;
	task.alone |= sorted;
	for (task.item.row = section_find(threads, pid);
	     section_get(threads, task.item.row, TASK_PID) == pid; task.item.row++)
		if (was_recorded(&task) &&
		    belongs(task.item.delta, task.item.row, task.process_row) && offer(tasks, task))
			task.alone = sorted;
}

bool task_view_is_filtered(const struct task_view *view)
{
	return view->user || view->process_name.given || view->task_name.given || view->cgroup ||
	       view->kernel != GAP;
}

static struct task task_at(const struct report_input *input, enum section_id section, size_t row)
{
	const struct delta *delta = input->delta;

	return (struct task){
		.item = { .delta = delta, .section = &delta->sections[section], .row = row },
		.view = input->options,
		.processes = &delta->sections[SECTION_PROCESS],
		.process_row = section == SECTION_PROCESS ? row : NO_ROW,
		.average = input->average,
		.members = 1,
	};
}

static void offer_others(task_list *tasks, const struct report_input *input,
			 enum section_id section)
{
	struct task others = task_at(input, section,
				     section_find(&input->delta->sections[section], OTHERS_NUMBER));

	others.average = true;
	others.members = section == SECTION_PROCESS ? (double)input->delta->folded[section] : NAN;
	if (others.item.row != NO_ROW)
		offer(tasks, others);
}

/* A row that stands for those of a process's children that no sample showed. */
static void offer_unseen(task_list *tasks, struct task task)
{
	static const int fields[][2] = { { TASK_USER_TICKS, TASK_UNSEEN_USER_TICKS },
					 { TASK_SYSTEM_TICKS, TASK_UNSEEN_SYSTEM_TICKS },
					 { TASK_READ_BYTES, TASK_UNSEEN_READ_BYTES },
					 { TASK_WRITE_BYTES, TASK_UNSEEN_WRITE_BYTES } };
	const struct item parent = task.item;
	struct section *unseen = &task.view->unseen;

	if (!moved(&task, TASK_CHILD_MINOR_FAULTS) && !moved(&task, TASK_CHILD_USER_TICKS) &&
	    !moved(&task, TASK_CHILD_SYSTEM_TICKS))
		return;
	task.item.section = unseen;
	task.item.row = section_add_row(unseen);
	task.members = 0;
	section_set(unseen, task.item.row, TASK_PARENT,
		    section_get(parent.section, parent.row, TASK_PID));
	for (size_t i = 0; i < ARRAY_LEN(fields); i++)
		section_set(unseen, task.item.row, fields[i][0],
			    section_get(parent.section, parent.row, fields[i][1]));
	offer(tasks, task);
}

/* The same for a table that has no column for their I/O. It has the labels of the process. */
static void offer_unseen_io(task_list *tasks, struct task task)
{
	const struct item parent = task.item;
	struct section *unseen = &task.view->unseen;

	if (!moved(&task, TASK_UNSEEN_READ_BYTES) && !moved(&task, TASK_UNSEEN_WRITE_BYTES))
		return;
	task.item.section = unseen;
	task.item.row = section_add_row(unseen);
	task.is_unseen_io = true;
	for (int field = 0; field < TASK_FIELD_COUNT; field++)
		if (unseen->type->fields[field].kind == FIELD_KEY ||
		    unseen->type->fields[field].kind == FIELD_LABEL)
			section_copy_field(unseen, task.item.row, field, parent.section,
					   parent.row);
	section_set(unseen, task.item.row, TASK_READ_BYTES,
		    section_get(parent.section, parent.row, TASK_UNSEEN_READ_BYTES));
	section_set(unseen, task.item.row, TASK_WRITE_BYTES,
		    section_get(parent.section, parent.row, TASK_UNSEEN_WRITE_BYTES));
	offer(tasks, task);
}

static task_list gather(const struct report_input *input)
{
	const struct task_view *view = input->options;
	const struct section *processes = &input->delta->sections[SECTION_PROCESS];
	task_list tasks = { 0 };

	for (size_t row = 0; row < processes->rows && !section_is_others(processes, row); row++) {
		struct task task = task_at(input, SECTION_PROCESS, row);

		if (!process_qualifies(view, input->delta, row))
			continue;
		task.alone = (view->threads && view->threads_alone) || !offer(&tasks, task);
		if (view->threads)
			offer_threads(&tasks, task, input->order->column);
		if (view->by == BY_PARENT && !view->has_exited)
			offer_unseen(&tasks, task);
		if (view->marks_unseen_io && view->topics & TOPIC(TOPIC_IO))
			offer_unseen_io(&tasks, task);
	}
	if (task_view_is_filtered(view))
		return tasks;
	offer_others(&tasks, input, SECTION_PROCESS);
	if (view->threads)
		offer_others(&tasks, input, SECTION_THREAD);
	return tasks;
}

static void put_tasks(struct table *table, const struct report_input *input)
{
	struct task_view *view = input->options;
	size_t active = 0;

	section_truncate(&view->unseen, 0);

	task_list tasks = gather(input);

	if (view->by)
		task_groups_merge(view, &tasks);
	LIST_EACH(task, &tasks)
		if (task->active)
			tasks.items[active++] = *task;
	view->described = NULL;
	tasks.count = row_order_apply(input->order, tasks.items, active, sizeof(struct task));
	view->described = NULL;
	LIST_EACH(task, &tasks)
		table_row(table, task);
	free(tasks.items);
}

#define SHARES "usr_pct,sys_pct,guest_pct,wait_pct,cpu_pct,cpu"

const struct report task_report = {
	.name = "tasks",
	.columns = task_columns,
	.text_defaults = "time,uid,pid," SHARES ",command",
	.machine_defaults = "time,interval_s,uid,pid,tid," SHARES ",command",
	.rows = put_tasks,
	.section = SECTION_PROCESS,
};

void task_view_free(struct task_view *view)
{
	pattern_free(&view->task_name);
	pattern_free(&view->process_name);
	section_free(&view->originals);
	section_free(&view->groups);
	section_free(&view->unseen);
	buf_free(&view->command);
}
