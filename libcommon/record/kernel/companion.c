/* Runs when a sample is taken, and writes what the sample itself cannot hold into the same ring,
 * just ahead of it: Python's frames, and the far end of a deep stack. */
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
	return !copy(piece->data, bytes, address) ||
	       bpf_perf_event_output(copying->event, &output, BPF_F_CURRENT_CPU, piece,
				     __builtin_offsetof(struct stack_piece, data) + bytes) != 0;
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
