/* Runs once for each task, and tells of those that are asleep what a sample of their last switch
 * would have. */
#include "record/kernel/sleepers.h"

#include "bpf/kernel/filter.h"
#include "wait/kernel/find_cause.h"

SETTINGS(struct sleepers_settings);

MAP(scratch, BPF_MAP_TYPE_ARRAY, __u32, struct sleeper, 0);

struct visit {
	struct task_struct *task;
	struct seq_file *output;
};

static __always_inline bool copy(void *event, void *to, __u32 bytes, __u64 address)
{
	return bpf_copy_from_user_task(to, bytes, (const void *)address,
				       ((struct visit *)event)->task, 0) == 0;
}

/* The iterator has room for one thread's stack, but not for all its code, which goes by the ring.
 */
static __always_inline bool emit(void *event, void *message, __u64 bytes)
{
	if (*(const __u32 *)message == MESSAGE_PYTHON_CODE)
		return bpf_ringbuf_output(&descriptions, message, bytes, BPF_RB_NO_WAKEUP) == 0;
	return bpf_seq_write(((struct visit *)event)->output, message, bytes) == 0;
}

#include "record/kernel/python_walk.h"

static __always_inline void note_registers(struct sleeper *sleeper, struct task_struct *task)
{
	struct pt_regs *registers = (void *)bpf_task_pt_regs(task);

	sleeper->stack_pointer = registers->sp;
	if (bpf_core_field_exists(registers->orig_ax)) {
		sleeper->pc = registers->ip;
		sleeper->frame_pointer = registers->bp;
	} else if (bpf_core_field_exists(registers->syscallno)) {
		sleeper->pc = registers->pc;
		sleeper->frame_pointer = registers->regs[29];
		sleeper->link = registers->regs[30];
	}
}

SEC("iter.s/task")
int list_sleepers(struct bpf_iter__task *context)
{
	struct sleeper *sleeper = bpf_map_lookup_elem(&scratch, &(__u32){ 0 });
	struct task_struct *task = context->task;
	struct probe_task about;

	if (!task || !sleeper || !task->__state || task->exit_state)
		return 0;
	task_identify(&about, task);
	if (!filter_chooses_task(task, &about))
		return 0;
	*sleeper = (struct sleeper){ .message = MESSAGE_WAIT, .pid = about.pid, .tid = about.tid };
	bpf_get_task_stack(task, sleeper->kernel_frames, sizeof(sleeper->kernel_frames), 0);
	if (settings.names_waits)
		find_cause(&sleeper->cause, 0, task, &settings.subjects,
			   &(struct wanted_lock){ 0 });
	if (!(task->flags & PF_KTHREAD)) {
		note_registers(sleeper, task);
		walk_python(&(struct visit){ .task = task, .output = context->meta->seq }, task);
	}
	bpf_seq_write(context->meta->seq, sleeper, sizeof(*sleeper));
	return 0;
}
