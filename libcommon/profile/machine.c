#include "profile/machine.h"

#include <stdlib.h>

#include "space/records.h"
#include "symbol/fetch.h"

static void end_process(void *machine, struct space_process *process)
{
	machine_forget_jit(machine, process);
}

static void number_name(void *context, const char *name)
{
	profile_string(((struct machine *)context)->profile, name);
}

/* Names and objects are numbered as the records bring them, which is the order of ties. A stream
 * has no end, so there only those that samples have get a number. */
void machine_init(struct machine *machine, struct profile_import *import)
{
	const struct profile_options *options = import->options;

	machine->import = import;
	machine->profile = import->profile;
	/* A live view cannot wait for a server. */
	if (options->fetch_limit_ns && !options->streams)
		machine->fetcher = fetcher_open(options->fetch_limit_ns);
	machine->space = (struct space){
		.hooks = { .open_binary = machine_open_binary,
			   .process_ends = end_process,
			   .thread_named = options->streams ? NULL : number_name },
		.context = machine,
		.symfs = options->symfs,
		.pinned = options->pinned,
		.keeps_binaries = options->code || options->excerpts,
	};
}

uint32_t machine_comm(struct machine *machine, struct space_thread *thread)
{
	if (!thread->name_note)
		thread->name_note = profile_string(machine->profile, thread->name);
	return thread->name_note;
}

/* A module is [snd_hda] for snd-hda.ko.xz. */
static char *module_name(const char *path)
{
	const char *name = basename(path), *suffix = strstr(name, ".ko");
	char *plain = suffix && path[0] == '/' ? mem_format("[%.*s]", (int)(suffix - name), name)
					       : mem_string(name);

	for (char *dash; (dash = strchr(plain, '-'));)
		*dash = '_';
	return plain;
}

static uint32_t add_object(struct machine *machine, const struct dso *dso)
{
	struct profile *profile = machine->profile;

	if (dso->kind == DSO_ANONYMOUS)
		return machine_jit_object(machine, dso->pid);
	if (dso->kind == DSO_FILE)
		return profile_object(profile, dso->path, NULL,
				      profile_is_jit_name(basename(dso->path)) ? OBJECT_JIT
									       : OBJECT_NATIVE,
				      &dso->id);

	char *name = dso->kind == DSO_MODULE ? module_name(dso->path) : mem_string(dso->path);
	uint32_t object = profile_object(profile, dso->path, name, OBJECT_KERNEL, &dso->id);

	free(name);
	return object;
}

uint32_t machine_dso_object(struct machine *machine, struct dso *dso)
{
	if (!dso->note)
		dso->note = add_object(machine, dso);
	return dso->note;
}

uint32_t machine_object(struct machine *machine, const struct space_mapping *mapping)
{
	return mapping ? machine_dso_object(machine, mapping->dso) : PROFILE_NONE;
}

uint32_t machine_mapping(struct machine *machine, const struct space_mapping *mapping)
{
	if (!mapping)
		return 0;

	struct profile *profile = machine->profile;
	size_t number =
		intern_add(&machine->mapping_serials, &mapping->serial, sizeof(mapping->serial));
	uint32_t object = machine_object(machine, mapping);

	if (number == profile->mappings.count)
		*LIST_ADD(&profile->mappings) = (struct mapping){ .start = mapping->start,
								  .end = mapping->end,
								  .offset = mapping->offset,
								  .object = object };
	return (uint32_t)number + 1;
}

/* Its name is [kernel.kallsyms]_text, with that symbol's address for its offset. */
static void take_kernel(struct machine *machine, struct space_addition addition)
{
	machine->kernel_object = machine_object(machine, addition.mapping);
	if (machine->anchor)
		return;

	char *name = cursor_string(addition.name);

	machine->anchor = mem_string(strlen(name) > strlen(KERNEL_NAME) ? name + strlen(KERNEL_NAME)
									: "_text");
	machine->anchor_address = addition.mapping->offset;
	free(name);
}

void machine_take(struct machine *machine, const struct record *record)
{
	if (machine_take_python_name(machine, record))
		return;

	struct space_addition addition = space_take(&machine->space, &machine->file, record);
	const struct space_mapping *mapping = addition.mapping;

	if (!mapping)
		return;
	if (!machine->import->options->streams)
		machine_object(machine, mapping);
	if (mapping->dso->kind == DSO_KERNEL)
		take_kernel(machine, addition);
	else if (addition.process && mapping->executable && jit_is_dump(mapping->dso->path))
		machine_load_dump(machine, addition.process, mapping->dso->path, record->time_ns);
}

void machine_free(struct machine *machine)
{
	void *lists[] = { machine->events.items,   machine->anchor,
			  machine->answers,	   machine->detailed_answers.items,
			  machine->chains.items,   machine->places.items,
			  machine->excerpts.items, machine->python_functions.items };

	space_free(&machine->space);
	for (size_t i = 0; i < ARRAY_LEN(lists); i++)
		free(lists[i]);
	LIST_EACH(compiled, &machine->retired)
		compiled_free(*compiled);
	free(machine->retired.items);
	for (size_t i = 0; i < RECENT_STACKS; i++)
		free(machine->recent[i].steps.items);
	intern_free(&machine->excerpt_keys);
	intern_free(&machine->mapping_serials);
	intern_free(&machine->detailed);
	symtab_free(&machine->kernel);
	fetcher_close(machine->fetcher);
	perfdata_close(&machine->file);
}
