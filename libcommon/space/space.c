#include "space/space.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/scan.h"

static struct space_thread *thread_new(const struct space *space, int64_t tid)
{
	struct space_thread *thread = mem_alloc(1, sizeof(*thread));

	*thread = (struct space_thread){
		.tid = tid,
		.pid = GAP,
		.name = tid ? mem_format(":%" PRId64, tid == GAP ? -1 : tid)
			    : mem_string("swapper"),
		.named = !tid,
	};
	if (space->hooks.thread_named)
		space->hooks.thread_named(space->context, thread->name);
	return thread;
}

/* Samples bring the same few ids again and again, so the recent ones need no hashing. */
struct space_thread *space_thread(struct space *space, int64_t pid, int64_t tid)
{
	struct space_thread **recent = &space->recent_threads[(uint64_t)tid % SPACE_RECENT];

	if (!*recent || (*recent)->tid != tid) {
		void **slot = space_index_slot(&space->threads, &tid, sizeof(tid));

		*recent = *slot = *slot ? *slot : thread_new(space, tid);
	}

	struct space_thread *thread = *recent;

	/* Late in its exit, the kernel reports an id of -1. */
	if (pid > 0 && tid > 0)
		thread->pid = pid;
	if (thread->expires_ns)
		thread->expires_ns = MAX(thread->expires_ns, space->now_ns + SPACE_LINGER_NS);
	return thread;
}

static struct space_process *process_new(struct space *space, int64_t pid)
{
	struct space_process *process = mem_alloc(1, sizeof(*process));

	process->pid = pid;
	space_invalidate(space, process);
	return process;
}

struct space_process *space_process(struct space *space, int64_t pid)
{
	struct space_process **recent = &space->recent_processes[(uint64_t)pid % SPACE_RECENT];

	if (!*recent || (*recent)->pid != pid) {
		void **slot = space_index_slot(&space->processes, &pid, sizeof(pid));

		*recent = *slot = *slot ? *slot : process_new(space, pid);
	}
	if ((*recent)->generation < space->kernel_generation)
		space_invalidate(space, *recent);
	return *recent;
}

void space_invalidate(struct space *space, struct space_process *process)
{
	process->generation = ++space->generations;
}

void space_reset_process(struct space *space, struct space_process *process)
{
	if (space->hooks.process_ends)
		space->hooks.process_ends(space->context, process);
	maps_free(&process->maps);
	process->leader_ended = false;
	space_invalidate(space, process);
}

static void thread_free(struct space_thread *thread)
{
	free(thread->name);
	free(thread->data);
	free(thread);
}

static void process_free(struct space *space, struct space_process *process)
{
	space_reset_process(space, process);
	free(process);
}

static bool release_thread(void *context, void *item)
{
	struct space *space = context;
	struct space_thread *thread = item;

	if (thread->expires_ns && thread->expires_ns <= space->now_ns) {
		thread_free(thread);
		return true;
	}

	struct space_process *process =
		space_index_find(&space->processes, &thread->pid, sizeof(thread->pid));

	if (process)
		process->alive_in = space->sweeps;
	space->has_garbage |= thread->expires_ns != 0;
	return false;
}

/* Until its leader has ended, a process has a thread, whether or not a record has shown it. */
static bool release_process(void *context, void *item)
{
	struct space *space = context;
	struct space_process *process = item;

	if (process->leader_ended && process->alive_in != space->sweeps) {
		process_free(space, process);
		return true;
	}
	maps_mark(&process->maps, space->sweeps);
	return false;
}

static void sweep(struct space *space)
{
	space->sweeps++;
	space->has_garbage = false;
	memset(space->recent_threads, 0, sizeof(space->recent_threads));
	memset(space->recent_processes, 0, sizeof(space->recent_processes));
	space_index_sweep(&space->threads, release_thread, space);
	space_index_sweep(&space->processes, release_process, space);
	maps_mark(&space->kernel, space->sweeps);
	maps_mark(&space->modules, space->sweeps);
	dsos_sweep(&space->dsos, space->sweeps,
		   space->keeps_binaries ? SIZE_MAX : DSO_IDLE_BINARIES);
}

void space_advance(struct space *space, int64_t time_ns)
{
	space->now_ns = MAX(space->now_ns, time_ns);
	if (!space->has_garbage || space->now_ns < space->next_sweep_ns)
		return;
	space->next_sweep_ns = space->now_ns + SPACE_LINGER_NS / 2;
	sweep(space);
}

void space_free(struct space *space)
{
	LIST_EACH(thread, &space->threads.items)
		thread_free(*thread);
	LIST_EACH(process, &space->processes.items)
		process_free(space, *process);
	space_index_free(&space->threads);
	space_index_free(&space->processes);
	maps_free(&space->kernel);
	maps_free(&space->modules);
	dsos_free(&space->dsos);
}

static struct binary *open_binary(const struct space *space, struct dso *dso)
{
	char *pinned = pinned_find(space->pinned, dso->pid, dso->path, &dso->id);
	struct binary_request request = { .path = dso->path,
					  .id = dso->id,
					  .symfs = space->symfs,
					  .pid = dso->pid,
					  .inode = dso->inode,
					  .pinned = pinned,
					  .same_kernel = true };
	struct binary *binary = space->hooks.open_binary
					? space->hooks.open_binary(space->context, dso, &request)
					: binary_open(&request);

	free(pinned);
	return binary;
}

struct binary *space_binary_at(struct space *space, const struct space_mapping *mapping,
			       uint64_t ip, uint64_t *address)
{
	if (!mapping || mapping->dso->kind != DSO_FILE)
		return NULL;

	struct dso *dso = mapping->dso;

	if (!dso->binary)
		dso->binary = open_binary(space, dso);
	*address = binary_address(dso->binary, ip - mapping->start + mapping->offset);
	return dso->binary;
}
