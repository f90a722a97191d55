/* Each task's state, and the figures that its changes add up to. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/scan.h"
#include "snapshot/bucket.h"
#include "trace.h"

void trace_init(struct trace *trace, struct schedlat *self)
{
	*trace = (struct trace){ .self = self, .counted_since_ns = INT64_MAX };
	trace_task(trace, 0, NULL, true);
}

void trace_free(struct trace *trace)
{
	LIST_EACH(task, &trace->tasks)
		histogram_release(task->figures.waits);
	LIST_EACH(cpu, &trace->cpus)
		histogram_release(cpu->figures.waits);
	free(trace->tasks.items);
	free(trace->latest.items);
	free(trace->known.items);
	free(trace->cpus.items);
	intern_free(&trace->traced_ids);
	intern_free(&trace->known_ids);
	spool_free(&trace->slices);
}

uint32_t trace_task(struct trace *trace, int64_t traced_id, const char *name, bool newborn)
{
	size_t number = intern_add(&trace->traced_ids, &traced_id, sizeof(traced_id));

	if (number == trace->latest.count || (newborn && traced_id)) {
		*(number < trace->latest.count ? &trace->latest.items[number]
					       : LIST_ADD(&trace->latest)) =
			(uint32_t)trace->tasks.count;
		*LIST_ADD(&trace->tasks) =
			(struct task){ .pid = GAP, .tid = GAP, .traced_id = traced_id };
	}

	struct task *task = &trace->tasks.items[trace->latest.items[number]];

	if (name && name[0] && strcmp(name, task->name) != 0)
		snprintf(task->name, sizeof(task->name), "%s", name);
	if (task->epoch != trace->epoch)
		task->state = TASK_UNKNOWN;
	task->epoch = trace->epoch;
	return trace->latest.items[number];
}

struct known_thread *trace_known(struct trace *trace, int64_t tid)
{
	size_t number = intern_add(&trace->known_ids, &tid, sizeof(tid));

	if (number == trace->known.count)
		LIST_ADD(&trace->known)->pid = tid;
	return &trace->known.items[number];
}

static struct traced_cpu *cpu_at(struct trace *trace, int64_t cpu)
{
	while (trace->cpus.count <= (size_t)cpu)
		LIST_ADD(&trace->cpus)->known = false;
	return &trace->cpus.items[cpu];
}

bool trace_is_chosen(struct trace *trace, struct task *task)
{
	const struct schedlat *self = trace->self;

	if (task->tid == GAP && !trace->namespaced) {
		task->tid = task->traced_id;
		task->pid = trace_known(trace, task->tid)->pid;
	}
	return task->tid > 0 && task_filter_passes_ids(&self->filter, task->pid, task->tid);
}

/* Adds the part of its present state that lies in the interval. NULL if that does not count. */
static struct figures *account(struct trace *trace, struct task *task, int64_t now_ns)
{
	struct slice slice = { .start_ns = MAX(task->since_ns, trace->counted_since_ns),
			       .end_ns = now_ns,
			       .task = (uint32_t)(task - trace->tasks.items),
			       .cpu = (uint32_t)task->cpu,
			       .state = task->state };
	bool by_cpu = trace->self->by == BY_CPU, running = task->state == TASK_RUNNING;

	if (slice.task == NO_TASK || task->state < TASK_WAITING || task->epoch != trace->epoch ||
	    slice.start_ns > now_ns || !task_filter_passes_cpu(&trace->self->filter, task->cpu))
		return NULL;

	struct figures *figures = by_cpu ? &cpu_at(trace, task->cpu)->figures : &task->figures;
	int64_t length_ns = now_ns - slice.start_ns;

	if (trace->self->timechart)
		spool_add(&trace->slices, 0, &slice, sizeof(slice));
	*(running ? &task->all_run_ns : &task->all_wait_ns) += (double)length_ns;
	if (by_cpu && !trace_is_chosen(trace, task))
		return NULL;
	*(running ? &figures->run_ns : &figures->wait_ns) += length_ns;
	return figures;
}

/* A recording may be of some CPUs only, and on the others the task may well have run. */
static void forget_unseen_wait(struct trace *trace, struct task *task)
{
	if (task->state == TASK_WAITING && !cpu_at(trace, task->cpu)->seen)
		task->state = TASK_UNKNOWN;
}

static void enter(struct task *task, enum task_state state, int64_t cpu, int64_t now_ns)
{
	task->state = state;
	task->cpu = cpu;
	task->since_ns = now_ns;
}

/* Of the last turns on its CPU, the one that took most of the wait. */
static struct task *holder_of(struct trace *trace, const struct task *waiter, int64_t now_ns)
{
	const struct traced_cpu *cpu = cpu_at(trace, waiter->cpu);
	int64_t most_ns = cpu->known ? now_ns - MAX(cpu->since_ns, waiter->since_ns) : 0;
	uint32_t holder = cpu->known ? cpu->task : NO_TASK;

	for (size_t i = 0; i < MIN(cpu->turn_count, REMEMBERED_TURNS); i++) {
		int64_t held_ns =
			cpu->turns[i].end_ns - MAX(cpu->turns[i].start_ns, waiter->since_ns);

		if (held_ns > most_ns) {
			most_ns = held_ns;
			holder = cpu->turns[i].task;
		}
	}
	return holder == NO_TASK ? NULL : &trace->tasks.items[holder];
}

static void note_wait(struct trace *trace, struct task *task, int64_t now_ns, bool ended)
{
	struct figures *figures = account(trace, task, now_ns);
	struct schedlat *self = trace->self;
	int64_t wait_ns = now_ns - task->since_ns;

	if (!figures || wait_ns < 0)
		return;
	if (ended) {
		figures->switches++;
		figures->ended_ns += wait_ns;
		histogram_record(&figures->waits, bucket_of((uint64_t)wait_ns), 1);
	} else {
		figures->waiting_ns = MAX(figures->waiting_ns, wait_ns);
	}
	if (wait_ns >= figures->max_ns) {
		figures->max_ns = wait_ns;
		figures->max_at_ns = now_ns;
	}
	if (!self->slower_ns || wait_ns < self->slower_ns || !(ended || self->ending) ||
	    !trace_is_chosen(trace, task))
		return;

	const struct task *holder = holder_of(trace, task, now_ns);
	bool has_ids = holder && holder->tid > 0;

	report_long_wait(self,
			 &(struct long_wait){ .at_ns = now_ns,
					      .pid = (double)task->pid,
					      .tid = (double)task->tid,
					      .cpu = (double)task->cpu,
					      .wait_ms = (double)wait_ns / 1e6,
					      .holder_pid = has_ids ? (double)holder->pid : NAN,
					      .holder_tid = has_ids ? (double)holder->tid : NAN,
					      .name = task->name,
					      .holder_name = holder ? holder->name : NULL,
					      .state = ended ? "ended" : "waiting" });
}

void trace_sight(struct trace *trace, uint32_t number, int64_t pid, int64_t tid, int64_t cpu_number)
{
	struct task *task = &trace->tasks.items[number];
	struct traced_cpu *cpu = cpu_at(trace, cpu_number);

	/* A task that has been reaped has no ids any more. */
	if (number != NO_TASK && tid >= 0) {
		trace->namespaced |= tid != task->traced_id;
		task->pid = pid;
		task->tid = tid;
	}
	cpu->seen = true;
	if (cpu->known)
		return;
	cpu->known = true;
	cpu->task = number;
	cpu->since_ns = task->state == TASK_UNKNOWN ? trace->known_since_ns : task->since_ns;
	if (task->state == TASK_UNKNOWN)
		enter(task, TASK_RUNNING, cpu_number, cpu->since_ns);
}

void trace_wake(struct trace *trace, uint32_t number, int64_t cpu, int64_t now_ns, bool only_moved)
{
	struct task *task = &trace->tasks.items[number];

	forget_unseen_wait(trace, task);
	if (only_moved && task->state != TASK_WAITING)
		return;

	if (task->state <= TASK_ASLEEP)
		enter(task, TASK_WAITING, cpu, now_ns);
	else if (task->state == TASK_WAITING)
		task->cpu = cpu;
	else
		task->woken_early = true;
}

void trace_switch(struct trace *trace, uint32_t from, bool runnable, uint32_t to,
		  int64_t cpu_number, int64_t now_ns)
{
	struct task *leaving = &trace->tasks.items[from], *coming = &trace->tasks.items[to];

	forget_unseen_wait(trace, coming);

	struct traced_cpu *cpu = cpu_at(trace, cpu_number);
	bool consistent = cpu->task == from;

	/* Nothing is counted of a turn whose start or end is missing. */
	if (consistent && leaving->state == TASK_RUNNING)
		account(trace, leaving, now_ns);
	else if (trace->tasks.items[cpu->task].state == TASK_RUNNING &&
		 trace->tasks.items[cpu->task].cpu == cpu_number)
		trace->tasks.items[cpu->task].state = TASK_UNKNOWN;
	enter(leaving, runnable ? TASK_WAITING : TASK_ASLEEP, cpu_number, now_ns);
	/* sched_waking may come just before the switch that it undoes. */
	if (coming->state == TASK_ASLEEP && coming->woken_early)
		coming->state = TASK_WAITING;
	coming->cpu = cpu_number;
	if (coming->state == TASK_WAITING)
		note_wait(trace, coming, now_ns, true);
	else if (coming->state != TASK_UNKNOWN && to != NO_TASK)
		consistent = false;
	trace->inconsistent += !consistent;
	coming->woken_early = false;
	enter(coming, TASK_RUNNING, cpu_number, now_ns);
	cpu->turns[cpu->turn_count++ % REMEMBERED_TURNS] =
		(struct turn){ .task = from, .start_ns = cpu->since_ns, .end_ns = now_ns };
	cpu->task = to;
	cpu->since_ns = now_ns;
}

void trace_lose(struct trace *trace, int64_t now_ns)
{
	trace->epoch++;
	trace->known_since_ns = now_ns;
	LIST_EACH(cpu, &trace->cpus)
		cpu->known = false;
}

static void hand_over(struct groups *groups, const struct owner *owner, struct figures *figures)
{
	groups_add(groups, owner, figures);
	histogram_release(figures->waits);
	*figures = (struct figures){ 0 };
}

void trace_collect(struct trace *trace, int64_t now_ns)
{
	struct groups *groups = &trace->self->groups;

	LIST_EACH(task, &trace->tasks) {
		forget_unseen_wait(trace, task);
		if (task->state == TASK_WAITING)
			note_wait(trace, task, now_ns, false);
		else
			account(trace, task, now_ns);
		if (!trace_is_chosen(trace, task))
			continue;

		const char *process = trace_known(trace, task->pid)->name;
		bool own_name = groups->by == BY_THREAD || task->pid == task->tid || !process[0];

		hand_over(groups,
			  &(struct owner){
				  .pid = task->pid,
				  .tid = task->tid,
				  .start = groups->by == BY_THREAD ? task - trace->tasks.items : 0,
				  .name = own_name ? task->name : process },
			  &task->figures);
	}
	LIST_EACH(cpu, &trace->cpus)
		hand_over(groups, &(struct owner){ .cpu = cpu - trace->cpus.items }, &cpu->figures);
	trace->counted_since_ns = now_ns;
}
