/* Runs in the kernel, at each context switch.
 *
 * The scheduler already notes when a task is queued, and books the wait so far whenever the task
 * migrates. So a wait is what was booked since the task last ran plus what is still open, and no
 * probe on wake-ups is needed. */
#include "runqueue.h"

#include "bpf/kernel/filter.h"

#define RECENT_TURNS 8

SETTINGS(struct runqueue_settings);

struct task_entry {
	__u64 key;
	__u64 start_ns;
	__u64 delay_ns, run_ns, turns; /* the task's own counters, as far as its slot has them */
	__u64 cgroups;		       /* an address that changes when it moves */
	__u32 slot;
};

#include "bpf/kernel/task_table.h"

struct turn {
	__u64 start_ns, end_ns;
	struct probe_task task;
};

/* Of one CPU, with --slower: its latest turns, but for those too short to matter. */
struct turns {
	__u64 switched_ns;
	__u32 count;
	struct turn recent[RECENT_TURNS];
};

MAP(slots, BPF_MAP_TYPE_ARRAY, __u32, struct runqueue_slot, BPF_F_MMAPABLE);
MAP(turns, BPF_MAP_TYPE_ARRAY, __u32, struct turns, 0);
MAP(counts, BPF_MAP_TYPE_ARRAY, __u32, struct runqueue_counts, BPF_F_MMAPABLE);

struct {
	__uint(type, BPF_MAP_TYPE_QUEUE);
	__type(value, __u32);
} free_slots SEC(".maps");

RING(long_waits);

/* Adds 1 to a member of the counts, and gives what it was. */
#define COUNT(member)                                                                              \
	({                                                                                         \
		struct runqueue_counts *all = bpf_map_lookup_elem(&counts, &(__u32){ 0 });         \
		all ? __sync_fetch_and_add(&all->member, 1) : 0;                                   \
	})

static __always_inline void note_name(struct runqueue_slot *slot, struct task_struct *task)
{
	struct task_struct *named = settings.by_process ? task->group_leader : task;

	const __u64 *from = (const void *)named->comm;
	__u64 *to = (void *)slot->task.name;

	to[0] = from[0];
	to[1] = from[1];
}

static __always_inline void take_slot(__u32 *index, struct task_struct *task,
				      const struct probe_task *about)
{
	if (bpf_map_pop_elem(&free_slots, index) != 0) {
		__u64 taken = COUNT(slots_taken);

		*index = taken < settings.slot_count ? (__u32)taken : settings.slot_count;
	}

	struct runqueue_slot *slot = bpf_map_lookup_elem(&slots, index);
	if (!slot)
		return;
	slot->task = *about;
	slot->start_ns = settings.by_process ? task->group_leader->start_time : task->start_time;
	slot->cgroup = settings.by_cgroup ? task_cgroup_id(task) : 0;
	note_name(slot, task);
}

static void end_slot(__u32 index)
{
	struct runqueue_slot *slot = settings.by_cpu ? 0 : bpf_map_lookup_elem(&slots, &index);

	if (slot && __sync_fetch_and_add(&slot->ended, 1) == 0)
		COUNT(slots_ended);
}

static void forget(__u64 key, const struct task_entry *entry)
{
	__u32 index = entry->slot;

	if (task_table_remove(key))
		end_slot(index);
}

/* A thread that calls exec takes over its leader's start. A new task at an old one's address has
 * had no turn yet. */
static __always_inline bool is_same_task(const struct task_entry *known, struct task_struct *task)
{
	return known->start_ns == task->start_time ||
	       (known->turns && task->sched_info.pcount >= known->turns);
}

/* A task for which there is no slot is still remembered, since it may be one that was chosen by
 * its descent. */
static __always_inline bool lacks_slot(const struct task_entry *entry)
{
	return !settings.by_cpu && entry->slot >= settings.slot_count;
}

/* `known` is what there was under the task's key, if anything. A task is `inherited` if it is
 * chosen because its parent was. */
static __noinline struct task_entry *start_tracking(struct task_struct *task,
						    const struct task_entry *known, bool inherited)
{
	struct task_entry fresh = { 0 };
	struct probe_task about;
	__u64 key = task_key(task);

	if (known && is_same_task(known, task)) {
		fresh = *known;
		inherited |= scope.follows_forks;
	} else if (task->sched_info.pcount) {
		fresh.delay_ns = task->sched_info.run_delay;
		fresh.run_ns = task->se.sum_exec_runtime;
		fresh.turns = task->sched_info.pcount;
	}
	if (known)
		forget(key, known);
	task_identify(&about, task);
	if (!inherited && !filter_chooses_task(task, &about))
		return 0;
	fresh.key = key;
	fresh.start_ns = task->start_time;
	fresh.cgroups = (__u64)BPF_CORE_READ(task, cgroups);
	if (!settings.by_cpu)
		take_slot(&fresh.slot, task, &about);
	if (!task_table_add(&fresh))
		end_slot(fresh.slot);

	struct task_entry *entry = task_table_find(key);
	if (!entry)
		COUNT(missed_switches);
	return entry;
}

/* NULL for a task that is not watched, such as the idle one. */
static __always_inline struct task_entry *track(struct task_struct *task, bool may_start)
{
	if (!task->pid)
		return 0;

	struct task_entry *known = task_table_find(task_key(task));
	if (known && known->start_ns == task->start_time && !lacks_slot(known) &&
	    (!(settings.by_cgroup || filter_has_cgroup()) ||
	     known->cgroups == (__u64)BPF_CORE_READ(task, cgroups)))
		return known;
	if (may_start)
		return start_tracking(task, known, false);
	return known && is_same_task(known, task) ? known : 0;
}

/* NULL if that CPU is not watched. */
static __always_inline struct runqueue_slot *slot_for(const struct task_entry *entry, __u32 cpu)
{
	if (!filter_chooses_cpu(cpu))
		return 0;
	return bpf_map_lookup_elem(&slots, &(__u32){ settings.by_cpu ? cpu : entry->slot });
}

static __always_inline __u64 open_wait_ns(struct task_struct *task, const struct task_entry *entry,
					  __u64 clock_ns)
{
	__u64 queued_ns = task->sched_info.last_queued;
	__s64 wait_ns = (__s64)(task->sched_info.run_delay - entry->delay_ns +
				(queued_ns ? clock_ns - queued_ns : 0));

	return wait_ns > 0 ? wait_ns : 0;
}

static __always_inline void book_wait(struct runqueue_slot *slot, __u64 wait_ns)
{
	__u32 bucket = bucket_of(wait_ns);

	barrier_var(bucket);
	if (bucket < BUCKET_COUNT)
		__sync_fetch_and_add(&slot->buckets[bucket], 1);
	slot->wait_ns += wait_ns;
	if (wait_ns > slot->max_ns || !slot->max_at_ns) {
		slot->max_at_ns = bpf_ktime_get_ns();
		slot->max_ns = wait_ns;
	}
}

static __always_inline void switch_out(struct task_struct *task, __u32 cpu)
{
	bool dead = task->__state & TASK_DEAD;
	struct task_entry *entry = track(task, !dead && !scope.some_tasks);

	if (!entry)
		return;

	struct runqueue_slot *slot = slot_for(entry, cpu);

	/* A kernel may skip the tracepoint now and then. That wait must not pass for part of the
	 * next. */
	if (task->sched_info.pcount > entry->turns) {
		if (slot)
			book_wait(slot, open_wait_ns(task, entry, task->sched_info.last_queued));
		entry->delay_ns = task->sched_info.run_delay;
		entry->turns = task->sched_info.pcount;
	}
	if (slot) {
		slot->run_ns += task->se.sum_exec_runtime - entry->run_ns;
		note_name(slot, task);
	}
	entry->run_ns = task->se.sum_exec_runtime;
	if (dead)
		forget(task_key(task), entry);
}

static __noinline void note_turn(struct task_struct *task)
{
	struct turns *here = bpf_map_lookup_elem(&turns, &(__u32){ bpf_get_smp_processor_id() });
	__u64 now_ns = bpf_ktime_get_ns();

	if (!here)
		return;
	if (now_ns - here->switched_ns >= settings.slower_ns / 16) {
		struct turn *turn = &here->recent[here->count++ % RECENT_TURNS];

		turn->start_ns = here->switched_ns;
		turn->end_ns = now_ns;
		task_identify(&turn->task, task);
	}
	here->switched_ns = now_ns;
}

/* After a long turn, other starved tasks may each get a moment first. They are not the cause. */
static __noinline void blame_longest_turn(struct runqueue_wait *wait)
{
	struct turns *here = bpf_map_lookup_elem(&turns, &(__u32){ wait->cpu });
	__u64 began_ns = wait->at_ns - wait->wait_ns;
	__s64 longest_ns =
		here ? (__s64)(wait->at_ns - here->switched_ns) : 0; /* the turn in progress */

	for (int i = 0; here && i < RECENT_TURNS; i++) {
		const struct turn *turn = &here->recent[i];
		__s64 shared_ns = (__s64)(turn->end_ns -
					  (turn->start_ns > began_ns ? turn->start_ns : began_ns));

		if (shared_ns > longest_ns && turn->task.tid != wait->task.tid) {
			longest_ns = shared_ns;
			wait->holder = turn->task;
		}
	}
}

static __noinline void tell_of_wait(struct task_struct *task, struct task_struct *holder,
				    __u64 wait_ns)
{
	struct runqueue_wait *wait = bpf_ringbuf_reserve(&long_waits, sizeof(*wait), 0);

	if (!wait) {
		COUNT(dropped_events);
		return;
	}
	wait->at_ns = bpf_ktime_get_ns();
	wait->wait_ns = wait_ns;
	wait->cpu = bpf_get_smp_processor_id();
	task_identify(&wait->task, task);
	task_identify(&wait->holder, holder);
	blame_longest_turn(wait);
	/* Waking schedlat would cause the next switch, and perhaps the next long wait. */
	bpf_ringbuf_submit(wait, BPF_RB_NO_WAKEUP);
}

static __always_inline void switch_in(struct task_struct *task, struct task_struct *holder,
				      __u32 cpu)
{
	struct task_entry *entry = track(task, true);

	if (!entry)
		return;

	__u64 wait_ns = open_wait_ns(task, entry, task->se.cfs_rq->rq->clock);
	struct runqueue_slot *slot = slot_for(entry, cpu);

	entry->delay_ns += wait_ns;
	entry->turns = task->sched_info.pcount + (task->sched_info.last_queued != 0);
	if (lacks_slot(entry))
		COUNT(missed_switches);
	if (!slot)
		return;
	book_wait(slot, wait_ns);
	if (settings.slower_ns && wait_ns >= settings.slower_ns)
		tell_of_wait(task, holder, wait_ns);
}

SEC("tp_btf/sched_switch")
int on_switch(struct switch_arguments *arguments)
{
	__u32 cpu = settings.by_cpu || scope.some_cpus ? bpf_get_smp_processor_id() : 0;

	if (settings.slower_ns)
		note_turn(arguments->prev);
	switch_out(arguments->prev, cpu);
	switch_in(arguments->next, arguments->prev, cpu);
	return 0;
}

SEC("tp_btf/sched_process_fork")
int on_fork(struct fork_arguments *arguments)
{
	struct task_struct *child = arguments->child;

	if (track(arguments->parent, true))
		start_tracking(child, task_table_find(task_key(child)), true);
	return 0;
}

/* Runs for each task when schedlat asks: at the start, and for each report. */
SEC("iter/task")
int list_pending(struct bpf_iter__task *context)
{
	struct task_struct *task = context->task;
	struct runqueue_pending pending = { 0 };

	if (!task)
		return 0;

	struct rq *queue = task->se.cfs_rq->rq;
	struct task_struct *holder = BPF_CORE_READ(queue, curr);
	struct task_entry *entry =
		track(task, task->sched_info.last_queued || (__u64)holder == (__u64)task);
	volatile struct runqueue_slot *slot = entry ? slot_for(entry, queue->cpu) : 0;

	if (!slot)
		return 0;

	/* The clock of an idle CPU stands still, while a throttled task may be waiting there. */
	struct task_struct *self = (void *)bpf_get_current_task();
	__u64 clock_ns = BPF_CORE_READ(self, se.cfs_rq, rq, clock);

	/* The slot is read first, so a switch in between makes the sums too small, never too
	 * large. */
	pending.slot = settings.by_cpu ? queue->cpu : entry->slot;
	pending.slot_run_ns = slot->run_ns;
	pending.slot_wait_ns = slot->wait_ns;
	barrier();
	pending.run_ns = task->se.sum_exec_runtime - entry->run_ns;
	pending.wait.wait_ns =
		open_wait_ns(task, entry, clock_ns > queue->clock ? clock_ns : queue->clock);
	if ((__s64)pending.run_ns < 0 || (!pending.run_ns && !pending.wait.wait_ns))
		return 0;
	note_name((struct runqueue_slot *)slot, task);
	pending.wait.at_ns = bpf_ktime_get_ns();
	pending.wait.cpu = queue->cpu;
	task_identify(&pending.wait.task, task);
	task_identify(&pending.wait.holder, holder);
	if (settings.slower_ns)
		blame_longest_turn(&pending.wait);
	bpf_seq_write(context->meta->seq, &pending, sizeof(pending));
	return 0;
}
