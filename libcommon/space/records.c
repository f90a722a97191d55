#include "space/records.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "symbol/jit.h"

#define KSYMBOL_GONE 1

/* PERF_RECORD_MMAP or MMAP2. */
struct mmap_record {
	int64_t pid;
	struct space_mapping mapping;
	struct build_id id;
	uint64_t inode;
	struct cursor name;
};

static int64_t take_id(struct cursor *body)
{
	return (int32_t)cursor_u32(body);
}

/* Takes over `name`. */
static void rename_thread(struct space_thread *thread, char *name, bool named)
{
	free(thread->name);
	thread->name = name;
	thread->named = named;
	thread->name_note = 0;
}

/* Without a time, the record may have overtaken samples of the thread, which then has to stay. */
static void end_thread(struct space *space, struct space_thread *thread, int64_t time_ns)
{
	thread->ended = true;
	thread->expires_ns = time_ns ? time_ns + SPACE_LINGER_NS : 0;
	space->has_garbage = true;
}

static void revive_thread(struct space_thread *thread)
{
	thread->ended = false;
	thread->expires_ns = 0;
}

/* A thread that calls exec ends its leader and takes that tid. No record tells of its old one. */
static void replace_leader(struct space *space, struct space_thread *leader, int64_t time_ns)
{
	LIST_EACH(item, &space->threads.items) {
		struct space_thread *thread = *item;

		if (thread->pid == leader->tid && !thread->ended)
			end_thread(space, thread, time_ns);
	}
	revive_thread(leader);
	space_process(space, leader->tid)->leader_ended = false;
}

static void take_comm(struct space *space, const struct record *record)
{
	struct cursor body = record->body;
	int64_t pid = take_id(&body), tid = take_id(&body);
	char *name = cursor_string(body);

	if (space->hooks.thread_named)
		space->hooks.thread_named(space->context, name);

	struct space_thread *thread = space_thread(space, pid, tid);

	rename_thread(thread, name, true);
	if (record->misc & PERF_RECORD_MISC_COMM_EXEC && pid == tid && thread->ended)
		replace_leader(space, thread, record->time_ns);
}

/* The tid may have been another thread's. */
static void start_thread(struct space_thread *child, const struct space_thread *parent)
{
	char *name = parent->named ? mem_string(parent->name)
		     : child->tid  ? mem_format(":%" PRId64, child->tid)
				   : mem_string("swapper");

	rename_thread(child, name, parent->named || !child->tid);
	revive_thread(child);
	free(child->data);
	child->data = NULL;
}

/* For a process that was there before the recording, perf makes up a fork, and then lists its
 * mappings. */
static void take_fork(struct space *space, const struct record *record)
{
	struct cursor body = record->body;
	int64_t pid = take_id(&body), parent_pid = take_id(&body), tid = take_id(&body);
	const struct space_thread *parent = space_thread(space, parent_pid, take_id(&body));

	start_thread(space_thread(space, pid, tid), parent);
	if (pid == parent_pid || pid != tid)
		return;

	struct space_process *process = space_process(space, pid);

	space_reset_process(space, process);
	if (!(record->misc & PERF_RECORD_MISC_FORK_EXEC))
		maps_copy(&process->maps, &space_process(space, parent_pid)->maps);
}

static void take_exit(struct space *space, const struct record *record)
{
	struct cursor body = record->body;
	int64_t pid = take_id(&body);

	take_id(&body);

	int64_t tid = take_id(&body);

	end_thread(space, space_thread(space, pid, tid), record->time_ns);
	if (pid == tid)
		space_process(space, pid)->leader_ended = true;
}

/* MMAP2 has either a build id or a device and an inode. */
static void take_identity(struct mmap_record *mmap, struct cursor identity, bool has_build_id)
{
	struct cursor head = cursor_take(&identity, has_build_id ? 4 : 8);

	if (has_build_id)
		mmap->id = build_id_from(
			cursor_take(&identity, MIN(cursor_u8(&head), BUILD_ID_BYTES)));
	else
		mmap->inode = cursor_u64(&identity);
}

static bool parse_mmap(const struct record *record, struct mmap_record *mmap)
{
	struct cursor body = record->body;
	struct space_mapping *mapping = &mmap->mapping;

	*mmap = (struct mmap_record){ .pid = take_id(&body) };
	take_id(&body);
	mapping->start = cursor_u64(&body);
	mapping->end = mapping->start + cursor_u64(&body);
	mapping->end = mapping->end < mapping->start ? UINT64_MAX : mapping->end;
	mapping->offset = cursor_u64(&body);
	mapping->executable = !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
	if (record->type == PERF_RECORD_MMAP2) {
		take_identity(mmap, cursor_take(&body, 24), record->misc & MISC_MMAP_BUILD_ID);
		mapping->executable = cursor_u32(&body) & PROT_EXEC;
		cursor_take(&body, 4);
	}
	mmap->name = body;
	return !body.failed;
}

static struct dso *dso_of(struct space *space, const struct perfdata *file, enum dso_kind kind,
			  const char *path, struct build_id id)
{
	size_t number = file && !id.hex[0] ? intern_find(&file->built_paths, path, strlen(path))
					   : INTERN_NONE;

	if (number != INTERN_NONE)
		id = build_id_from(cursor_over(file->build_ids.items[number].bytes,
					       file->build_ids.items[number].length));
	return dsos_get(&space->dsos, kind, path, &id);
}

static const struct space_mapping *add_mapping(struct space *space, struct space_maps *maps,
					       struct space_mapping *mapping)
{
	mapping->serial = space->mappings_made++;
	mapping->dso->mapped_in = space->sweeps;
	space->has_garbage = true;
	return maps_add(maps, mapping);
}

/* From Linux 6.4, a module's code and its data lie apart, while its record still has the start of
 * the first and the size of both. So it ends, at the latest, where the next module starts. */
static void end_before_next_module(const struct space *space, struct space_mapping *module)
{
	LIST_EACH(other, &space->modules.mappings)
		if (other->start > module->start)
			module->end = MIN(module->end, other->start);
}

static const struct space_mapping *add_to_kernel(struct space *space, struct space_mapping *mapping)
{
	if (mapping->dso->kind == DSO_MODULE)
		end_before_next_module(space, mapping);
	space->kernel_generation = ++space->generations;
	return add_mapping(space,
			   mapping->dso->kind == DSO_KERNEL ? &space->kernel : &space->modules,
			   mapping);
}

/* The kernel's own is called [kernel.kallsyms]_text, with that symbol's address for its offset.
 * Trampolines for entering the kernel have a bare name, and are part of it. */
static const struct space_mapping *map_in_kernel(struct space *space, const struct perfdata *file,
						 struct mmap_record *mmap, const char *path)
{
	if (strncmp(path, KERNEL_NAME, strlen(KERNEL_NAME) - 1) == 0)
		mmap->mapping.dso = dso_of(space, file, DSO_KERNEL, KERNEL_NAME, mmap->id);
	else if (path[0] == '/' || path[0] == '[')
		mmap->mapping.dso = dso_of(space, file, DSO_MODULE, path, mmap->id);
	return mmap->mapping.dso ? add_to_kernel(space, &mmap->mapping) : NULL;
}

static const struct space_mapping *map_in_process(struct space *space, const struct perfdata *file,
						  struct mmap_record *mmap, const char *path)
{
	struct space_process *process = space_process(space, mmap->pid);
	char *perf_map =
		mmap->mapping.executable && jit_is_anonymous(path) ? jit_map_path(mmap->pid) : NULL;
	struct dso *dso = perf_map ? dsos_get(&space->dsos, DSO_ANONYMOUS, perf_map,
					      &(struct build_id){ .hex = "" })
				   : dso_of(space, file, DSO_FILE, path, mmap->id);

	free(perf_map);
	dso->pid = mmap->pid;
	dso->inode = mmap->inode;
	mmap->mapping.dso = dso;
	space_invalidate(space, process);
	return add_mapping(space, &process->maps, &mmap->mapping);
}

static struct space_addition take_mmap(struct space *space, const struct perfdata *file,
				       const struct record *record)
{
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct space_addition addition = { 0 };
	struct mmap_record mmap;

	if (!parse_mmap(record, &mmap) || mode == PERF_RECORD_MISC_GUEST_KERNEL ||
	    mode == PERF_RECORD_MISC_GUEST_USER)
		return addition;

	char *path = cursor_string(mmap.name);

	addition.name = mmap.name;
	addition.process = mode == PERF_RECORD_MISC_KERNEL ? NULL : space_process(space, mmap.pid);
	addition.mapping =
		(addition.process ? map_in_process : map_in_kernel)(space, file, &mmap, path);
	free(path);
	return addition;
}

static struct space_addition take_ksymbol(struct space *space, struct cursor body)
{
	struct space_mapping mapping = { .start = cursor_u64(&body), .executable = true };

	mapping.end = mapping.start + cursor_u32(&body);
	cursor_take(&body, 2);
	if (cursor_u16(&body) & KSYMBOL_GONE || body.failed || mapping.end < mapping.start)
		return (struct space_addition){ 0 };

	char *name = cursor_string(body);

	mapping.dso =
		dso_of(space, NULL, DSO_KERNEL_FUNCTION, name, (struct build_id){ .hex = "" });
	free(name);
	return (struct space_addition){ .mapping = add_to_kernel(space, &mapping), .name = body };
}

struct space_addition space_take(struct space *space, const struct perfdata *file,
				 const struct record *record)
{
	if (record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2)
		return take_mmap(space, file, record);
	if (record->type == PERF_RECORD_KSYMBOL)
		return take_ksymbol(space, record->body);
	if (record->type == PERF_RECORD_COMM)
		take_comm(space, record);
	else if (record->type == PERF_RECORD_FORK)
		take_fork(space, record);
	else if (record->type == PERF_RECORD_EXIT)
		take_exit(space, record);
	return (struct space_addition){ 0 };
}
