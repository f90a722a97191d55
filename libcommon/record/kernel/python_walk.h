/* The part of the probe that writes the Python frames of the thread that was sampled. They are on
 * the heap, so they would have changed by the time that the sample is read; and so might their
 * names, which therefore go along.
 *
 * Define these two before including it. Each is given the `event` that walk_python was, and says
 *whether it succeeded:
 *
 *	bool copy(void *event, void *to, __u32 bytes, __u64 address)	from the thread's memory
 *	bool emit(void *event, void *message, __u64 bytes)		to the reader
 */
#pragma once

#include "bpf/kernel/task.h"
#include "record/kernel/companion.h"

#define MAX_THREAD_STATES 8192
/* pthread_self() is the thread pointer on x86-64, and lies a little below it on arm64. */
#define THREAD_BLOCK_BYTES 4096
/* From 3.12, an owner of this or more marks a frame on the C stack, which runs no code. */
#define OWNED_BY_C_STACK 3

/* The steps of a loop keep their state here, where the verifier does not trace it. */
struct walk {
	struct python_process process;
	__u64 thread_pointer, interpreter, thread, frame, cframe;
	__u64 last_code, last_key;
	__u8 code[CPYTHON_CODE_BYTES];
	struct python_stack stack;
};

struct loop {
	void *event;
	struct walk *walk;
};

MAP(processes, BPF_MAP_TYPE_HASH, __u32, struct python_process, 0);
MAP(walks, BPF_MAP_TYPE_PERCPU_ARRAY, __u32, struct walk, 0);
MAP(codes, BPF_MAP_TYPE_PERCPU_ARRAY, __u32, struct python_code, 0);
/* Two caches in which a new entry replaces whatever is in its slot. They take no lock, since this
 * may run in an NMI or within the scheduler. */
MAP(told_codes, BPF_MAP_TYPE_ARRAY, __u32, __u64, 0);
MAP(thread_states, BPF_MAP_TYPE_ARRAY, __u32, __u64, 0);

/* 0 if it cannot be read. */
static __always_inline __u64 peek(const struct loop *loop, __u64 address)
{
	__u64 value = 0;

	copy(loop->event, &value, sizeof(value), address);
	return value;
}

static __always_inline __u64 code_member(const struct walk *walk, __u64 offset)
{
	return offset <= CPYTHON_CODE_BYTES - 8 ? *(const __u64 *)(walk->code + offset) : 0;
}

static __always_inline bool copy_text(const struct loop *loop, struct python_text *text,
				      __u64 string, const struct cpython_layout *layout)
{
	__u64 state = peek(loop, string + CPYTHON_STATE_AT), width = state >> 2 & 7,
	      bytes = peek(loop, string + CPYTHON_LENGTH_AT) * width;
	bool is_ascii = state >> 6 & 1;

	barrier_var(bytes);
	if (bytes > PYTHON_TEXT_BYTES)
		bytes = PYTHON_TEXT_BYTES;
	text->width = width;
	text->bytes = bytes;
	return width && copy(loop->event, text->data, bytes,
			     string + (is_ascii ? layout->ascii_header : layout->wide_header));
}

static __always_inline bool tell_code(const struct loop *loop, __u64 key)
{
	const struct walk *walk = loop->walk;
	const struct cpython_layout *layout = &walk->process.layout;
	struct python_code *code = bpf_map_lookup_elem(&codes, &(__u32){ 0 });
	__u64 lines = code_member(walk, layout->code_lines);

	if (!code || !copy_text(loop, &code->name, code_member(walk, layout->code_name), layout) ||
	    !copy_text(loop, &code->file, code_member(walk, layout->code_file), layout))
		return false;

	__u64 bytes = peek(loop, lines + CPYTHON_LENGTH_AT);

	if (bytes > PYTHON_LINES_BYTES)
		bytes = PYTHON_LINES_BYTES;
	barrier_var(bytes);
	code->message = MESSAGE_PYTHON_CODE;
	code->minor = layout->minor;
	code->key = key;
	code->first_line = code_member(walk, layout->code_first_line);
	code->line_bytes =
		copy(loop->event, code->lines, bytes, lines + CPYTHON_BYTES_AT) ? bytes : 0;
	return emit(loop->event, code, __builtin_offsetof(struct python_code, lines) + bytes);
}

/* 0 if there is no code object at that address. */
static __always_inline __u64 key_of(const struct loop *loop, __u64 code)
{
	struct walk *walk = loop->walk;
	const struct cpython_layout *layout = &walk->process.layout;

	if (code == walk->last_code)
		return walk->last_key;
	if (!copy(loop->event, walk->code, sizeof(walk->code), code) ||
	    code_member(walk, CPYTHON_TYPE_AT) != walk->process.code_type)
		return 0;

	__u64 key = mix(code, peek(loop, code_member(walk, layout->code_name) + CPYTHON_HASH_AT));

	key = mix(key, code_member(walk, layout->code_file));
	key = mix(key, code_member(walk, layout->code_lines));
	key = mix(key, (__u32)code_member(walk, layout->code_first_line)) | 1ULL << 63;

	__u64 *slot = bpf_map_lookup_elem(&told_codes, &(__u32){ key % PYTHON_CODE_SLOTS });

	if (slot && *slot != key && tell_code(loop, key))
		*slot = key;
	walk->last_code = code;
	walk->last_key = key;
	return key;
}

static __always_inline bool add_frame(struct python_stack *stack, __u64 key, __u64 place)
{
	__u64 count = stack->count;

	barrier_var(count);
	if (count >= PYTHON_MAX_FRAMES)
		return false;
	stack->frames[count] = (struct python_frame){ .key = key, .place = (__s64)place };
	stack->count = count + 1;
	return true;
}

/* A step of a loop returns 1 to end it. */
static long take_frame(__u32 step, const struct loop *loop)
{
	struct walk *walk = loop->walk;
	const struct cpython_layout *layout = &walk->process.layout;
	__u64 frame = walk->frame;
	__u8 mark = layout->minor >= 11 ? peek(loop, frame + layout->frame_mark - 7) >> 56 : 0;

	(void)step;
	if ((walk->stack.is_whole = !frame))
		return 1;
	walk->frame = peek(loop, frame + layout->frame_previous);
	if (layout->minor >= 12 && mark >= OWNED_BY_C_STACK)
		return !add_frame(&walk->stack, 0, frame);

	/* From 3.14 a reference has tags in its lowest bits. */
	__u64 code = peek(loop, frame + layout->frame_code) & ~7ULL, key = key_of(loop, code),
	      place = peek(loop, frame + layout->frame_instruction);

	place = layout->minor >= 11 ? place - code - layout->code_instructions
				    : (__s64)(__s32)place * (layout->minor == 10 ? 2 : 1);
	if (!key || !add_frame(&walk->stack, key, place))
		return 1;
	if (layout->minor != 11 || !mark)
		return 0;
	place = walk->cframe;
	walk->cframe = peek(loop, place + layout->cframe_previous);
	return !add_frame(&walk->stack, 0, place);
}

/* Whether `thread` is the state of the sampled thread, and has a frame. Which thread holds the GIL
 * says nothing: one in zlib runs without it. */
static __always_inline bool try_thread(const struct loop *loop)
{
	struct walk *walk = loop->walk;
	const struct cpython_layout *layout = &walk->process.layout;

	if (walk->thread_pointer - peek(loop, walk->thread + layout->thread_id) >=
	    THREAD_BLOCK_BYTES)
		return false;
	walk->frame = walk->cframe = peek(loop, walk->thread + layout->current);
	if (layout->minor == 11 || layout->minor == 12)
		walk->frame = peek(loop, walk->cframe + layout->cframe_current);
	return walk->frame;
}

static long search_threads(__u32 step, const struct loop *loop)
{
	struct walk *walk = loop->walk;
	const struct cpython_layout *layout = &walk->process.layout;

	(void)step;
	if (walk->thread) {
		if (try_thread(loop))
			return 1;
		walk->thread = peek(loop, walk->thread + layout->next_thread);
		return 0;
	}
	if (!walk->interpreter)
		return 1;
	walk->thread = peek(loop, walk->interpreter + layout->first_thread);
	walk->interpreter = peek(loop, walk->interpreter + layout->next_interpreter);
	return 0;
}

static __always_inline bool find_first_frame(struct loop *loop, __u32 tid)
{
	struct walk *walk = loop->walk;
	__u64 *known = bpf_map_lookup_elem(&thread_states, &(__u32){ tid % PYTHON_THREAD_SLOTS });

	if (!known)
		return false;
	walk->frame = 0;
	walk->thread = *known;
	if (try_thread(loop))
		return true;
	walk->thread = 0;
	walk->interpreter =
		peek(loop, walk->process.runtime + walk->process.layout.first_interpreter);
	bpf_loop(MAX_THREAD_STATES, search_threads, loop, 0);
	*known = walk->thread;
	return walk->frame;
}

static __always_inline const struct python_process *process_of(struct task_struct *task)
{
	return bpf_map_lookup_elem(
		&processes, &(__u32){ task_id_in_namespace(BPF_CORE_READ(task, group_leader)) });
}

static __always_inline void walk_python(void *event, struct task_struct *task)
{
	const struct python_process *process = process_of(task);
	struct loop loop = { .event = event, .walk = bpf_map_lookup_elem(&walks, &(__u32){ 0 }) };
	struct walk *walk = loop.walk;

	/* The reader has yet to hear of a process that was just forked. In any other child, those
	 * addresses lead to no thread. */
	if (!process)
		process = process_of(BPF_CORE_READ(task, real_parent));
	if (!process || !walk)
		return;
	walk->process = *process;
	walk->thread_pointer = task_thread_pointer(task);
	if (!find_first_frame(&loop, BPF_CORE_READ(task, pid)))
		return;
	walk->last_code = walk->last_key = 0;
	walk->stack.message = MESSAGE_PYTHON_STACK;
	walk->stack.minor = process->layout.minor;
	walk->stack.count = walk->stack.is_whole = 0;
	bpf_loop(PYTHON_MAX_FRAMES + 1, take_frame, &loop, 0);

	__u64 count = walk->stack.count;

	barrier_var(count);
	if (count <= PYTHON_MAX_FRAMES)
		emit(event, &walk->stack,
		     __builtin_offsetof(struct python_stack, frames) +
			     count * sizeof(struct python_frame));
}
