/* The files that name a recording's code. Each is used only if it is the one that ran. */
#include <stdlib.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "profile/machine.h"
#include "record/kept.h"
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

struct binary *machine_binary(struct machine *machine, uint32_t number)
{
	struct holding *holding = machine_holding(machine, number);
	struct object *object = &machine->profile->objects.items[number];
	const char *path = profile_text(machine->profile, object->path);

	if (holding->binary)
		return holding->binary;

	const struct source *source = machine->reading->source;
	char *held = kept_find(source->kept, holding->pid, path, &object->id);

	holding->key = mem_format("%s %s", object->id.hex, path);

	struct cursor excerpt = machine_excerpt(machine, EXCERPT_BINARY, holding->key);

	/* Without a build id, nothing says that the file at that path is still the one. */
	holding->binary = binary_open(&(struct binary_request){
		object->id.hex[0] || !cursor_left(&excerpt) ? path : "", object->id, source->symfs,
		holding->pid, holding->inode, held,
		path[0] == '[' && machine_has_our_kernel(machine) });
	excerpt_take_binary(holding->binary, excerpt);
	free(held);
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
static void load_kernel(struct machine *machine)
{
	const struct build_id *id = &machine->profile->objects.items[machine->kernel_object].id;
	const char *given = machine->reading->source->kallsyms;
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
	if (machine->kernel_shift &&
	    (ranges_find(&machine->kernel_mappings, address) != RANGES_NONE ||
	     ranges_find(&machine->own_kernel_mappings, address) == RANGES_NONE))
		return NULL;
	return symtab_find(&machine->kernel, address + machine->kernel_shift);
}
