/* --by: processes added up by user, command or cgroup. */
#include <stdlib.h>

#include "base/intern.h"
#include "pstat.h"

static char *key_of(const struct pstat *self, const struct task *task)
{
	const char *cgroup = section_string(task->section, task->row, TASK_CGROUP);

	if (section_get(task->section, task->row, TASK_PID) == OTHERS_NUMBER)
		return mem_string("others");
	if (self->by == BY_USER)
		return mem_format("=%.0f", delta_value(task->section, task->row, TASK_UID));
	return mem_format("=%s", self->by == BY_COMMAND ? task_name(self, task->section, task->row)
				 : cgroup		? cgroup
							: "");
}

static struct task start_group(struct pstat *self, const struct task *first)
{
	static const int labels[][2] = { [BY_USER] = { TASK_UID, TASK_USER_NAME },
					 [BY_COMMAND] = { TASK_NAME, TASK_CMDLINE },
					 [BY_CGROUP] = { TASK_CGROUP, TASK_CGROUP } };
	size_t row = section_add_row(&self->groups);

	for (size_t i = 0; i < ARRAY_LEN(labels[0]); i++)
		section_copy_field(&self->groups, row, labels[self->by][i], first->section,
				   first->row);
	if (section_get(first->section, first->row, TASK_PID) == OTHERS_NUMBER)
		section_set(&self->groups, row, TASK_PID, OTHERS_NUMBER);
	return (struct task){ self, first->delta, &self->groups, &self->groups,
			      row,  row,	  first->average };
}

static void add_member(struct pstat *self, struct task *group, const struct task *member)
{
	int64_t threads = section_get(member->section, member->row, TASK_THREADS);
	int64_t so_far = section_get(&self->groups, group->row, TASK_THREADS);

	delta_add_row(&self->groups, group->row, member->delta, member->section, member->row);
	if (threads >= 0 && threads <= IDSET_MAX_PID)
		section_set(&self->groups, group->row, TASK_THREADS,
			    threads + (so_far == GAP ? 0 : so_far));
	group->members += member->members;
	group->ended += member->ended;
	group->active |= member->active;
}

void groups_merge(struct pstat *self, task_list *tasks)
{
	struct intern keys = { 0 };
	size_t count = 0;

	section_truncate(&self->groups, 0);
	LIST_EACH(task, tasks) {
		struct task member = *task;
		char *key = key_of(self, &member);
		size_t number = intern_string(&keys, key);

		if (number == count)
			tasks->items[count++] = start_group(self, &member);
		add_member(self, &tasks->items[number], &member);
		free(key);
	}
	tasks->count = count;
	intern_free(&keys);
}
