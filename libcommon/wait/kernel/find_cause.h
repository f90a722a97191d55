/* Why a task is leaving the CPU, or is off it. No probe on system calls is needed: the registers
 * with which it entered the kernel have the call and its arguments. */
#pragma once

#include "wait/kernel/describe.h"

#define TASK_INTERRUPTIBLE 0x1
#define TASK_UNINTERRUPTIBLE 0x2
#define TASK_STOPPED_OR_TRACED 0xc
#define TASK_WAKING 0x200
#define TASK_NOLOAD 0x400
#define TASK_FROZEN 0x8000
#define JOBCTL_TRAP_FREEZE (1UL << 23)

struct call {
	__s64 number;
	__u64 arguments[3];
};

/* A 32-bit program has other numbers for its calls, and is known by its stack. */
static __always_inline struct call call_of(struct task_struct *task)
{
	struct pt_regs *registers = (void *)bpf_task_pt_regs(task);
	struct call call = { .number = CALL_UNKNOWN };

	if (task->flags & PF_KTHREAD || !(registers->sp >> 32))
		return call;
	if (bpf_core_field_exists(registers->orig_ax))
		call = (struct call){ (__s32)registers->orig_ax,
				      { registers->di, registers->si, registers->dx } };
	else if (bpf_core_field_exists(registers->syscallno))
		call = (struct call){ registers->syscallno,
				      { registers->orig_x0, registers->regs[1],
					registers->regs[2] } };
	if (call.number < CALL_UNKNOWN || call.number >= CALL_NUMBERS)
		call.number = CALL_UNKNOWN;
	return call;
}

static __always_inline enum wait_manner manner_of(struct task_struct *task)
{
	__u32 state = task->__state;

	if (state & (TASK_STOPPED_OR_TRACED | TASK_FROZEN) ||
	    (state & TASK_INTERRUPTIBLE && task->jobctl & JOBCTL_TRAP_FREEZE))
		return MANNER_STOPPED;
	if (state & TASK_UNINTERRUPTIBLE && !(state & TASK_NOLOAD))
		return BPF_CORE_READ_BITFIELD(task, in_iowait) ? MANNER_IO : MANNER_UNINTERRUPTIBLE;
	if (!state || state & TASK_WAKING)
		return MANNER_RUNNABLE;
	return task->flags & PF_KTHREAD ? MANNER_IDLE : MANNER_INTERRUPTIBLE;
}

/* The kernel's stack costs more than all the rest, so it is taken only where the call and its
 * object leave a doubt. */
static __always_inline bool needs_site(const struct wait_cause *cause, enum call_subject subject)
{
	if (cause->manner != MANNER_INTERRUPTIBLE)
		return true;
	return subject != SUBJECT_NONE && cause->object_type <= OBJECT_DEVICE;
}

/* `cause` starts as all zero. `event` is as for describe_site. */
static __always_inline void find_cause(struct wait_cause *cause, void *event,
				       struct task_struct *task,
				       const volatile struct call_subjects *subjects,
				       const struct wanted_lock *lock)
{
	cause->manner = manner_of(task);
	cause->call = CALL_UNKNOWN;
	if (cause->manner < MANNER_INTERRUPTIBLE)
		return;

	struct call call = call_of(task);
	__u64 number = call.number;

	barrier_var(number);

	enum call_subject subject = number < CALL_NUMBERS ? subjects->of[number] : SUBJECT_UNKNOWN;

	cause->call = (__s16)call.number;
	if (subject == SUBJECT_DESCRIPTOR) {
		describe_descriptor(cause, task, call.arguments[0]);
	} else if (subject == SUBJECT_FUTEX) {
		cause->object_type = futex_type(call.arguments[1], call.arguments[2]);
		cause->object = describe_futex(task, call.arguments[0]);
	} else if (event && (subject == SUBJECT_FIRST_PATH || subject == SUBJECT_SECOND_PATH)) {
		cause->object_type = OBJECT_PATH;
		cause->object = describe_path(subject == SUBJECT_FIRST_PATH ? call.arguments[0]
									    : call.arguments[1]);
	}
	if (needs_site(cause, subject))
		cause->site = describe_site(event, task, lock);
}
