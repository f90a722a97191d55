#include "profile/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#define KSYMBOL_GONE 1

static size_t number_of(struct id_index *index, int64_t id)
{
	size_t slot = (uint64_t)id % ARRAY_LEN(index->recent);

	if (!index->recent[slot].number || index->recent[slot].id != id) {
		index->recent[slot].id = id;
		index->recent[slot].number = intern_add(&index->ids, &id, sizeof(id)) + 1;
	}
	return index->recent[slot].number - 1;
}

struct process *machine_process(struct machine *machine, int64_t pid)
{
	size_t number = number_of(&machine->pids, pid);

	if (number == machine->processes.count) {
		struct process *process = mem_alloc(1, sizeof(*process));

		*process = (struct process){ pid, .era = ++machine->eras };
		*LIST_ADD(&machine->processes) = process;
	}
	return machine->processes.items[number];
}

static struct thread nameless(struct machine *machine, int64_t tid)
{
	char *name = tid ? mem_format(":%" PRId64, tid == GAP ? -1 : tid) : mem_string("swapper");
	struct thread thread = { profile_string(machine->profile, name), !tid };

	free(name);
	return thread;
}

struct thread *machine_thread(struct machine *machine, int64_t tid)
{
	size_t number = number_of(&machine->tids, tid);

	if (number == machine->threads.count)
		*LIST_ADD(&machine->threads) = nameless(machine, tid);
	return &machine->threads.items[number];
}

struct holding *machine_holding(struct machine *machine, uint32_t object)
{
	while (machine->holdings.count <= object)
		LIST_ADD(&machine->holdings)->pid = GAP;
	return &machine->holdings.items[object];
}

static void take_comm(struct machine *machine, struct cursor body)
{
	cursor_take(&body, 4);

	int64_t tid = (int32_t)cursor_u32(&body);
	char *name = cursor_string(body);
	uint32_t comm = profile_string(machine->profile, name);

	struct thread *thread = machine_thread(machine, tid);

	thread->comm = comm;
	thread->named = true;
	free(name);
}

/* For a process that was there before the recording, perf makes up a fork, and then lists its
 * mappings. */
static void take_fork(struct machine *machine, const struct record *record)
{
	struct cursor body = record->body;
	int64_t pid = (int32_t)cursor_u32(&body), parent_pid = (int32_t)cursor_u32(&body);
	int64_t tid = (int32_t)cursor_u32(&body);
	struct thread parent = *machine_thread(machine, (int32_t)cursor_u32(&body));
	struct thread child =
		parent.named ? (struct thread){ parent.comm, true } : nameless(machine, tid);

	*machine_thread(machine, tid) = child;
	if (pid == parent_pid || pid != tid)
		return;

	struct process *process = machine_process(machine, pid),
		       *from = machine_process(machine, parent_pid);

	machine_forget_jit(machine, process);
	process->mappings.count = 0;
	process->era = ++machine->eras;
	if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC))
		LIST_EACH(range, &from->mappings)
			*LIST_ADD(&process->mappings) = *range;
}

static void take_exit(struct machine *machine, struct cursor body)
{
	cursor_take(&body, 8);

	struct thread *thread = machine_thread(machine, (int32_t)cursor_u32(&body));

	thread->ended = true;
	thread->left_ns = 0;
}

static struct build_id recorded_id(const struct machine *machine, const char *path)
{
	size_t number = intern_find(&machine->file.built_paths, path, strlen(path));
	const struct recorded_build_id *id =
		number == INTERN_NONE ? NULL : &machine->file.build_ids.items[number];

	return id ? build_id_from(cursor_over(id->bytes, id->length)) : (struct build_id){ "" };
}

static void add_mapping(struct machine *machine, range_list *ranges, struct mapping mapping)
{
	ranges_set(ranges, mapping.start, mapping.end - mapping.start,
		   machine->profile->mappings.count);
	*LIST_ADD(&machine->profile->mappings) = mapping;
}

static void kernel_changed(struct machine *machine)
{
	if (machine->answers)
		LIST_EACH(process, &machine->processes)
			(*process)->era = ++machine->eras;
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

/* The kernel's own is called [kernel.kallsyms]_text, with that symbol's address for its offset. */
static void take_kernel_mapping(struct machine *machine, struct mapping mapping, const char *path,
				struct build_id id)
{
	bool own = strncmp(path, KERNEL_NAME, strlen(KERNEL_NAME) - 1) == 0;
	char *name = own ? mem_string(KERNEL_NAME) : module_name(path);

	if (!id.hex[0])
		id = recorded_id(machine, own ? KERNEL_NAME : path);
	if (own && !machine->anchor) {
		machine->anchor = mem_string(
			strlen(path) > strlen(KERNEL_NAME) ? path + strlen(KERNEL_NAME) : "_text");
		machine->anchor_address = mapping.offset;
	}
	/* Trampolines for entering the kernel have a bare name, and are part of it. */
	if (own || path[0] == '/' || path[0] == '[')
		mapping.object = profile_object(machine->profile, own ? KERNEL_NAME : path, name,
						OBJECT_KERNEL, &id);
	if (own)
		machine->kernel_object = mapping.object;
	else if (mapping.object)
		add_mapping(machine, &machine->kernel_mappings, mapping);
	if (own)
		add_mapping(machine, &machine->own_kernel_mappings, mapping);
	kernel_changed(machine);
	free(name);
}

static void take_mapping(struct machine *machine, const struct record *record)
{
	struct cursor body = record->body, identity = cursor_over("", 0);
	int64_t pid = (int32_t)cursor_u32(&body);
	bool code = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct build_id id = { "" };
	struct mapping mapping;

	cursor_take(&body, 4);
	mapping = (struct mapping){ .start = cursor_u64(&body) };
	mapping.end = mapping.start + cursor_u64(&body);
	mapping.end = mapping.end < mapping.start ? UINT64_MAX : mapping.end;
	mapping.offset = cursor_u64(&body);
	if (record->type == PERF_RECORD_MMAP2) {
		identity = cursor_take(&body, 24);
		code = cursor_u32(&body) & PROT_EXEC;
		cursor_take(&body, 4);
	}
	if (record->misc & MISC_MMAP_BUILD_ID) {
		struct cursor head = cursor_take(&identity, 4);

		id = build_id_from(
			cursor_take(&identity, MIN(cursor_left(&head) ? head.at[0] : 0, 20)));
		cursor_fail(&identity);
	}
	if (body.failed || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
	    mode == PERF_RECORD_MISC_GUEST_USER)
		return;

	char *path = cursor_string(body);
	struct process *process =
		mode == PERF_RECORD_MISC_KERNEL ? NULL : machine_process(machine, pid);

	if (!process) {
		take_kernel_mapping(machine, mapping, path, id);
	} else {
		id = id.hex[0] ? id : recorded_id(machine, path);
		mapping.object = code && jit_is_anonymous(path)
					 ? machine_jit_object(machine, process)
					 : profile_object(machine->profile, path, NULL,
							  strncmp(basename(path), "jitted-", 7) == 0
								  ? OBJECT_JIT
								  : OBJECT_NATIVE,
							  &id);
		cursor_take(&identity, 8);
		machine_holding(machine, mapping.object)->pid = pid;
		machine_holding(machine, mapping.object)->inode = cursor_u64(&identity);
		add_mapping(machine, &process->mappings, mapping);
		process->era = ++machine->eras;
		if (code && jit_is_dump(path))
			machine_load_dump(machine, process, path, record->time_ns);
	}
	free(path);
}

static void take_kernel_symbol(struct machine *machine, struct cursor body)
{
	struct mapping mapping = { .start = cursor_u64(&body) };

	mapping.end = mapping.start + cursor_u32(&body);
	cursor_take(&body, 2);
	if (cursor_u16(&body) & KSYMBOL_GONE || body.failed || mapping.end < mapping.start)
		return;

	char *name = cursor_string(body);

	mapping.object = profile_object(machine->profile, name, name, OBJECT_KERNEL, NULL);
	machine_holding(machine, mapping.object)->is_one_function = true;
	add_mapping(machine, &machine->kernel_mappings, mapping);
	kernel_changed(machine);
	free(name);
}

void machine_take(struct machine *machine, const struct record *record)
{
	if (record->type == PERF_RECORD_COMM)
		take_comm(machine, record->body);
	else if (record->type == PERF_RECORD_FORK)
		take_fork(machine, record);
	else if (record->type == PERF_RECORD_EXIT)
		take_exit(machine, record->body);
	else if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
		take_mapping(machine, record);
	else if (record->type == PERF_RECORD_KSYMBOL)
		take_kernel_symbol(machine, record->body);
}

void machine_free(struct machine *machine)
{
	void *lists[] = { machine->events.items,
			  machine->threads.items,
			  machine->kernel_mappings.items,
			  machine->own_kernel_mappings.items,
			  machine->anchor,
			  machine->answers,
			  machine->detailed_answers.items,
			  machine->chains.items,
			  machine->places.items };

	for (size_t i = 0; i < ARRAY_LEN(lists); i++)
		free(lists[i]);
	LIST_EACH(process, &machine->processes) {
		compiled_free((*process)->compiled);
		free((*process)->mappings.items);
		free(*process);
	}
	LIST_EACH(compiled, &machine->retired)
		compiled_free(*compiled);
	free(machine->retired.items);
	free(machine->excerpts.items);
	intern_free(&machine->excerpt_keys);
	LIST_EACH(holding, &machine->holdings) {
		binary_close(holding->binary);
		free(holding->key);
	}
	for (size_t i = 0; i < RECENT_STACKS; i++)
		free(machine->recent[i].steps.items);
	free(machine->processes.items);
	free(machine->holdings.items);
	intern_free(&machine->pids.ids);
	intern_free(&machine->tids.ids);
	intern_free(&machine->detailed);
	symtab_free(&machine->kernel);
	perfdata_close(&machine->file);
}
