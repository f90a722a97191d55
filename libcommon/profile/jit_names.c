/* Finding and reading the jitdump or perf map of a recorded process. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/strings.h"
#include "profile/machine.h"
#include "space/pinned.h"
#include "symbol/excerpt.h"

/* A file that grows is read anew each time, for no more than this share of the time. */
#define FOLLOW_NS (250 * NS_PER_MS)
#define FOLLOW_REST 20

uint32_t machine_jit_object(struct machine *machine, int64_t pid)
{
	char *path = jit_map_path(pid);
	uint32_t number = profile_jit_object(machine->profile, path, pid, NULL);
	struct object *object = &machine->profile->objects.items[number];

	if (!object->trouble)
		object->trouble = "there is no jitdump or perf map; for Node.js, add --perf-prof";
	free(path);
	return number;
}

static bool keeps_code(const struct machine *machine)
{
	return machine->import->options->code || machine->import->options->excerpts;
}

void machine_forget_jit(struct machine *machine, struct space_process *process)
{
	struct compiled *compiled = process->data;

	process->data = NULL;
	if (!compiled || !keeps_code(machine)) {
		compiled_free(compiled);
		return;
	}
	LIST_EACH(range, &process->maps.ranges) {
		struct address_range *copy = LIST_ADD(&compiled->mappings);

		*copy = *range;
		copy->value =
			machine_mapping(machine, &process->maps.mappings.items[range->value]) - 1;
	}
	*LIST_ADD(&machine->retired) = compiled;
}

static bool has_monotonic_times(const struct perfdata *file)
{
	return file->events.count && file->events.items[0].attr.use_clockid &&
	       file->events.items[0].attr.clockid == CLOCK_MONOTONIC;
}

/* A runtime maps its dump just before it writes the first record, which ties two clocks
 * together. */
static void settle_clock(struct machine *machine, struct compiled *compiled)
{
	if ((has_monotonic_times(&machine->file) && !compiled->jit.foreign_clock) ||
	    !compiled->jit.codes.count)
		return;
	compiled->clock_offset_ns =
		compiled->mapped_ns ? compiled->jit.codes.items[0].time_ns - compiled->mapped_ns
				    : INT64_MAX / 2;
	if (!machine->told_of_clock)
		import_warn(
			machine->import,
			"the recording's clock is not the jitdump's, so code whose address was reused may have the wrong name; record with -k mono");
	machine->told_of_clock = true;
}

/* Unless there is a file already. Takes over `path`. */
static void try_path(int *fd, char *path, int64_t pid, bool *distrusted)
{
	errno = 0;
	if (*fd < 0 && path)
		*fd = distrusted ? jit_open(path, pid) : file_open_plain(path);
	if (distrusted)
		*distrusted |= errno == EPERM;
	free(path);
}

static int open_names(const struct machine *machine, const struct compiled *compiled,
		      bool *distrusted)
{
	const struct profile_options *options = machine->import->options;
	const char *recording = machine->import->input.name;
	char *path = compiled->dump ? mem_string(compiled->dump) : jit_map_path(compiled->pid);
	int64_t pid = compiled->pid;
	int fd = -1;

	try_path(&fd, pinned_find(options->pinned, pid, path, NULL), pid, NULL);
	try_path(&fd, options->symfs ? mem_format("%s%s", options->symfs, path) : NULL, pid, NULL);
	if (compiled->dump) {
		try_path(&fd, options->symfs ? NULL : mem_string(path), pid, distrusted);
		try_path(&fd, mem_format("/proc/%" PRId64 "/root%s", pid, path), pid, distrusted);
		try_path(&fd, string_path_beside(recording, basename(path)), pid, distrusted);
	} else if (fd < 0) {
		fd = jit_open_map(pid);
		*distrusted = fd < 0 && errno == EPERM;
	}
	free(path);
	return fd;
}

/* Takes over the input. */
static void read_names(struct machine *machine, struct compiled *compiled, struct input *input)
{
	const struct profile_options *options = machine->import->options;

	jit_free(&compiled->jit);
	compiled->jit = (struct jit){ 0 };
	compiled->read_bytes = input->size;
	if (compiled->dump) {
		compiled->from_dump =
			jit_read_dump(&compiled->jit, input, options->lines || keeps_code(machine));
		settle_clock(machine, compiled);
	} else {
		jit_read_map(&compiled->jit, input);
	}
	buf_free(&input->held);
	if (keeps_code(machine) && compiled->dump)
		compiled->jit.store = *input;
	else
		input_close(input);
	machine->profile->objects.items[compiled->object].trouble =
		!compiled->dump ? "its perf map has no code at the address"
		: compiled->stale_ns
			? "its jitdump lags behind; to watch Node.js, use --perf-basic-prof"
			: "its jitdump has no code at the address";
}

/* What comes down a pipe may still be running, and its files growing. */
static bool is_growing(struct machine *machine)
{
	struct input *input = &machine->import->input;

	if (input->size >= 0 || machine->awaited)
		return false;
	if (machine->import->options->streams)
		return true;
	input_await_end(input);
	machine->awaited = true;
	return false;
}

void machine_follow_jit(struct machine *machine, struct space_process *process)
{
	struct compiled *compiled = process->data;
	int64_t start_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID);
	bool distrusted = false;
	struct input input = input_from(open_names(machine, compiled, &distrusted), "");

	/* A container's file is found only while it lives, so this is after opening. */
	compiled->stale_ns = is_growing(machine);
	if (machine->awaited && input.fd < 0)
		input.fd = open_names(machine, compiled, &distrusted);
	input = input_from(input.fd, "");
	if (input.fd >= 0 && input.size != compiled->read_bytes) {
		read_names(machine, compiled, &input);
		space_invalidate(&machine->space, process);
	} else {
		input_close(&input);
	}
	if (distrusted && !compiled->read_bytes)
		machine->profile->objects.items[compiled->object].trouble =
			"its perf map or jitdump is a link or another user's, in a shared folder; see --symfs";
	if (compiled->stale_ns)
		compiled->stale_ns =
			machine->space.now_ns +
			MAX(FOLLOW_NS,
			    FOLLOW_REST * (clock_now_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns));
}

static struct compiled *load(struct machine *machine, struct space_process *process,
			     const char *dump, int64_t mapped_ns)
{
	struct compiled *compiled = mem_alloc(1, sizeof(*compiled));

	machine_forget_jit(machine, process);
	*compiled = (struct compiled){ .object = machine_jit_object(machine, process->pid),
				       .pid = process->pid,
				       .mapped_ns = mapped_ns,
				       .key = mem_format("%" PRId64 " %" PRId64 " %s", process->pid,
							 mapped_ns, dump ? dump : ""),
				       .dump = dump ? mem_string(dump) : NULL };
	process->data = compiled;
	if (excerpt_take_jit(&compiled->jit,
			     machine_excerpt(machine, EXCERPT_JIT, compiled->key))) {
		compiled->from_dump = dump;
		machine->profile->objects.items[compiled->object].trouble =
			"nothing named the address when it was recorded";
	} else {
		machine_follow_jit(machine, process);
	}
	return compiled;
}

void machine_load_dump(struct machine *machine, struct space_process *process, const char *path,
		       int64_t time_ns)
{
	const struct compiled *compiled = process->data;

	if (compiled && compiled->from_dump)
		return;
	compiled = load(machine, process, path, time_ns);
	/* A perf map may yet do. */
	if (!compiled->from_dump && !compiled->stale_ns)
		machine_forget_jit(machine, process);
}

void machine_load_map(struct machine *machine, struct space_process *process)
{
	jit_advance(&load(machine, process, NULL, 0)->jit, 0);
}
