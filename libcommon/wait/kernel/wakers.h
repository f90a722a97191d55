/* Who is waking a task. In an interrupt, the task that happens to be on the CPU has no part in it.
 * A probe cannot ask whether it is in one, so the tracepoints around the handlers keep track. */
#pragma once

#include "bpf/kernel/task.h"
#include "wait/kernel/exact.h"

enum {
	TIMER_SOFTIRQ = 1,
	NET_RX_SOFTIRQ = 3,
	HRTIMER_SOFTIRQ = 8,
	SOFTIRQ_NONE = 0, /* the others are stored plus 1 */
};

/* What one CPU is in the middle of. */
struct cpu_doings {
	__u8 in_handler, in_timer, softirq;
	__u8 task_sent; /* the task has passed a packet to this machine, which is yet to receive it
			 */
	__u8 in_probe;
};

MAP(doings, BPF_MAP_TYPE_PERCPU_ARRAY, __u32, struct cpu_doings, 0);

static __always_inline struct cpu_doings *this_cpu(void)
{
	return bpf_map_lookup_elem(&doings, &(__u32){ 0 });
}

static __always_inline bool is_interrupted(const struct cpu_doings *cpu)
{
	return cpu->in_handler || cpu->in_timer || cpu->softirq;
}

#define FOLLOW(tracepoint, statement)                                                              \
	SEC("tp_btf/" #tracepoint)                                                                 \
	int on_##tracepoint(const __u64 *arguments)                                                \
	{                                                                                          \
		struct cpu_doings *cpu = this_cpu();                                               \
                                                                                                   \
		(void)arguments;                                                                   \
		if (cpu)                                                                           \
			(statement);                                                               \
		return 0;                                                                          \
	}

FOLLOW(irq_handler_entry, cpu->in_handler = true)
FOLLOW(irq_handler_exit, cpu->in_handler = false)
FOLLOW(hrtimer_expire_entry, cpu->in_timer = true)
FOLLOW(hrtimer_expire_exit, cpu->in_timer = false)
FOLLOW(softirq_entry, cpu->softirq = arguments[0] + 1)
FOLLOW(softirq_exit,
       (cpu->task_sent &= arguments[0] != NET_RX_SOFTIRQ, cpu->softirq = SOFTIRQ_NONE))
FOLLOW(netif_rx, cpu->task_sent |= !is_interrupted(cpu))

static __always_inline void copy_name(char to[PROBE_NAME_BYTES], struct task_struct *task)
{
	const __u64 *from = (const void *)task->comm;

	((__u64 *)to)[0] = from[0];
	((__u64 *)to)[1] = from[1];
}

static __always_inline void find_waker(struct exact_waker *waker, bool by_thread)
{
	struct task_struct *task = bpf_get_current_task_btf();
	const struct cpu_doings *cpu = this_cpu();
	int softirq = cpu ? cpu->softirq - 1 : -1;

	if (!cpu || cpu->in_timer ||
	    (!cpu->in_handler && (softirq == TIMER_SOFTIRQ || softirq == HRTIMER_SOFTIRQ))) {
		*waker = (struct exact_waker){ .name = "timer" };
	} else if (!task->pid || cpu->in_handler ||
		   (cpu->softirq && !(softirq == NET_RX_SOFTIRQ && cpu->task_sent))) {
		*waker = (struct exact_waker){ .name = "irq" };
	} else {
		task = by_thread ? task : task->group_leader;
		copy_name(waker->name, task);
		waker->id = task_quick_id(task);
	}
}
