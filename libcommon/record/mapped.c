#include "record/mapped.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/strings.h"
#include "perfdata/writer.h"
#include "symbol/jit.h"

#define MAX_CODES 16384
#define MAX_RANGES 32768

struct mapping_record {
	struct perf_event_header header;
	int32_t pid, tid;
	uint64_t start, bytes, offset;
	union {
		struct {
			uint8_t id_bytes, reserved[3], id[BUILD_ID_BYTES];
		};
		struct {
			uint64_t device, inode, generation;
		};
	};
	uint32_t protection, flags;
	char path[];
};

const char *mapped_path(const struct mapped_files *files, const struct mapped_code *code)
{
	return strchr(intern_key(&files->keys, (size_t)(code - files->codes.items)), ' ') + 1;
}

/* Takes over the key. NULL if there are too many. */
static struct mapped_code *code_for(struct mapped_files *files, char *key, bool *fresh)
{
	size_t number = files->codes.count < MAX_CODES
				? intern_string(&files->keys, key)
				: intern_find(&files->keys, key, strlen(key));

	free(key);
	if ((*fresh = number == files->codes.count))
		return LIST_ADD(&files->codes);
	return number == INTERN_NONE ? NULL : &files->codes.items[number];
}

static void pin(struct mapped_files *files, struct mapped_code *code, int64_t pid, const char *path,
		int fd)
{
	if (pinned_offer(&files->pinned, pid, path, code->jit_pid ? NULL : &code->id, fd))
		code->pin = files->pinned.files.count;
}

static void look_for_map(struct mapped_files *files, struct mapped_code *code)
{
	char *path = jit_map_path(code->jit_pid);
	int fd = jit_open_map(code->jit_pid);

	code->named = fd >= 0;
	code->round = files->rounds;
	pin(files, code, code->jit_pid, path, fd);
	free(path);
}

static struct mapped_code *take_compiled(struct mapped_files *files,
					 const struct mapping_record *mapping)
{
	bool fresh;
	struct mapped_code *code = code_for(files, mem_format("- %d", mapping->pid), &fresh);

	if (!code)
		return NULL;
	code->jit_pid = mapping->pid;
	if (jit_is_dump(mapping->path)) {
		code->named = files->has_jitdump = true;
		pin(files, code, mapping->pid, mapping->path,
		    pinned_open_mapped(mapping->pid, mapping->start,
				       mapping->start + mapping->bytes, mapping->path));
	} else if (fresh) {
		look_for_map(files, code);
	}
	return code;
}

/* An old kernel gives no build id, nor a new one whose page of the file is not in memory. */
static struct mapped_code *take_file(struct mapped_files *files,
				     const struct mapping_record *mapping)
{
	bool told = mapping->header.misc & MISC_MMAP_BUILD_ID, fresh;
	struct build_id id = build_id_from(cursor_over(
		mapping->id, told && mapping->id_bytes <= BUILD_ID_BYTES ? mapping->id_bytes : 0));
	struct mapped_code *code =
		code_for(files,
			 told ? mem_format("%s %s", id.hex, mapping->path)
			      : mem_format("#%" PRIu64 " %s", mapping->inode, mapping->path),
			 &fresh);

	if (!fresh)
		return code;

	int fd = mapping->path[0] == '/'
			 ? pinned_open_mapped(mapping->pid, mapping->start,
					      mapping->start + mapping->bytes, mapping->path)
			 : -1;

	code->id = told || fd < 0 ? id : build_id_of_file(fd);
	pin(files, code, mapping->pid, mapping->path, fd);
	return code;
}

void mapped_take(struct mapped_files *files, const struct perf_event_header *record)
{
	const struct mapping_record *mapping = (const void *)record;
	const struct mapped_code *code =
		(jit_is_anonymous(mapping->path) || jit_is_dump(mapping->path)
			 ? take_compiled
			 : take_file)(files, mapping);

	const char *name = basename(mapping->path);

	if (string_starts_with(name, "libjvm.so"))
		idset_add(&files->jvms, mapping->pid);
	if (strcmp(name, "node") == 0 || string_starts_with(name, "libnode.so"))
		idset_add(&files->nodes, mapping->pid);
	/* One set of ranges serves all processes, since their addresses are random. */
	if (code && !files->without_ranges && mapping->pid >= 0 && files->ranges.count < MAX_RANGES)
		ranges_set(&files->ranges, mapping->start, mapping->bytes,
			   (size_t)(code - files->codes.items));
}

struct mapped_code *mapped_visit(struct mapped_files *files, uint64_t address)
{
	size_t number = ranges_find(&files->ranges, address);

	if (number == RANGES_NONE)
		return NULL;

	struct mapped_code *code = &files->codes.items[number];

	code->in_stack = true;
	if (code->jit_pid && !code->named && code->round != files->rounds)
		look_for_map(files, code);
	return code;
}

void mapped_mark_sampled(struct mapped_files *files, const char *path)
{
	LIST_EACH(code, &files->codes)
		code->in_stack |= code->pin && strcmp(mapped_path(files, code), path) == 0;
}

void mapped_look_for_map(struct mapped_files *files, int64_t pid)
{
	LIST_EACH(code, &files->codes) {
		code->in_stack |= code->jit_pid == pid;
		if (code->jit_pid == pid && !code->named)
			look_for_map(files, code);
	}
}

bool mapped_is_complete(const struct mapped_files *files)
{
	return files->ranges.count < MAX_RANGES;
}

void mapped_free(struct mapped_files *files)
{
	pinned_free(&files->pinned);
	intern_free(&files->keys);
	free(files->codes.items);
	free(files->ranges.items);
	idset_free(&files->jvms);
	idset_free(&files->nodes);
}

void mapped_put_build_ids(const struct mapped_files *files, struct buf *out)
{
	unsigned char id[BUILD_ID_BYTES];

	LIST_EACH(code, &files->codes) {
		const char *path = mapped_path(files, code);

		if (code->id.hex[0])
			description_put_build_id(out, path[0] == '[' ? KERNEL_NAME : path,
						 cursor_over(id, build_id_bytes(&code->id, id)));
	}
}

bool mapped_saw_code_vanish(const struct mapped_files *files)
{
	LIST_EACH(code, &files->codes)
		if (code->pin && code->in_stack &&
		    pinned_is_gone(&files->pinned.files.items[code->pin - 1]))
			return true;
	return false;
}

bool mapped_saw_unmarked_code(const struct mapped_files *files)
{
	LIST_EACH(code, &files->codes)
		if (code->pin && code->in_stack && !code->jit_pid && !code->id.hex[0])
			return true;
	return false;
}
