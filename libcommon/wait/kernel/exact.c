/* Runs in the kernel, and follows each watched thread from running to waiting, to being woken, and
 * to running again. */
#include "bpf/kernel/filter.h"
#include "wait/kernel/find_cause.h"
#include "wait/kernel/ledger.h"
#include "wait/kernel/wakers.h"

/* A sleeping lock may be spun on first, and the tracepoint then has this flag beside the kind's. */
#define LOCK_SPINS 1

struct task_entry {
	__u64 key;
	__u64 cgroups;	    /* an address that changes when it moves */
	__u64 faulted_file; /* the key of the one from which a fault last read */
	struct wanted_lock lock;
	__u32 slot;
};

#include "bpf/kernel/task_table.h"

MAP(slots, BPF_MAP_TYPE_ARRAY, __u32, struct exact_slot, BPF_F_MMAPABLE);

struct {
	__uint(type, BPF_MAP_TYPE_QUEUE);
	__type(value, __u32);
} free_slots SEC(".maps");

/* Both are NULL for a task that is not watched. */
struct thread {
	struct task_entry *entry;
	struct exact_slot *slot;
};

static __always_inline struct thread thread_of(struct task_struct *task)
{
	struct task_entry *entry = task->pid ? task_table_find(task_key(task)) : 0;
	struct exact_slot *slot = entry ? bpf_map_lookup_elem(&slots, &entry->slot) : 0;

	return (struct thread){ .entry = slot ? entry : 0, .slot = slot };
}

static __always_inline void identify(struct exact_slot *slot, struct task_struct *task)
{
	struct exact_owner *owner = &slot->owner;
	__u64 key = 0;

	slot->pid = task_quick_id(task->group_leader);
	slot->tid = task_quick_id(task);
	owner->pid = settings.by_process ? slot->pid : 0;
	owner->tid = settings.by_thread ? slot->tid : 0;
	owner->cgroup = settings.by_cgroup ? task_cgroup_id(task) : 0;
	copy_name(owner->process, task->group_leader);
	if (settings.by_thread)
		copy_name(owner->thread, task);
	for (__u32 i = 0; i < sizeof(*owner) / sizeof(__u64); i++)
		key = mix(key, ((const __u64 *)owner)[i]);
	slot->owner_key = key;
}

static __always_inline bool has_name(const char name[PROBE_NAME_BYTES], struct task_struct *task)
{
	const __u64 *known = (const void *)name, *own = (const void *)task->comm;

	return known[0] == own[0] && known[1] == own[1];
}

static __always_inline void release(struct task_struct *task, struct thread thread)
{
	__u32 index = thread.entry->slot;

	thread.slot->mark_ns = 0;
	if (task_table_remove(task_key(task)))
		bpf_map_push_elem(&free_slots, &index, 0);
}

/* Gives a task a slot if it is to be watched, and says whether it did. It is `inherited` if it is
 * chosen because its parent was. */
static __always_inline bool adopt(struct task_struct *task, bool inherited, enum wait_manner manner)
{
	struct task_entry fresh = { .key = task_key(task), .cgroups = (__u64)task->cgroups };
	struct probe_task about;

	task_identify(&about, task);
	if (task->exit_state || about.pid == settings.own_pid ||
	    (!inherited && !filter_chooses_task(task, &about)))
		return false;
	if (bpf_map_pop_elem(&free_slots, &fresh.slot) != 0)
		fresh.slot = COUNT(slots_taken, 1);

	__u32 index = fresh.slot;
	struct exact_slot *slot = bpf_map_lookup_elem(&slots, &index);

	if (!slot) {
		COUNT(unwatched_threads, 1);
		return false;
	}
	identify(slot, task);
	slot->cause =
		(struct wait_cause){ .manner = settings.kernel_locks ? MANNER_UNWATCHED : manner,
				     .call = CALL_UNKNOWN };
	slot->mark_ns = slot->began_ns = bpf_ktime_get_ns();
	if (task_table_add(&fresh))
		return true;
	slot->mark_ns = 0;
	bpf_map_push_elem(&free_slots, &index, 0);
	return false;
}

/* Books a thread's time up to now, as what its slot says. */
static __always_inline void settle(struct exact_slot *slot, __u64 now_ns)
{
	__u64 from_ns = __sync_lock_test_and_set(&slot->mark_ns, now_ns), began_ns = slot->began_ns;
	struct stretch stretch = { .slot = slot, .cause = slot->cause };

	if (stretch.cause.manner == MANNER_UNWATCHED)
		return;
	if (stretch.cause.manner > MANNER_RUNNABLE) {
		/* A wake-up from just before the switch means that it never really slept. */
		__u64 end_ns = settings.kernel_locks ? now_ns : slot_woken_ns(slot, began_ns);

		stretch.has_waker = slot->woken_ns > began_ns;
		if (end_ns > began_ns)
			book(&stretch, began_ns, from_ns, end_ns);
		if (settings.kernel_locks)
			return;
		stretch = (struct stretch){
			.slot = slot, .cause = { .manner = MANNER_RUNNABLE, .call = CALL_UNKNOWN }
		};
		began_ns = end_ns;
		from_ns = from_ns > end_ns ? from_ns : end_ns;
	}
	book(&stretch, stretch.cause.manner == MANNER_RUNNING ? 0 : began_ns, from_ns, now_ns);
}

static __always_inline void begin(struct exact_slot *slot, enum wait_manner manner, __u64 now_ns)
{
	slot->began_ns = now_ns;
	slot->cause = (struct wait_cause){ .manner = manner, .call = CALL_UNKNOWN };
}

/* False if it has moved to a cgroup that is not watched. */
static __always_inline bool keep_up(struct task_struct *task, struct thread thread)
{
	bool has_moved = thread.entry->cgroups != (__u64)BPF_CORE_READ(task, cgroups);

	if (has_moved || !has_name(thread.slot->owner.process, task->group_leader) ||
	    (settings.by_thread && !has_name(thread.slot->owner.thread, task)))
		identify(thread.slot, task);
	thread.entry->cgroups = (__u64)BPF_CORE_READ(task, cgroups);
	return !has_moved || filter_chooses_cgroup(task);
}

static __always_inline void switch_out(void *event, struct task_struct *task, bool preempted,
				       __u64 now_ns)
{
	struct thread thread = thread_of(task);
	struct wait_cause cause = { .manner = MANNER_RUNNABLE, .call = CALL_UNKNOWN };

	if (!thread.slot || !thread.entry)
		return;

	/* An ending task has left its cgroup, and its ids may have gone. */
	bool stays = task->exit_state ? !(task->__state & TASK_DEAD) : keep_up(task, thread);

	if (!settings.kernel_locks) {
		if (thread.slot->cause.manner != MANNER_RUNNING)
			COUNT(missed_switches, 1);
		settle(thread.slot, now_ns);
	}
	if (!stays) {
		release(task, thread);
		return;
	}
	if (settings.kernel_locks)
		return;
	if (!preempted)
		find_cause(&cause, event, task, &settings.subjects, &thread.entry->lock);
	if (cause.call == CALL_FAULT && thread.entry->faulted_file) {
		cause.object_type = OBJECT_FILE;
		cause.object = thread.entry->faulted_file;
	}
	thread.slot->began_ns = now_ns;
	thread.slot->cause = cause;
}

/* A task can come into a cgroup at any time. All others are met at the start, or at their own. */
static __always_inline void switch_in(struct task_struct *task, __u64 now_ns)
{
	struct thread thread = thread_of(task);

	if (!thread.slot && task->pid && filter_has_cgroup() && filter_chooses_cgroup(task))
		adopt(task, false, MANNER_RUNNING);
	if (!thread.slot || settings.kernel_locks)
		return;
	if (thread.slot->cause.manner == MANNER_RUNNING)
		COUNT(missed_switches, 1);
	settle(thread.slot, now_ns);
	begin(thread.slot, MANNER_RUNNING, now_ns);
}

/* Where the kernel's locks are timed, the contention for those of our own maps must not lead back
 * into them. The first is true only there, and only if this CPU was not in the probe already. */
static __always_inline bool enter_probe(void)
{
	struct cpu_doings *cpu = settings.kernel_locks ? this_cpu() : 0;

	return cpu && cpu->in_probe++ == 0;
}

static __always_inline int leave_probe(void)
{
	struct cpu_doings *cpu = settings.kernel_locks ? this_cpu() : 0;

	if (cpu)
		cpu->in_probe--;
	return 0;
}

SEC("tp_btf/sched_switch")
int on_switch(struct switch_arguments *arguments)
{
	__u64 now_ns = bpf_ktime_get_ns();

	enter_probe();
	switch_out(arguments, arguments->prev, arguments->preempt, now_ns);
	switch_in(arguments->next, now_ns);
	return leave_probe();
}

SEC("tp_btf/sched_waking")
int on_waking(struct task_struct **arguments)
{
	struct thread thread = thread_of(arguments[0]);

	if (thread.slot) {
		find_waker(&thread.slot->waker, settings.by_thread);
		thread.slot->woken_ns = bpf_ktime_get_ns();
	}
	return 0;
}

SEC("tp_btf/sched_process_fork")
int on_fork(struct fork_arguments *arguments)
{
	enter_probe();
	adopt(arguments->child, scope.follows_forks && thread_of(arguments->parent).slot,
	      MANNER_RUNNABLE);
	return leave_probe();
}

/* A command of our own is watched from here on. */
SEC("tp_btf/sched_process_exec")
int on_exec(struct task_struct **arguments)
{
	struct task_struct *task = arguments[0];
	struct thread thread = thread_of(task);

	enter_probe();
	if (thread.slot)
		identify(thread.slot, task);
	else
		adopt(task, false, MANNER_RUNNING);
	return leave_probe();
}

/* The registers do not say where a fault was. But one that has to read adds to the page cache, and
 * the file is then mapped. */
SEC("tp_btf/mm_filemap_add_to_page_cache")
int on_page_added(struct page **arguments)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct task_entry *entry = call_of(task).number == CALL_FAULT ? thread_of(task).entry : 0;
	struct page *page = (void *)(__u64)arguments[0];

	if (!entry)
		return 0;

	void *node = BPF_CORE_READ(page, mapping, i_mmap.rb_leftmost);
	struct vm_area_struct *area =
		node - bpf_core_field_offset(((struct vm_area_struct *)0)->shared.rb);

	if (node)
		entry->faulted_file =
			describe_file(task, BPF_CORE_READ(area, vm_file), OBJECT_FILE);
	return 0;
}

/* One that an interrupt wants while its task waits for another is passed over. */
SEC("tp_btf/contention_begin")
int on_contention_begin(__u64 *arguments)
{
	struct task_struct *task = bpf_get_current_task_btf();
	struct wanted_lock lock = { .flags = arguments[1] };

	if (!settings.kernel_locks && lock.flags & LOCK_SPINS)
		return 0;
	if (settings.kernel_locks && !enter_probe())
		return leave_probe();

	struct thread thread = thread_of(task);

	bpf_probe_read_kernel(&lock.address, sizeof(lock.address), arguments);
	if (!thread.entry || !thread.slot || thread.entry->lock.address)
		return leave_probe();
	thread.entry->lock = lock;
	if (settings.kernel_locks) {
		struct wait_cause cause = { .site = describe_site(arguments, task, &lock),
					    .call = (__s16)call_of(task).number,
					    .manner = MANNER_CONTENDING };

		thread.slot->mark_ns = thread.slot->began_ns = bpf_ktime_get_ns();
		thread.slot->cause = cause;
	}
	return leave_probe();
}

SEC("tp_btf/contention_end")
int on_contention_end(__u64 *arguments)
{
	struct thread thread = thread_of(bpf_get_current_task_btf());
	__u64 address = 0;

	bpf_probe_read_kernel(&address, sizeof(address), arguments);
	if (!thread.entry || !thread.slot || thread.entry->lock.address != address)
		return 0;
	if (enter_probe())
		settle(thread.slot, bpf_ktime_get_ns());
	if (settings.kernel_locks)
		thread.slot->cause.manner = MANNER_UNWATCHED;
	thread.entry->lock.address = 0;
	return leave_probe();
}

/* Runs once for each task, at the start. If the task switches meanwhile, that knows better. */
SEC("iter/task")
int adopt_all(struct bpf_iter__task *context)
{
	struct task_struct *task = context->task;
	struct wait_cause cause = { 0 };

	if (!task || !adopt(task, false, MANNER_RUNNING) || settings.kernel_locks)
		return 0;

	struct thread thread = thread_of(task);
	volatile struct exact_slot *slot = thread.slot;

	if (!slot || !thread.entry)
		return 0;

	__u64 began_ns = slot->began_ns;

	if (bpf_core_field_exists(task->on_cpu) && BPF_CORE_READ_BITFIELD_PROBED(task, on_cpu))
		return 0;
	find_cause(&cause, 0, task, &settings.subjects, &thread.entry->lock);
	if (slot->began_ns == began_ns)
		thread.slot->cause = cause;
	return 0;
}
