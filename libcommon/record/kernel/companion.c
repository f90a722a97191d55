/* Runs when a sample is taken, and writes what the sample itself cannot hold into the same ring,
 * just ahead of it: Python's frames, the far end of a deep stack, and the cause of a wait. */
#include "wait/kernel/find_cause.h"

MAP(output, BPF_MAP_TYPE_PERF_EVENT_ARRAY, __u32, __u32, 0);

static __always_inline bool copy(void *event, void *to, __u32 bytes, __u64 address)
{
	(void)event;
	return bpf_probe_read_user(to, bytes, (const void *)address) == 0;
}

static __always_inline bool emit(void *event, void *message, __u64 bytes)
{
	return bpf_perf_event_output(event, &output, BPF_F_CURRENT_CPU, message, bytes) == 0;
}

#include "record/kernel/python_walk.h"

SETTINGS(struct companion_settings);

MAP(pieces, BPF_MAP_TYPE_PERCPU_ARRAY, __u32, struct stack_piece, 0);

struct copying {
	void *event;
	__u64 start, end;
};

static long copy_piece(__u32 step, const struct copying *copying)
{
	struct stack_piece *piece = bpf_map_lookup_elem(&pieces, &(__u32){ 0 });
	__u64 address = copying->start + (__u64)step * STACK_PIECE_BYTES,
	      bytes = copying->end - address;

	if (!piece || address >= copying->end)
		return 1;
	barrier_var(bytes);
	if (bytes > STACK_PIECE_BYTES)
		bytes = STACK_PIECE_BYTES;
	piece->message = MESSAGE_STACK_PIECE;
	piece->bytes = bytes;
	piece->address = address;
	return !copy(copying->event, piece->data, bytes, address) ||
	       !emit(copying->event, piece, __builtin_offsetof(struct stack_piece, data) + bytes);
}

/* The first thread's stack ends where the kernel has noted, and any other's at its thread pointer.
 * Nothing is copied unless that makes the stack whole. */
static __always_inline void copy_deep_stack(void *event, struct task_struct *task)
{
	struct pt_regs *registers = (void *)bpf_task_pt_regs(bpf_get_current_task_btf());
	__u64 start = BPF_CORE_READ(registers, sp), end = BPF_CORE_READ(task, mm, start_stack);

	if (!end)
		return;
	if (end - start > DEEPEST_STACK_BYTES)
		end = task_thread_pointer(task);
	if (end - start > settings.copied_bytes && end - start <= DEEPEST_STACK_BYTES)
		bpf_loop(DEEPEST_STACK_BYTES / STACK_PIECE_BYTES, copy_piece,
			 &(struct copying){ .event = event,
					    .start = start + settings.copied_bytes,
					    .end = end },
			 0);
}

/* Returning 1 lets the sample be written. */
SEC("perf_event")
int on_sample(void *event)
{
	struct task_struct *task = (void *)bpf_get_current_task();

	walk_python(event, task);
	copy_deep_stack(event, task);
	return 1;
}

/* In its place at a context switch, if waits are to be named. */
SEC("perf_event")
int on_switch(void *event)
{
	struct wait_message message = { .message = MESSAGE_WAIT };
	struct task_struct *task = (void *)bpf_get_current_task();

	walk_python(event, task);
	copy_deep_stack(event, task);
	find_cause(&message.cause, event, bpf_get_current_task_btf(), &settings.subjects,
		   &(struct wanted_lock){ 0 });
	emit(event, &message, sizeof(message));
	return 1;
}
