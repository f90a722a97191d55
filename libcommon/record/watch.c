#include "record/watch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "perfdata/writer.h"
#include "symbol/jit.h"

#define MAX_CODES 16384
#define MAX_RANGES 32768
/* The first so many samples are looked at, and ever fewer of the later ones. */
#define GLIMPSES 256
#define LEAST_TO_JUDGE 20
#define BROKEN_PCT 33
#define NAMELESS_PCT 5

/* The innermost two of a sample's user addresses. They wait for the round's end, since a mapping
 * may be in another CPU's ring. */
struct glimpse {
	uint64_t ip, caller;
	bool has_chain;
};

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

static const char *path_of(const struct watch *watch, const struct watched_code *code)
{
	return strchr(intern_key(&watch->keys, (size_t)(code - watch->codes.items)), ' ') + 1;
}

/* Takes over the key. NULL if there are too many. */
static struct watched_code *code_for(struct watch *watch, char *key, bool *fresh)
{
	size_t number = watch->codes.count < MAX_CODES
				? intern_string(&watch->keys, key)
				: intern_find(&watch->keys, key, strlen(key));

	free(key);
	if ((*fresh = number == watch->codes.count))
		return LIST_ADD(&watch->codes);
	return number == INTERN_NONE ? NULL : &watch->codes.items[number];
}

static void keep(struct watch *watch, struct watched_code *code, int64_t pid, const char *path,
		 int fd)
{
	if (kept_offer(&watch->kept, pid, path, code->jit_pid ? NULL : &code->id, fd))
		code->kept = watch->kept.files.count;
}

static void look_for_map(struct watch *watch, struct watched_code *code)
{
	char *path = jit_map_path(code->jit_pid);
	int fd = jit_open_map(code->jit_pid);

	code->named = fd >= 0;
	code->round = watch->rounds;
	keep(watch, code, code->jit_pid, path, fd);
	free(path);
}

static struct watched_code *take_compiled(struct watch *watch, const struct mapping_record *mapping)
{
	bool fresh;
	struct watched_code *code = code_for(watch, mem_format("- %d", mapping->pid), &fresh);

	if (!code)
		return NULL;
	code->jit_pid = mapping->pid;
	if (jit_is_dump(mapping->path)) {
		code->named = true;
		keep(watch, code, mapping->pid, mapping->path,
		     kept_open_mapped(mapping->pid, mapping->start, mapping->start + mapping->bytes,
				      mapping->path));
	} else if (fresh) {
		look_for_map(watch, code);
	}
	return code;
}

/* An old kernel gives no build id, nor a new one whose page of the file is not in memory. */
static struct watched_code *take_file(struct watch *watch, const struct mapping_record *mapping)
{
	bool told = mapping->header.misc & MISC_MMAP_BUILD_ID, fresh;
	struct build_id id = build_id_from(cursor_over(
		mapping->id, told && mapping->id_bytes <= BUILD_ID_BYTES ? mapping->id_bytes : 0));
	struct watched_code *code =
		code_for(watch,
			 told ? mem_format("%s %s", id.hex, mapping->path)
			      : mem_format("#%" PRIu64 " %s", mapping->inode, mapping->path),
			 &fresh);

	if (!fresh)
		return code;

	int fd = mapping->path[0] == '/'
			 ? kept_open_mapped(mapping->pid, mapping->start,
					    mapping->start + mapping->bytes, mapping->path)
			 : -1;

	code->id = told || fd < 0 ? id : build_id_of_file(fd);
	keep(watch, code, mapping->pid, mapping->path, fd);
	return code;
}

static void take_mapping(struct watch *watch, const struct mapping_record *mapping)
{
	const struct watched_code *code =
		(jit_is_anonymous(mapping->path) || jit_is_dump(mapping->path)
			 ? take_compiled
			 : take_file)(watch, mapping);

	/* One set of ranges serves all processes, since their addresses are random. */
	if (code && mapping->pid >= 0 && watch->ranges.count < MAX_RANGES)
		ranges_set(&watch->ranges, mapping->start, mapping->bytes,
			   (size_t)(code - watch->codes.items));
}

/* A sample starts with its id and its address. Its chain follows five words, perhaps the period,
 * and the chain's length; the user's part is last, after a mark. */
static void take_sample(struct watch *watch, const struct perf_event_header *record)
{
	const uint64_t *words = (const void *)(record + 1),
		       *end = (const void *)((const char *)record + record->size),
		       *mark = words + 6;
	bool user = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;

	watch->next_glimpse = watch->samples + 1 + watch->samples / GLIMPSES;
	while (watch->chains && mark < end && *mark != (uint64_t)PERF_CONTEXT_USER)
		mark++;

	ptrdiff_t depth = watch->chains ? end - mark - 1 : 0;

	/* The C library's way into the kernel keeps no frame, so those chains are not judged. */
	if (user || depth > 0)
		*LIST_ADD(&watch->glimpses) =
			(struct glimpse){ user ? words[1] : mark[1], depth > 1 ? mark[2] : 0,
					  user && watch->chains };
}

void watch_take(struct watch *watch, const struct perf_event_header *record)
{
	if (record->type == PERF_RECORD_SAMPLE && ++watch->samples >= watch->next_glimpse)
		take_sample(watch, record);
	else if (record->type == PERF_RECORD_MMAP2)
		take_mapping(watch, (const void *)record);
	else if (record->type == PERF_RECORD_LOST)
		watch->lost += ((const uint64_t *)(const void *)(record + 1))[1];
	watch->throttles += record->type == PERF_RECORD_THROTTLE;
}

void watch_end_round(struct watch *watch)
{
	watch->rounds++;
	LIST_EACH(glimpse, &watch->glimpses) {
		size_t number = ranges_find(&watch->ranges, glimpse->ip),
		       caller = ranges_find(&watch->ranges, glimpse->caller);

		if (caller != RANGES_NONE)
			watch->codes.items[caller].called = true;
		if (number == RANGES_NONE)
			continue;

		struct watched_code *code = &watch->codes.items[number];

		watch->looked_at++;
		code->looked_at++;
		code->broken += glimpse->has_chain && watch->ranges.count < MAX_RANGES &&
				caller == RANGES_NONE;
		if (code->jit_pid && !code->named && code->round != watch->rounds)
			look_for_map(watch, code);
	}
	watch->glimpses.count = 0;
}

void watch_free(struct watch *watch)
{
	kept_free(&watch->kept);
	intern_free(&watch->keys);
	free(watch->codes.items);
	free(watch->ranges.items);
	free(watch->glimpses.items);
}

void watch_put_build_ids(const struct watch *watch, struct buf *out)
{
	unsigned char id[BUILD_ID_BYTES];

	LIST_EACH(code, &watch->codes) {
		const char *path = path_of(watch, code);

		if (code->id.hex[0])
			description_put_build_id(out, path[0] == '[' ? KERNEL_NAME : path,
						 cursor_over(id, build_id_bytes(&code->id, id)));
	}
}

bool watch_saw_code_vanish(const struct watch *watch)
{
	LIST_EACH(code, &watch->codes)
		if (code->kept && (code->looked_at || code->called) &&
		    kept_is_gone(&watch->kept.files.items[code->kept - 1]))
			return true;
	return false;
}

void watch_advise(const struct watch *watch)
{
	const struct watched_code *most_broken = NULL, *most_nameless = NULL;
	uint64_t broken = 0, nameless = 0;

	LIST_EACH(code, &watch->codes) {
		broken += code->broken;
		if (!most_broken || code->broken > most_broken->broken)
			most_broken = code;
		if (!code->jit_pid || code->named)
			continue;
		nameless += code->looked_at;
		if (!most_nameless || code->looked_at > most_nameless->looked_at)
			most_nameless = code;
	}
	if (watch->looked_at < LEAST_TO_JUDGE)
		return;
	if (most_broken && broken * 100 >= watch->looked_at * BROKEN_PCT)
		notice("many stacks break off in %s, which seems to lack frame pointers; build it with -fno-omit-frame-pointer, or use --call-graph dwarf",
		       most_broken->jit_pid ? "compiled code"
					    : basename(path_of(watch, most_broken)));
	if (most_nameless && nameless * 100 >= watch->looked_at * NAMELESS_PCT)
		notice("process %" PRId64
		       " runs compiled code that has no names; start node with --perf-prof, java with -XX:+DumpPerfMapAtExit, or python with -X perf",
		       most_nameless->jit_pid);
}
