#include "proc/exits.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"

/* In one interval. Each takes 400 bytes here, and as much in each snapshot. */
#define MAX_PROCESSES 200000

static bool is_counter(int field)
{
	return field < section_types[SECTION_PROCESS].field_count &&
	       section_types[SECTION_PROCESS].fields[field].kind == FIELD_COUNTER;
}

void exits_add(struct exits *exits, const struct ended_thread *thread)
{
	if (exits->processes.count == MAX_PROCESSES) {
		exits->lost = true;
		return;
	}

	size_t number = intern_add(&exits->pids, &thread->pid, sizeof(thread->pid));
	bool known = number < exits->latest.count;
	struct ended_thread *process =
		known ? &exits->processes.items[exits->latest.items[number]] : NULL;

	if (!process || process->last) {
		*(known ? &exits->latest.items[number] : LIST_ADD(&exits->latest)) =
			exits->processes.count;
		*LIST_ADD(&exits->processes) = *thread;
		return;
	}
	for (int field = 0; field < TASK_FIELD_COUNT; field++)
		if (is_counter(field) && process->counters[field] != GAP)
			process->counters[field] += thread->counters[field];
	if (thread->tid == thread->pid)
		memcpy(process->name, thread->name, sizeof(process->name));
	process->age_us = thread->age_us;
	process->last = thread->last;
	process->merged = true;
}

/* A row that is paired must not fall below its earlier self, which also had the threads that ended
 * before we listened. */
static void fill_row(struct section *processes, size_t row, struct ended_thread *process,
		     int64_t tick_us)
{
	int64_t *counters = process->counters;

	counters[TASK_USER_TICKS] = counters[TASK_USER_REST_US] / tick_us;
	counters[TASK_USER_REST_US] %= tick_us;
	counters[TASK_SYSTEM_TICKS] = counters[TASK_SYSTEM_REST_US] / tick_us;
	counters[TASK_SYSTEM_REST_US] %= tick_us;
	for (int field = 0; field < TASK_FIELD_COUNT; field++)
		if (is_counter(field))
			section_set(processes, row, field,
				    MAX(counters[field], section_get(processes, row, field)));
	section_set_string(processes, row, TASK_NAME, process->name);
	section_set(processes, row, TASK_STATE, 'X');
	section_set(processes, row, TASK_THREADS, 1);
	section_set(processes, row, TASK_PARENT, process->parent);
	section_set(processes, row, TASK_UID, process->uid);
	section_set(processes, row, TASK_KERNEL, process->kernel);
}

static size_t start_row(struct section *ended, const struct snapshot *before,
			const struct snapshot *now, const struct ended_thread *process,
			struct idset *paired)
{
	const struct section *old = &before->sections[SECTION_PROCESS];
	size_t old_row = section_find(old, process->pid);
	int64_t tick_ns = host_tick_ns(&now->host);

	while (section_get(old, old_row, TASK_PID) == process->pid &&
	       task_is_last_row(old, old_row))
		old_row++;
	if (section_get(old, old_row, TASK_PID) == process->pid &&
	    !idset_has(paired, process->pid)) {
		idset_add(paired, (int)process->pid);
		return section_copy_row(ended, old, old_row);
	}

	/* It ended at some time before now, so this is no earlier than its true start. */
	int64_t start_ticks = (now->at.uptime_ns - process->age_us * NS_PER_US) / tick_ns + 1;
	size_t row = section_add_row(ended);

	section_set(ended, row, TASK_PID, process->pid);
	section_set(ended, row, TASK_TID, 0);
	section_set(ended, row, TASK_START, start_ticks);
	return row;
}

/* Waits and switches are paired by thread. That can be done if the one that ended is the only one
 * that the last sample saw. */
static void add_sole_thread(struct section *threads, const struct section *old,
			    const struct ended_thread *process)
{
	size_t old_row = section_find(old, process->pid);

	if (process->merged || section_get(old, old_row, TASK_TID) != process->tid ||
	    task_is_last_row(old, old_row) ||
	    section_get(old, old_row + 1, TASK_PID) == process->pid)
		return;

	size_t row = section_copy_row(threads, old, old_row);

	for (int field = 0; field < threads->type->field_count; field++)
		if (is_counter(field))
			section_set(
				threads, row, field,
				MAX(process->counters[field], section_get(threads, row, field)));
	section_set(threads, row, TASK_STATE, 'X');
}

/* So that a last row has something to be paired with. */
static void start_rests(struct section *processes)
{
	for (size_t row = 0; row < processes->rows; row++)
		for (int field = TASK_USER_REST_US; field <= TASK_SYSTEM_REST_US; field++)
			if (section_get(processes, row, field) == GAP)
				section_set(processes, row, field, 0);
}

/* Its own row has all but what is short of a tick. */
static void complete_zombie(struct section *processes, size_t row,
			    const struct ended_thread *process, int64_t tick_us)
{
	section_set(processes, row, TASK_USER_REST_US,
		    process->counters[TASK_USER_REST_US] % tick_us);
	section_set(processes, row, TASK_SYSTEM_REST_US,
		    process->counters[TASK_SYSTEM_REST_US] % tick_us);
}

void exits_settle(struct exits *exits, const struct snapshot *before, struct snapshot *now,
		  const struct idset *pids)
{
	struct section *processes = &now->sections[SECTION_PROCESS], ended;
	struct section *threads = &now->sections[SECTION_THREAD];
	size_t living_threads = threads->rows;
	struct exits old = *exits;
	struct idset paired = { 0 };
	int64_t tick_us = 1000000 / now->host.ticks_per_s;

	*exits = (struct exits){ .users = old.users };
	old.users = (struct users){ 0 };
	section_init(&ended, processes->type);
	start_rests(processes);
	LIST_EACH(process, &old.processes) {
		size_t living = section_find(processes, process->pid);

		if (living != NO_ROW && process->last &&
		    section_get(processes, living, TASK_STATE) == 'Z') {
			complete_zombie(processes, living, process, tick_us);
		} else if (living != NO_ROW) {
			exits_add(exits, process); /* it lives on, or ended just after the scan */
		} else if (before && (!pids || idset_has(pids, process->pid))) {
			bool first_of_pid = !idset_has(&paired, process->pid);
			size_t row = start_row(&ended, before, now, process, &paired);

			fill_row(&ended, row, process, tick_us);
			if (first_of_pid)
				add_sole_thread(threads, &before->sections[SECTION_THREAD],
						process);

			section_set_text(&ended, row, TASK_USER_NAME,
					 users_name(&exits->users, process->uid));
		}
	}
	section_copy_rows(processes, &ended, 0, ended.rows);
	section_sort(processes);
	if (threads->rows > living_threads)
		section_sort(threads);
	section_free(&ended);
	idset_free(&paired);
	exits_free(&old);
}

void exits_free(struct exits *exits)
{
	free(exits->processes.items);
	free(exits->latest.items);
	intern_free(&exits->pids);
	users_free(&exits->users);
}
