#include "record/weave.h"

/* Frames up to a mark, or one frame of a version that has no marks. */
struct run {
	const struct python_frame *first, *end, *next;
	uint64_t place; /* on the native stack; 0 if it has no mark */
};

static struct run run_at(const struct python_stack *python, const struct python_frame *first)
{
	const struct python_frame *last = python->frames + python->count, *end = first;

	if (python->minor < 11)
		return (struct run){ .first = first, .end = first + 1, .next = first + 1 };
	while (end < last && end->key)
		end++;
	return (struct run){ .first = first,
			     .end = end,
			     .next = end + (end < last),
			     .place = end < last ? (uint64_t)end->place : 0 };
}

static bool runs_in(const struct run *run, const struct native_frame *frame)
{
	return run->place ? frame->is_interpreter && run->place < frame->end : frame->is_loop;
}

static void add_run(address_list *chain, const struct run *run, struct python_names *names)
{
	for (const struct python_frame *frame = run->first; frame < run->end; frame++) {
		uint64_t address = python_names_address(names, frame);

		if (address)
			*LIST_ADD(chain) = address;
	}
}

/* A loop that is just starting or ending has no frame. Without marks only counting shows that. */
static size_t count_idle_loops(const struct native_stack *native, const struct python_stack *python)
{
	size_t loops = 0;

	if (python->minor >= 11 || !native->is_whole || !python->is_whole)
		return 0;
	LIST_EACH(frame, &native->frames)
		loops += frame->is_loop;
	return loops > python->count ? loops - python->count : 0;
}

/* The native frame that takes all runs which found no other: the outermost loop, or the last frame
 * of a stack that ends early. NULL if there is none. */
static const struct native_frame *find_last_host(const struct native_stack *native)
{
	const struct native_frame *host = NULL;

	LIST_EACH(frame, &native->frames)
		host = frame->is_loop || !native->is_whole ? frame : host;
	return host;
}

bool weave(address_list *chain, const struct native_stack *native,
	   const struct python_stack *python, struct python_names *names)
{
	const struct native_frame *last_host = python ? find_last_host(native) : NULL;

	if (!last_host) {
		LIST_EACH(frame, &native->frames)
			*LIST_ADD(chain) = frame->address;
		return native->is_whole;
	}

	const struct python_frame *end = python->frames + python->count;
	struct run run = run_at(python, python->frames);
	size_t idle = count_idle_loops(native, python);

	LIST_EACH(frame, &native->frames) {
		if (frame->is_stub)
			continue;
		*LIST_ADD(chain) = frame->address;
		if (idle && frame->is_loop) {
			idle--;
			continue;
		}
		for (bool first = true;
		     run.first < end && (frame >= last_host || (first && runs_in(&run, frame)));
		     first = false) {
			add_run(chain, &run, names);
			run = run_at(python, run.next);
		}
		if (run.first >= end && !python->is_whole)
			return false;
	}
	return native->is_whole;
}
