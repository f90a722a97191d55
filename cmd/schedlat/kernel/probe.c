/* Runs in the kernel, at each context switch.
 *
 * The scheduler already notes when a task is queued, and books the wait so far whenever the task
 * migrates. So a wait is what was booked since the task last ran plus what is still open, and no
 * probe on wake-ups is needed. */
#include <linux/bpf.h>
#include <stdbool.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

#include "types.h"

#define MAX_CGROUP_DEPTH 32
#define KEPT_TURNS 8
#define RESERVED 1 /* in place of a task, while its seat is filled in */

/* The kernel lends its structures only to programs that may be used under the GPL. */
char licence[] SEC("license") = "Dual MIT/GPL";

const volatile struct probe_config config;

struct tracked {
	__u64 task; /* its address; 0 in a free seat */
	__u64 start_ns;
	__u64 delay_ns, run_ns, turns; /* the task's own counters, as far as its slot has them */
	__u64 cgroups;		       /* an address that changes when it moves */
	__u32 slot;
};

struct turn {
	__u64 start_ns, end_ns;
	struct probe_task task;
};

/* Of one CPU, with --slower: its latest turns, but for those too short to matter. */
struct turns {
	__u64 switched_ns;
	__u32 count;
	struct turn kept[KEPT_TURNS];
};

#define MAP(name, kind, key_type, value_type, flags)                                               \
	struct {                                                                                   \
		__uint(type, kind);                                                                \
		__uint(max_entries, 1);                                                            \
		__uint(map_flags, flags);                                                          \
		__type(key, key_type);                                                             \
		__type(value, value_type);                                                         \
	} name SEC(".maps") /* NOLINT(bugprone-macro-parentheses) */

/* A hash map's look-up would double the cost of a switch. So a task has the seat that its address
 * gives it, and is among the standing only if that was taken. */
MAP(seats, BPF_MAP_TYPE_ARRAY, __u32, struct tracked, 0);
MAP(standing, BPF_MAP_TYPE_HASH, __u64, struct tracked, 0);
MAP(chosen, BPF_MAP_TYPE_HASH, __u32, __u8, 0);
MAP(slots, BPF_MAP_TYPE_ARRAY, __u32, struct probe_slot, BPF_F_MMAPABLE);
MAP(turns, BPF_MAP_TYPE_ARRAY, __u32, struct turns, 0);
MAP(counts, BPF_MAP_TYPE_ARRAY, __u32, struct probe_counts, BPF_F_MMAPABLE);

struct {
	__uint(type, BPF_MAP_TYPE_QUEUE);
	__type(value, __u32);
} free_slots SEC(".maps");

struct {
	__uint(type, BPF_MAP_TYPE_RINGBUF);
} long_waits SEC(".maps");

/* Adds 1 to a member of the counts, and gives what it was. */
#define COUNT(member)                                                                              \
	({                                                                                         \
		struct probe_counts *all = bpf_map_lookup_elem(&counts, &(__u32){ 0 });            \
		all ? __sync_fetch_and_add(&all->member, 1) : 0;                                   \
	})

/* The verifier lets no pointer be multiplied, but the distance between two is a plain number. */
static __always_inline __u64 address_of(struct task_struct *task)
{
	__u64 distance = (__u64)task - (__u64)&config;

	barrier_var(distance);
	return distance;
}

static __always_inline struct tracked *seat_of(__u64 task)
{
	return bpf_map_lookup_elem(&seats,
				   &(__u32){ task * 0x9e3779b97f4a7c15 >> (64 - PROBE_SEAT_BITS) });
}

static __always_inline struct tracked *find(__u64 task)
{
	struct tracked *seat = seat_of(task);

	return seat && seat->task == task ? seat : bpf_map_lookup_elem(&standing, &task);
}

static __always_inline bool admit(struct tracked *fresh)
{
	struct tracked *seat = seat_of(fresh->task);
	__u64 task = fresh->task;

	if (!seat || seat->task == task)
		return false;
	if (__sync_val_compare_and_swap(&seat->task, 0, RESERVED) != 0)
		return bpf_map_update_elem(&standing, &task, fresh, BPF_NOEXIST) == 0;
	fresh->task = RESERVED;
	*seat = *fresh;
	return __sync_val_compare_and_swap(&seat->task, RESERVED, task) == RESERVED;
}

static __u32 id_in_namespace(struct task_struct *task)
{
	struct pid *pid = BPF_CORE_READ(task, thread_pid);
	const struct upid *numbers = (void *)pid + bpf_core_field_offset(pid->numbers);
	__u32 level = BPF_CORE_READ(pid, level);

	for (__u32 i = 0; i <= level && i < MAX_PID_LEVELS; i++) {
		struct upid number = { 0 };

		bpf_probe_read_kernel(&number, sizeof(number), numbers + i);

		struct pid_namespace *space = number.ns;
		if (BPF_CORE_READ(space, ns.inum) == config.pid_namespace)
			return number.nr;
	}
	return 0;
}

static void identify(struct probe_task *about, struct task_struct *task)
{
	about->pid = id_in_namespace(BPF_CORE_READ(task, group_leader));
	about->tid = id_in_namespace(task);
	bpf_core_read(about->name, sizeof(about->name), &task->comm);
}

static struct cgroup *legacy_cgroup_of(struct task_struct *task)
{
	struct css_set *set = BPF_CORE_READ(task, cgroups);
	struct cgroup_subsys_state *state = 0;
	void **states = (void *)set + bpf_core_field_offset(set->subsys);

	bpf_probe_read_kernel(&state, sizeof(void *),
			      states + bpf_core_enum_value(enum cgroup_subsys_id, cpu_cgrp_id));
	return BPF_CORE_READ(state, cgroup);
}

static bool is_below(struct cgroup *cgroup, __u64 id)
{
	for (int i = 0; id && cgroup && i < MAX_CGROUP_DEPTH; i++) {
		if (BPF_CORE_READ(cgroup, kn, id) == id)
			return true;
		cgroup = BPF_CORE_READ(cgroup, self.parent, cgroup);
	}
	return false;
}

static bool watches_cgroup(void)
{
	return config.unified_cgroup || config.legacy_cgroup;
}

static bool is_chosen(struct task_struct *task, const struct probe_task *about)
{
	if (!about->tid ||
	    (config.some_tasks && !bpf_map_lookup_elem(&chosen, &about->pid) &&
	     !bpf_map_lookup_elem(&chosen, &(__u32){ about->tid | PROBE_CHOSEN_THREAD })))
		return false;
	return !watches_cgroup() ||
	       is_below(BPF_CORE_READ(task, cgroups, dfl_cgrp), config.unified_cgroup) ||
	       is_below(legacy_cgroup_of(task), config.legacy_cgroup);
}

/* As pstat has it: the unified hierarchy's, unless only the CPU controller's says anything. */
static __u64 cgroup_of(struct task_struct *task)
{
	struct cgroup *legacy = legacy_cgroup_of(task);

	if (config.has_legacy_cgroups && !BPF_CORE_READ(task, cgroups, dfl_cgrp, level))
		return BPF_CORE_READ(legacy, kn, id) | PROBE_LEGACY_CGROUP;
	return BPF_CORE_READ(task, cgroups, dfl_cgrp, kn, id);
}

static __always_inline void note_name(struct probe_slot *slot, struct task_struct *task)
{
	struct task_struct *named = config.by_process ? task->group_leader : task;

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

		*index = taken < config.slot_count ? (__u32)taken : config.slot_count;
	}

	struct probe_slot *slot = bpf_map_lookup_elem(&slots, index);
	if (!slot)
		return;
	slot->task = *about;
	slot->start_ns = config.by_process ? task->group_leader->start_time : task->start_time;
	slot->cgroup = config.by_cgroup ? cgroup_of(task) : 0;
	note_name(slot, task);
}

static void end_slot(__u32 index)
{
	struct probe_slot *slot = config.by_cpu ? 0 : bpf_map_lookup_elem(&slots, &index);

	if (slot && __sync_fetch_and_add(&slot->ended, 1) == 0)
		COUNT(slots_ended);
}

static void forget(__u64 key, const struct tracked *tracked)
{
	struct tracked *seat = seat_of(key);
	__u32 index = tracked->slot;

	if ((seat && __sync_val_compare_and_swap(&seat->task, key, 0) == key) ||
	    bpf_map_delete_elem(&standing, &key) == 0)
		end_slot(index);
}

/* A thread that calls exec takes over its leader's start. A new task at an old one's address has
 * had no turn yet. */
static __always_inline bool is_same_task(const struct tracked *known, struct task_struct *task)
{
	return known->start_ns == task->start_time ||
	       (known->turns && task->sched_info.pcount >= known->turns);
}

/* A task for which there is no slot is still remembered, since it may be one that was adopted. */
static __always_inline bool lacks_slot(const struct tracked *tracked)
{
	return !config.by_cpu && tracked->slot >= config.slot_count;
}

/* `known` is what there was under the task's address, if anything. */
static __noinline struct tracked *enrol(struct task_struct *task, const struct tracked *known,
					bool adopted)
{
	struct tracked fresh = { 0 };
	struct probe_task about;
	__u64 key = address_of(task);

	if (known && is_same_task(known, task)) {
		fresh = *known;
		adopted |= config.follow_forks;
	} else if (task->sched_info.pcount) {
		fresh.delay_ns = task->sched_info.run_delay;
		fresh.run_ns = task->se.sum_exec_runtime;
		fresh.turns = task->sched_info.pcount;
	}
	if (known)
		forget(key, known);
	identify(&about, task);
	if (!adopted && !is_chosen(task, &about))
		return 0;
	fresh.task = key;
	fresh.start_ns = task->start_time;
	fresh.cgroups = (__u64)BPF_CORE_READ(task, cgroups);
	if (!config.by_cpu)
		take_slot(&fresh.slot, task, &about);
	if (!admit(&fresh))
		end_slot(fresh.slot);

	struct tracked *tracked = find(key);
	if (!tracked)
		COUNT(missed_switches);
	return tracked;
}

/* NULL for a task that is not watched, such as the idle one. */
static __always_inline struct tracked *track(struct task_struct *task, bool may_enrol)
{
	if (!task->pid)
		return 0;

	struct tracked *known = find(address_of(task));
	if (known && known->start_ns == task->start_time && !lacks_slot(known) &&
	    (!(config.by_cgroup || watches_cgroup()) ||
	     known->cgroups == (__u64)BPF_CORE_READ(task, cgroups)))
		return known;
	if (may_enrol)
		return enrol(task, known, false);
	return known && is_same_task(known, task) ? known : 0;
}

/* NULL if that CPU is not watched. */
static __always_inline struct probe_slot *slot_for(const struct tracked *tracked, __u32 cpu)
{
	if (config.some_cpus && (cpu >= PROBE_MAX_CPUS ||
				 !(config.cpus[cpu / 64 % (PROBE_MAX_CPUS / 64)] >> cpu % 64 & 1)))
		return 0;
	return bpf_map_lookup_elem(&slots, &(__u32){ config.by_cpu ? cpu : tracked->slot });
}

static __always_inline __u64 open_wait_ns(struct task_struct *task, const struct tracked *tracked,
					  __u64 clock_ns)
{
	__u64 queued_ns = task->sched_info.last_queued;
	__s64 wait_ns = (__s64)(task->sched_info.run_delay - tracked->delay_ns +
				(queued_ns ? clock_ns - queued_ns : 0));

	return wait_ns > 0 ? wait_ns : 0;
}

static __always_inline void book_wait(struct probe_slot *slot, __u64 wait_ns)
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
	struct tracked *tracked = track(task, !dead && !config.some_tasks);

	if (!tracked)
		return;

	struct probe_slot *slot = slot_for(tracked, cpu);

	/* A kernel may skip the tracepoint now and then. That wait must not pass for part of the
	 * next. */
	if (task->sched_info.pcount > tracked->turns) {
		if (slot)
			book_wait(slot, open_wait_ns(task, tracked, task->sched_info.last_queued));
		tracked->delay_ns = task->sched_info.run_delay;
		tracked->turns = task->sched_info.pcount;
	}
	if (slot) {
		slot->run_ns += task->se.sum_exec_runtime - tracked->run_ns;
		note_name(slot, task);
	}
	tracked->run_ns = task->se.sum_exec_runtime;
	if (dead)
		forget(address_of(task), tracked);
}

static __noinline void note_turn(struct task_struct *task)
{
	struct turns *here = bpf_map_lookup_elem(&turns, &(__u32){ bpf_get_smp_processor_id() });
	__u64 now_ns = bpf_ktime_get_ns();

	if (!here)
		return;
	if (now_ns - here->switched_ns >= config.slower_ns / 16) {
		struct turn *turn = &here->kept[here->count++ % KEPT_TURNS];

		turn->start_ns = here->switched_ns;
		turn->end_ns = now_ns;
		identify(&turn->task, task);
	}
	here->switched_ns = now_ns;
}

/* After a long turn, other starved tasks may each get a moment first. They are not the cause. */
static __noinline void blame_longest_turn(struct probe_wait *wait)
{
	struct turns *here = bpf_map_lookup_elem(&turns, &(__u32){ wait->cpu });
	__u64 began_ns = wait->at_ns - wait->wait_ns;
	__s64 longest_ns =
		here ? (__s64)(wait->at_ns - here->switched_ns) : 0; /* the turn in progress */

	for (int i = 0; here && i < KEPT_TURNS; i++) {
		const struct turn *turn = &here->kept[i];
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
	struct probe_wait *wait = bpf_ringbuf_reserve(&long_waits, sizeof(*wait), 0);

	if (!wait) {
		COUNT(dropped_events);
		return;
	}
	wait->at_ns = bpf_ktime_get_ns();
	wait->wait_ns = wait_ns;
	wait->cpu = bpf_get_smp_processor_id();
	identify(&wait->task, task);
	identify(&wait->holder, holder);
	blame_longest_turn(wait);
	/* Waking schedlat would cause the next switch, and perhaps the next long wait. */
	bpf_ringbuf_submit(wait, BPF_RB_NO_WAKEUP);
}

static __always_inline void switch_in(struct task_struct *task, struct task_struct *holder,
				      __u32 cpu)
{
	struct tracked *tracked = track(task, true);

	if (!tracked)
		return;

	__u64 wait_ns = open_wait_ns(task, tracked, task->se.cfs_rq->rq->clock);
	struct probe_slot *slot = slot_for(tracked, cpu);

	tracked->delay_ns += wait_ns;
	tracked->turns = task->sched_info.pcount + (task->sched_info.last_queued != 0);
	if (lacks_slot(tracked))
		COUNT(missed_switches);
	if (!slot)
		return;
	book_wait(slot, wait_ns);
	if (config.slower_ns && wait_ns >= config.slower_ns)
		tell_of_wait(task, holder, wait_ns);
}

struct switch_arguments {
	__u64 preempt;
	struct task_struct *prev, *next;
};

SEC("tp_btf/sched_switch")
int on_switch(struct switch_arguments *arguments)
{
	__u32 cpu = config.by_cpu || config.some_cpus ? bpf_get_smp_processor_id() : 0;

	if (config.slower_ns)
		note_turn(arguments->prev);
	switch_out(arguments->prev, cpu);
	switch_in(arguments->next, arguments->prev, cpu);
	return 0;
}

struct fork_arguments {
	struct task_struct *parent, *child;
};

SEC("tp_btf/sched_process_fork")
int on_fork(struct fork_arguments *arguments)
{
	struct task_struct *child = arguments->child;

	if (track(arguments->parent, true))
		enrol(child, find(address_of(child)), true);
	return 0;
}

/* Runs for each task when schedlat asks: at the start, and for each report. */
SEC("iter/task")
int on_survey(struct bpf_iter__task *context)
{
	struct task_struct *task = context->task;
	struct probe_pending pending = { 0 };

	if (!task)
		return 0;

	struct rq *queue = task->se.cfs_rq->rq;
	struct task_struct *holder = BPF_CORE_READ(queue, curr);
	struct tracked *tracked =
		track(task, task->sched_info.last_queued || (__u64)holder == (__u64)task);
	volatile struct probe_slot *slot = tracked ? slot_for(tracked, queue->cpu) : 0;

	if (!slot)
		return 0;

	/* The clock of an idle CPU stands still, while a throttled task may be waiting there. */
	struct task_struct *self =
		(void *)bpf_get_current_task(); /* NOLINT(performance-no-int-to-ptr) */
	__u64 clock_ns = BPF_CORE_READ(self, se.cfs_rq, rq, clock);

	/* The slot is read first, so a switch in between makes the sums too small, never too
	 * large. */
	pending.slot = config.by_cpu ? queue->cpu : tracked->slot;
	pending.slot_run_ns = slot->run_ns;
	pending.slot_wait_ns = slot->wait_ns;
	barrier();
	pending.run_ns = task->se.sum_exec_runtime - tracked->run_ns;
	pending.wait.wait_ns =
		open_wait_ns(task, tracked, clock_ns > queue->clock ? clock_ns : queue->clock);
	if ((__s64)pending.run_ns < 0 || (!pending.run_ns && !pending.wait.wait_ns))
		return 0;
	note_name((struct probe_slot *)slot, task);
	pending.wait.at_ns = bpf_ktime_get_ns();
	pending.wait.cpu = queue->cpu;
	identify(&pending.wait.task, task);
	identify(&pending.wait.holder, holder);
	if (config.slower_ns)
		blame_longest_turn(&pending.wait);
	bpf_seq_write(context->meta->seq, &pending, sizeof(pending));
	return 0;
}
