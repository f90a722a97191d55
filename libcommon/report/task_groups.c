/* Processes added up by user, command, cgroup or parent. */
#include <stdlib.h>

#include "base/idset.h"
#include "base/intern.h"
#include "report/task_row.h"

static char *key_of(const struct task_view *view, const struct task *task)
{
	const char *cgroup = section_string(task->item.section, task->item.row, TASK_CGROUP);

	if (section_get(task->item.section, task->item.row, TASK_PID) == OTHERS_NUMBER)
		return mem_string("others");
	if (view->by == BY_USER || view->by == BY_PARENT)
		return mem_format(
			"=%.0f",
			item_value(&task->item, view->by == BY_USER ? TASK_UID : TASK_PARENT));
	return mem_format("=%s", view->by == BY_COMMAND
					 ? task_name(view, task->item.section, task->item.row)
				 : cgroup ? cgroup
					  : "");
}

static struct task start_group(struct task_view *view, const struct task *first)
{
	static const int labels[][2] = { [BY_USER] = { TASK_UID, TASK_USER_NAME },
					 [BY_COMMAND] = { TASK_NAME, TASK_CMDLINE },
					 [BY_CGROUP] = { TASK_CGROUP, TASK_CGROUP },
					 [BY_PARENT] = { TASK_PARENT, TASK_PARENT } };
	size_t row = section_add_row(&view->groups);

	for (size_t i = 0; i < ARRAY_LEN(labels[0]); i++)
		section_copy_field(&view->groups, row, labels[view->by][i], first->item.section,
				   first->item.row);
	if (section_get(first->item.section, first->item.row, TASK_PID) == OTHERS_NUMBER)
		section_set(&view->groups, row, TASK_PID, OTHERS_NUMBER);
	return (struct task){
		.item = { .delta = first->item.delta, .section = &view->groups, .row = row },
		.view = view,
		.processes = &view->groups,
		.process_row = row,
		.average = first->average
	};
}

static void add_member(struct task_view *view, struct task *group, const struct task *member)
{
	int64_t threads = section_get(member->item.section, member->item.row, TASK_THREADS);
	int64_t so_far = section_get(&view->groups, group->item.row, TASK_THREADS);

	delta_add_row(&view->groups, group->item.row, member->item.delta, member->item.section,
		      member->item.row);
	if (threads >= 0 && threads <= IDSET_MAX_PID)
		section_set(&view->groups, group->item.row, TASK_THREADS,
			    threads + (so_far == GAP ? 0 : so_far));
	if (view->by == BY_PARENT) /* those have a group of their own */
		for (int field = TASK_UNSEEN_USER_TICKS; field <= TASK_UNSEEN_WRITE_BYTES; field++)
			section_set(&view->groups, group->item.row, field, GAP);
	group->members += member->members;
	group->ended += member->ended;
	group->active |= member->active;
}

void task_groups_merge(struct task_view *view, task_list *tasks)
{
	struct intern keys = { 0 };
	size_t count = 0;

	section_truncate(&view->groups, 0);
	LIST_EACH(task, tasks) {
		struct task member = *task;
		char *key = key_of(view, &member);
		size_t number = intern_string(&keys, key);

		if (number == count)
			tasks->items[count++] = start_group(view, &member);
		add_member(view, &tasks->items[number], &member);
		free(key);
	}
	tasks->count = count;
	intern_free(&keys);
}
