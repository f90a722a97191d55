/* The files that name a recording's code. Each is used only if it is the one that ran. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

#include "base/file.h"
#include "profile/machine.h"

static bool is_our_kernel(const struct machine *machine)
{
	const struct build_id *recorded =
		&machine->profile->objects.items[machine->kernel_object].id;
	const struct perfdata *file = &machine->file;
	struct utsname names;

	if (recorded->hex[0]) {
		struct build_id running = build_id_of_kernel();

		return build_id_matches(recorded, &running);
	}
	return file->release && file->host && uname(&names) == 0 &&
	       strcmp(file->release, names.release) == 0 && strcmp(file->host, names.nodename) == 0;
}

struct binary *machine_binary(struct machine *machine, uint32_t number)
{
	struct holding *holding = machine_holding(machine, number);
	struct object *object = &machine->profile->objects.items[number];
	const char *path = profile_text(machine->profile, object->path);

	if (holding->binary)
		return holding->binary;
	holding->binary = binary_open(&(struct binary_request){
		path, object->id, machine->reading->source->symfs, holding->pid, holding->inode,
		path[0] == '[' && is_our_kernel(machine) });
	if (holding->binary->state == BINARY_REBUILT) {
		object->trouble = "its build id has changed since the recording";
		reading_warn(
			machine->reading,
			"%s has another build id than the recorded %s, so its names are not used",
			path, object->id.hex);
	} else if (holding->binary->state == BINARY_MISSING) {
		object->trouble = "the file is not here, or cannot be read; see --symfs";
	} else {
		object->id = holding->binary->id;
		object->trouble = holding->binary->has_symtab
					  ? "no symbol covers the address"
					  : "it is stripped; install its debug symbols";
	}
	return holding->binary;
}

/* Takes over `path`. */
static bool open_plain(struct input *input, char *path)
{
	int fd = file_open_plain(path);

	free(path);
	if (fd >= 0)
		*input = input_from(fd, "");
	return fd >= 0;
}

/* A kernel lies elsewhere at each boot, as a whole; its modules lie anywhere. */
const struct symtab *machine_kernel(struct machine *machine)
{
	const struct build_id *id = &machine->profile->objects.items[machine->kernel_object].id;
	const char *given = machine->reading->source->kallsyms;
	struct input input;

	if (machine->kernel_tried)
		return &machine->kernel;
	machine->kernel_tried = true;
	machine->kernel_trouble =
		id->hex[0] || machine->file.release
			? "this is not the kernel that was recorded; give its symbols with --kallsyms"
			: "the recording does not say which kernel ran; if this one, use --kallsyms /proc/kallsyms";
	if (given ? !open_plain(&input, mem_string(given))
		  : !(is_our_kernel(machine) && open_plain(&input, mem_string("/proc/kallsyms"))) &&
			    !(id->hex[0] && open_plain(&input, build_id_cached(id, "kallsyms"))))
		return &machine->kernel;

	uint64_t address = symtab_read_kallsyms(&machine->kernel, &input,
						machine->anchor ? machine->anchor : "_text");

	input_close(&input);
	machine->kernel_shift =
		address && machine->anchor_address ? address - machine->anchor_address : 0;
	machine->kernel_trouble =
		machine->kernel.symbols.count ? "no symbol covers the address"
		: given ? "the file of --kallsyms has no addresses of functions"
			: "the kernel's addresses are hidden from this user; see kernel.kptr_restrict";
	return &machine->kernel;
}

uint32_t machine_jit_object(struct machine *machine, const struct process *process)
{
	char *path = mem_format("/tmp/perf-%" PRId64 ".map", process->pid),
	     *name = mem_format("[JIT] tid %" PRId64, process->pid);
	uint32_t number = profile_object(machine->profile, path, name, OBJECT_JIT, NULL);
	struct object *object = &machine->profile->objects.items[number];

	if (!object->trouble)
		object->trouble = "there is no jitdump or perf map; for Node.js, add --perf-prof";
	machine_holding(machine, number)->is_anonymous = true;
	free(path);
	free(name);
	return number;
}

static struct compiled *compiled_of(struct machine *machine, struct process *process)
{
	if (process->compiled)
		jit_free(&process->compiled->jit);
	else
		process->compiled = mem_alloc(1, sizeof(*process->compiled));
	*process->compiled = (struct compiled){ .object = machine_jit_object(machine, process) };
	return process->compiled;
}

static bool has_monotonic_times(const struct perfdata *file)
{
	return file->events.count && file->events.items[0].attr.use_clockid &&
	       file->events.items[0].attr.clockid == CLOCK_MONOTONIC;
}

/* A runtime maps its dump just before it writes the first record, which ties two clocks together.
 */
static void settle_clock(struct machine *machine, struct compiled *compiled, int64_t mapped_ns)
{
	if ((has_monotonic_times(&machine->file) && !compiled->jit.foreign_clock) ||
	    !compiled->jit.codes.count)
		return;
	compiled->clock_offset_ns =
		mapped_ns ? compiled->jit.codes.items[0].time_ns - mapped_ns : INT64_MAX / 2;
	if (!machine->told_of_clock)
		reading_warn(
			machine->reading,
			"the recording's clock is not the jitdump's, so code whose address was reused may have the wrong name; record with -k mono");
	machine->told_of_clock = true;
}

void machine_load_dump(struct machine *machine, struct process *process, const char *path,
		       int64_t time_ns)
{
	const struct source *source = machine->reading->source;
	const char *recording = machine->reading->input.name;
	struct input input;

	if ((process->compiled && process->compiled->from_dump) ||
	    (!open_plain(&input, mem_format("%s%s", source->symfs ? source->symfs : "", path)) &&
	     !open_plain(&input, mem_format("/proc/%" PRId64 "/root%s", process->pid, path)) &&
	     !open_plain(&input, mem_format("%.*s%s", (int)(basename(recording) - recording),
					    recording, basename(path)))))
		return;

	struct compiled *compiled = compiled_of(machine, process);

	compiled->from_dump = jit_read_dump(&compiled->jit, &input, source->lines);
	machine->profile->objects.items[compiled->object].trouble =
		"its jitdump has no code at the address";
	settle_clock(machine, compiled, time_ns);
	input_close(&input);
}

/* The last of NSpid is the pid that the process knows itself by. */
static int64_t own_pid_of(int64_t pid)
{
	char *path = mem_format("/proc/%" PRId64 "/status", pid);
	struct buf text = { 0 };
	const char *p = scan_find_key(file_read(AT_FDCWD, path, &text) ? text.data : "", "NSpid:");

	for (int64_t next; (next = scan_number(&p)) != GAP;)
		pid = next;
	buf_free(&text);
	free(path);
	return pid;
}

void machine_load_map(struct machine *machine, struct process *process)
{
	const char *symfs = machine->reading->source->symfs;
	struct compiled *compiled = compiled_of(machine, process);
	struct input input;

	if (!(symfs &&
	      open_plain(&input, mem_format("%s/tmp/perf-%" PRId64 ".map", symfs, process->pid))) &&
	    !open_plain(&input, mem_format("/proc/%" PRId64 "/root/tmp/perf-%" PRId64 ".map",
					   process->pid, own_pid_of(process->pid))) &&
	    !open_plain(&input, mem_format("/tmp/perf-%" PRId64 ".map", process->pid)))
		return;
	jit_read_map(&compiled->jit, &input);
	jit_advance(&compiled->jit, 0);
	machine->profile->objects.items[compiled->object].trouble =
		"its perf map has no code at the address";
	input_close(&input);
}
