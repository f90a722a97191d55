/* The files that name a recording's code. Each is used only if it is the one that ran. */
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "profile/machine.h"
#include "symbol/excerpt.h"

bool machine_has_our_kernel(const struct machine *machine)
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

char *machine_binary_key(const struct dso *dso)
{
	return mem_format("%s %s", dso->id.hex, dso->path);
}

static void note_trouble(struct machine *machine, struct dso *dso, const struct binary *binary)
{
	static const char rebuilt[] = "its build id has changed since the recording";
	uint32_t number = machine_dso_object(machine, dso);
	struct object *object = &machine->profile->objects.items[number];

	if (binary->state == BINARY_MISSING) {
		object->trouble = "the file is not here, or cannot be read; see --symfs";
	} else if (binary->state == BINARY_FOUND) {
		object->id = binary->id;
		object->trouble =
			binary->has_symtab
				? "no symbol covers the address"
				: "it is stripped; install its debug symbols, or set DEBUGINFOD_URLS";
	} else if (object->trouble != rebuilt) {
		object->trouble = rebuilt;
		import_warn(
			machine->import,
			"%s has another build id than the recorded %s, so its names are not used; precord --embed keeps them",
			dso->path, dso->id.hex);
	}
}

struct binary *machine_open_binary(void *context, struct dso *dso, struct binary_request *request)
{
	struct machine *machine = context;
	const struct profile_options *options = machine->import->options;
	char *key = machine_binary_key(dso);
	struct cursor excerpt = machine_excerpt(machine, EXCERPT_BINARY, key);

	free(key);
	request->same_kernel = dso->path[0] == '[' && machine_has_our_kernel(machine);
	request->fetcher = machine->fetcher;
	request->wants_lines = options->lines || options->inlines || options->code;

	struct binary *binary = binary_open(request);

	/* Without a build id, only its bytes say that the file at that path is still the one. */
	if (!dso->id.hex[0] && cursor_left(&excerpt) && binary->code &&
	    !excerpt_is_of(binary, excerpt)) {
		binary_close(binary);
		binary = binary_open(&(struct binary_request){ .path = basename(dso->path) });
	}
	excerpt_take_binary(binary, excerpt);
	note_trouble(machine, dso, binary);
	return binary;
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
static void load_kernel(struct machine *machine)
{
	const struct build_id *id = &machine->profile->objects.items[machine->kernel_object].id;
	const char *given = machine->import->options->kallsyms;
	struct input input;

	machine->kernel_tried = true;
	machine->kernel_trouble = "no symbol covers the address";
	if (!given &&
	    excerpt_take_symbols(&machine->kernel, machine_excerpt(machine, EXCERPT_KERNEL, "")))
		return;
	machine->kernel_trouble =
		id->hex[0] || machine->file.release
			? "this is not the kernel that was recorded; give its symbols with --kallsyms"
			: "the recording does not say which kernel ran; if this one, use --kallsyms /proc/kallsyms";
	if (given ? !open_plain(&input, mem_string(given))
		  : !(machine_has_our_kernel(machine) &&
		      open_plain(&input, mem_string("/proc/kallsyms"))) &&
			    !(id->hex[0] && open_plain(&input, build_id_cached(id, "kallsyms"))))
		return;

	uint64_t address = symtab_read_kallsyms(&machine->kernel, &input,
						machine->anchor ? machine->anchor : "_text");

	input_close(&input);
	machine->kernel_shift =
		address && machine->anchor_address ? address - machine->anchor_address : 0;
	machine->kernel_trouble =
		machine->kernel.symbols.count ? "no symbol covers the address"
		: given ? "the file of --kallsyms has no addresses of functions"
			: "the kernel's addresses are hidden from this user; see kernel.kptr_restrict";
}

struct symbol *machine_kernel_symbol(struct machine *machine, uint64_t address)
{
	if (!machine->kernel_tried)
		load_kernel(machine);
	if (machine->kernel_shift && (maps_find(&machine->space.modules, address) ||
				      !maps_find(&machine->space.kernel, address)))
		return NULL;
	return symtab_find(&machine->kernel, address + machine->kernel_shift);
}

void machine_hand_over_code(struct machine *machine, struct code *code)
{
	struct utsname names;

	LIST_EACH(item, &machine->space.dsos.items) {
		struct dso *dso = *item;

		while (code->binaries.count <= dso->note)
			*LIST_ADD(&code->binaries) = NULL;
		if (dso->binary)
			SWAP(code->binaries.items[dso->note], dso->binary);
	}
	LIST_EACH(process, &machine->space.processes.items)
		machine_forget_jit(machine, *process);
	while (machine->retired.count)
		*LIST_ADD(&code->jits) = machine->retired.items[--machine->retired.count];
	code->kernel_is_ours = machine->kernel.symbols.count && machine_has_our_kernel(machine);
	SWAP(code->kernel, machine->kernel);
	if (machine->file.machine || uname(&names) == 0)
		code->machine =
			mem_string(machine->file.machine ? machine->file.machine : names.machine);
}
