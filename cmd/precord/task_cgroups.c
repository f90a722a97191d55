#include "task_cgroups.h"

#include <linux/perf_event.h>
#include <stdlib.h>

#include "proc/task_cgroup.h"

#define SLOTS 16384
#define MOST_ANCESTORS 8

struct slot {
	uint32_t pid, parent;
	uint32_t cgroup, round;
};

struct task_cgroups {
	struct profile *profile;
	struct buf text;
	struct slot slots[SLOTS];
};

struct task_cgroups *task_cgroups_new(struct profile *profile)
{
	struct task_cgroups *cgroups = mem_alloc(1, sizeof(*cgroups));

	cgroups->profile = profile;
	return cgroups;
}

void task_cgroups_free(struct task_cgroups *cgroups)
{
	buf_free(&cgroups->text);
	free(cgroups);
}

void task_cgroups_follow(struct task_cgroups *cgroups, struct cursor records)
{
	while (cursor_left(&records)) {
		uint32_t type = cursor_u32(&records);

		cursor_u16(&records);

		struct cursor body = cursor_take(
			&records, cursor_u16(&records) - sizeof(struct perf_event_header));
		uint32_t pid = cursor_u32(&body), parent = cursor_u32(&body);

		if (type == PERF_RECORD_FORK && pid != parent)
			cgroups->slots[pid % SLOTS] = (struct slot){ .pid = pid, .parent = parent };
	}
}

static struct slot *look_up(struct task_cgroups *cgroups, uint32_t pid, uint32_t round)
{
	struct slot *slot = &cgroups->slots[pid % SLOTS];

	if (slot->pid != pid)
		*slot = (struct slot){ .pid = pid };
	if (slot->round != round) {
		const char *name = cgroup_of_process("", pid, &cgroups->text);

		if (name)
			slot->cgroup = profile_string(cgroups->profile, name);
		slot->round = round;
	}
	return slot;
}

uint32_t task_cgroups_find(struct task_cgroups *cgroups, int64_t pid, uint32_t round)
{
	const struct slot *slot = look_up(cgroups, (uint32_t)pid, round);

	for (int step = 0; !slot->cgroup && slot->parent && step < MOST_ANCESTORS; step++)
		slot = look_up(cgroups, slot->parent, round);
	return slot->cgroup;
}
