#include "record/synthesize.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/input.h"
#include "base/scan.h"
#include "event/target.h"
#include "proc/kallsyms.h"
#include "proc/mappings.h"
#include "proc/proc.h"
#include "space/pinned.h"

#define MAX_LINE_BYTES 16384

struct origin {
	int64_t pid, tid, time_ns;
};

struct region {
	uint64_t start, end, offset, major, minor, inode;
	uint32_t protection, flags;
	struct build_id id;
	const char *path;
};

static struct buf *begin(struct synthesizer *synthesizer, uint32_t type, uint16_t misc)
{
	synthesizer->record.length = 0;
	record_begin(&synthesizer->record, type, misc);
	return &synthesizer->record;
}

static void put_task(struct buf *out, struct origin origin)
{
	buf_u32(out, (uint32_t)origin.pid);
	buf_u32(out, (uint32_t)origin.tid);
}

static void emit(struct synthesizer *synthesizer)
{
	record_end(&synthesizer->record, 0);
	synthesizer->visit(synthesizer->context, (const void *)synthesizer->record.data);
}

/* With what ends every record but a sample. One of time 0 is taken at once, ahead of the others. */
static void emit_from(struct synthesizer *synthesizer, struct origin origin,
		      const struct written_event *event)
{
	put_task(&synthesizer->record, origin);
	buf_u64(&synthesizer->record, (uint64_t)origin.time_ns);
	buf_u64(&synthesizer->record, 0);
	buf_u64(&synthesizer->record, event->ids.items[0]);
	emit(synthesizer);
}

static const struct written_event *tracking_event(const struct synthesizer *synthesizer)
{
	return &synthesizer->description->events.items[synthesizer->description->events.count - 1];
}

static void emit_region(struct synthesizer *synthesizer, int64_t pid, const struct region *region)
{
	unsigned char id[4 + BUILD_ID_BYTES] = { 0 };
	struct origin origin = { .pid = pid, .tid = pid < 0 ? 0 : pid };

	id[0] = (unsigned char)build_id_bytes(&region->id, id + 4);

	int level = pid < 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	struct buf *out = begin(synthesizer, PERF_RECORD_MMAP2,
				(uint16_t)(level | (id[0] ? MISC_MMAP_BUILD_ID : 0)));

	put_task(out, origin);
	buf_u64(out, region->start);
	buf_u64(out, region->end - region->start);
	buf_u64(out, region->offset);
	if (id[0]) {
		buf_add(out, id, sizeof(id));
	} else {
		buf_u32(out, (uint32_t)region->major);
		buf_u32(out, (uint32_t)region->minor);
		buf_u64(out, region->inode);
		buf_u64(out, 0);
	}
	buf_u32(out, region->protection);
	buf_u32(out, region->flags);
	record_put_string(out, region->path);
	emit_from(synthesizer, origin, tracking_event(synthesizer));
}

/* The symbol at the start of the kernel's code is among the first, so the rest is not read. */
static const char *find_kernel(uint64_t *address)
{
	struct input input = input_from(file_open(AT_FDCWD, "/proc/kallsyms"), "");
	struct kallsyms_line line;
	const char *path = NULL;

	for (const char *p; !path && (p = input_line(&input, MAX_LINE_BYTES));) {
		if (!kallsyms_scan(p, &line))
			continue;
		*address = line.address;
		path = kallsyms_names(&line, "_text")	 ? KERNEL_NAME "_text"
		       : kallsyms_names(&line, "_stext") ? KERNEL_NAME "_stext"
							 : NULL;
	}
	input_close(&input);
	return path;
}

static int lowest_first(const void *a, const void *b)
{
	return COMPARE(((const struct region *)a)->start, ((const struct region *)b)->start);
}

/* A line of /proc/modules is: ext4 1015808 1 - Live 0xffffffffc0a00000 */
void synthesize_kernel(struct synthesizer *synthesizer)
{
	struct region kernel = { .end = UINT64_MAX,
				 .protection = PROT_READ | PROT_EXEC,
				 .id = build_id_of_kernel() };
	const char *modules = file_read(AT_FDCWD, "/proc/modules", &synthesizer->text);
	LIST(struct region) regions = { 0 };

	if (!(kernel.path = find_kernel(&kernel.start))) {
		kernel.path = KERNEL_NAME "_text";
		kernel.start = 0;
	}
	kernel.offset = kernel.start;
	for (const char *line = modules; line && *line; line = scan_next_line(line)) {
		const char *p = line + strcspn(line, " \n");
		int name = (int)(p - line);
		int64_t bytes = scan_number(&p);
		uint64_t start;

		scan_skip_words(&p, 3);
		if (bytes == GAP || !scan_hex(&p, &start) || !start)
			continue;
		*LIST_ADD(&regions) = (struct region){ .start = start,
						       .end = start + (uint64_t)bytes,
						       .protection = kernel.protection,
						       .path = mem_format("[%.*s]", name, line) };
		if (start > kernel.start && start < kernel.end)
			kernel.end = start;
	}
	emit_region(synthesizer, -1, &kernel);
	if (regions.count)
		qsort(regions.items, regions.count, sizeof(*regions.items), lowest_first);
	LIST_EACH(region, &regions) {
		/* A module's size includes its data, which from Linux 6.4 lies elsewhere. */
		if (region + 1 < regions.items + regions.count && region->end > region[1].start)
			region->end = region[1].start;
		emit_region(synthesizer, -1, region);
		free((char *)region->path);
	}
	free(regions.items);
}

static bool scan_code_region(const char *text, struct region *region)
{
	struct maps_line line;

	if (!mappings_scan_line(text, &line) || line.permissions[2] != 'x')
		return false;
	*region = (struct region){
		.start = line.start,
		.end = line.end,
		.offset = line.offset,
		.major = line.major,
		.minor = line.minor,
		.inode = line.inode,
		.protection = PROT_EXEC | (line.permissions[0] == 'r' ? PROT_READ : 0) |
			      (line.permissions[1] == 'w' ? PROT_WRITE : 0),
		.flags = line.permissions[3] == 's' ? MAP_SHARED : MAP_PRIVATE,
		.path = line.path[0] && !string_starts_with(line.path, "[anon") ? line.path
										: "//anon",
	};
	return true;
}

static struct build_id id_of(struct synthesizer *synthesizer, int64_t pid,
			     const struct region *region)
{
	uint64_t key[] = { region->major, region->minor, region->inode };
	size_t number = intern_add(&synthesizer->files, key, sizeof(key));

	if (number == synthesizer->ids.count) {
		int fd = region->inode
				 ? pinned_open_mapped(pid, region->start, region->end, region->path)
				 : -1;

		*LIST_ADD(&synthesizer->ids) =
			fd < 0 ? (struct build_id){ .hex = "" } : build_id_of_file(fd);
		file_close(&fd);
	}
	return synthesizer->ids.items[number];
}

/* A main thread that has ended has no mappings to show, so the others are asked in turn. */
static bool synthesize_mappings(struct synthesizer *synthesizer, pid_t pid, pid_t tid)
{
	char *path = mem_format("/proc/%d/task/%d/maps", pid, tid);
	struct input input = input_from(file_open(AT_FDCWD, path), "");
	bool denied = input.fd < 0 && errno == EACCES;
	struct region region;

	for (const char *line; (line = input_line(&input, MAX_LINE_BYTES));) {
		if (scan_code_region(line, &region)) {
			region.id = id_of(synthesizer, tid, &region);
			emit_region(synthesizer, pid, &region);
		}
	}
	synthesizer->unreadable += denied;
	input_close(&input);
	free(path);
	return denied || input.offset;
}

static void synthesize_process(struct synthesizer *synthesizer, pid_t pid)
{
	char *path = mem_format("/proc/%d/task", pid);
	string_list tids = file_list_sorted(path);
	bool mapped = false;

	LIST_EACH(each, &tids) {
		struct origin origin = { .pid = pid, .tid = scan_whole_number(*each) };
		char *name = target_thread_name((pid_t)origin.tid);
		struct buf *out = begin(synthesizer, PERF_RECORD_COMM, 0);

		put_task(out, origin);
		record_put_string(out, name);
		emit_from(synthesizer, origin, tracking_event(synthesizer));
		free(name);
		mapped = mapped || synthesize_mappings(synthesizer, pid, (pid_t)origin.tid);
	}
	string_list_free(&tids);
	free(path);
}

void synthesize_processes(struct synthesizer *synthesizer, const struct idset *pids)
{
	struct idset all = { 0 };

	if (!pids->word_count) {
		proc_list_processes(&all);
		pids = &all;
	}
	IDSET_EACH(pid, pids)
		synthesize_process(synthesizer, pid);
	idset_free(&all);
}

/* The last word of /proc/TID/syscall is the address; 0 if that is not ours to see. */
static bool is_asleep(struct synthesizer *synthesizer, pid_t tid, uint64_t *address)
{
	char *status = mem_format("/proc/%d/status", tid),
	     *call = mem_format("/proc/%d/syscall", tid);
	const char *text = file_read_record(AT_FDCWD, status, &synthesizer->text);
	bool asleep = text && !strchr("RZX", *scan_find_key(text, "State:"));

	text = asleep && file_read_record(AT_FDCWD, call, &synthesizer->text)
		       ? strrchr(synthesizer->text.data, ' ')
		       : NULL;
	if (!text || !scan_hex(&text, address))
		*address = 0;
	free(status);
	free(call);
	return asleep;
}

void synthesize_switch(struct synthesizer *synthesizer, int64_t pid, int64_t tid, int64_t time_ns,
		       uint64_t address, const uint64_t *chain, size_t length)
{
	const struct written_event *event = synthesizer->description->events.items;
	bool in_kernel = chain[0] == (uint64_t)PERF_CONTEXT_KERNEL;

	while (!event->attr.context_switch)
		event++;

	struct buf *out = begin(synthesizer, PERF_RECORD_SAMPLE,
				in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER);
	/* The CPU and the period lie between. */
	uint64_t rest[] = { (uint64_t)time_ns, 0, 1, length };

	buf_u64(out, event->ids.items[0]);
	buf_u64(out, address);
	put_task(out, (struct origin){ .pid = pid, .tid = tid });
	buf_add(out, rest, sizeof(rest));
	buf_add(out, chain, length * sizeof(*chain));
	/* No registers, and no stack. */
	buf_repeat(out, '\0', event->attr.sample_type & PERF_SAMPLE_STACK_USER ? 16 : 0);
	emit(synthesizer);
}

void synthesize_sleep(struct synthesizer *synthesizer, pid_t tid, int64_t time_ns)
{
	int64_t pid = proc_process_of(NULL, tid);
	uint64_t chain[] = { (uint64_t)PERF_CONTEXT_USER, 0, TRUNCATED_ADDRESS };

	if (pid != GAP && is_asleep(synthesizer, tid, &chain[1]))
		synthesize_switch(synthesizer, pid, tid, time_ns, chain[1], chain,
				  ARRAY_LEN(chain));
}

/* perf takes it for code that the kernel has loaded, and reads no further than the name. */
void synthesize_python_name(struct synthesizer *synthesizer, uint64_t start, const char *name,
			    const char *file)
{
	struct buf *out = begin(synthesizer, PERF_RECORD_KSYMBOL, 0);

	buf_u64(out, start);
	buf_u32(out, PYTHON_FUNCTION_ADDRESSES);
	buf_u32(out, 0); /* its type and flags */
	buf_add(out, name, strlen(name) + 1);
	buf_add(out, file, strlen(file) + 1);
	buf_repeat(out, '\0', (long)(-out->length % 8));
	emit_from(synthesizer, (struct origin){ 0 }, tracking_event(synthesizer));
}

void synthesize_time(struct synthesizer *synthesizer, int64_t time_ns, uint64_t lost)
{
	buf_u64(begin(synthesizer, PERF_RECORD_LOST_SAMPLES, 0), lost);
	emit_from(synthesizer, (struct origin){ .time_ns = time_ns },
		  synthesizer->description->events.items);
}

void synthesizer_free(struct synthesizer *synthesizer)
{
	buf_free(&synthesizer->record);
	buf_free(&synthesizer->text);
	intern_free(&synthesizer->files);
	free(synthesizer->ids.items);
}
