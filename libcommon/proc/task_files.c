#include "proc/task_files.h"
#include "proc/task_cgroup.h"
#include "proc/task_stat.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/spread.h"

#define MAX_CMDLINE_BYTES 32768
/* With fewer, a process is near no limit that anyone sets. */
#define FEW_DESCRIPTORS 12

void task_reader_free(struct task_reader *reader)
{
	users_free(&reader->users);
	buf_free(&reader->text);
}

static const char *read_file(struct task_reader *reader, struct task_row task, const char *file)
{
	char bytes[64];
	struct buf path = { .data = bytes, .length = 0, .capacity = sizeof(bytes) };

	if (task.tid) {
		buf_integer(&path, task.tid);
		buf_putc(&path, '/');
	}
	buf_puts(&path, file);
	return file_read_record(task.dir, buf_string(&path), &reader->text);
}

static void set(struct task_row task, int field, int64_t value)
{
	section_set(task.section, task.row, field, value);
}

/* The rest of a line; an empty one is a gap. */
static void set_line(struct task_row task, int field, const char *line)
{
	size_t length = line ? strcspn(line, "\n") : 0;

	if (length)
		section_set_substring(task.section, task.row, field, line, length);
	else
		section_set_text(task.section, task.row, field, NULL);
}

/* The stack's address is drawn anew at each exec. Other users see 0 there, and have only the name
 * to go by. The digest is too short to give the address away. */
static int64_t image_of(const struct task_stat *stat)
{
	uint64_t digest = (uint64_t)stat->fields[STAT_STACK];

	if (stat->fields[STAT_VSIZE] <= 0)
		return GAP;
	if (!digest)
		for (size_t i = 0; i < stat->name_length; i++)
			digest = digest * 31 + (unsigned char)stat->name[i];
	return (int64_t)spread(digest, 12) * 2 + !stat->fields[STAT_STACK];
}

static int64_t scaled(int64_t value, int64_t times, int64_t over)
{
	return value >= 0 && value <= INT64_MAX / times ? value * times / over : GAP;
}

static void store_shown_fields(const struct task_reader *reader, struct task_row task,
			       const struct task_stat *stat)
{
	const int64_t *fields = stat->fields;
	const struct text *name = section_text(task.section, task.row, TASK_NAME);

	/* After an exec, the command line that a zombie would keep is another program's. */
	if (name && (strlen(name->string) != stat->name_length ||
		     memcmp(name->string, stat->name, stat->name_length) != 0))
		section_set_text(task.section, task.row, TASK_CMDLINE, NULL);
	section_set_substring(task.section, task.row, TASK_NAME, stat->name, stat->name_length);
	set(task, TASK_USER_TICKS, fields[STAT_USER]);
	set(task, TASK_SYSTEM_TICKS, fields[STAT_SYSTEM]);
	set(task, TASK_GUEST_TICKS, fields[STAT_GUEST]);
	set(task, TASK_CPU, fields[STAT_CPU]);
	if (reader->needs.details & DETAIL_AS_LAST_RUN(DETAIL_TASK_MEMORY)) {
		set(task, TASK_MINOR_FAULTS, fields[STAT_MINOR_FAULTS]);
		set(task, TASK_MAJOR_FAULTS, fields[STAT_MAJOR_FAULTS]);
		/* A zombie shows zeros, even while other threads use its memory. */
		set(task, TASK_VSZ_KIB,
		    stat->state == 'Z' ? GAP : scaled(fields[STAT_VSIZE], 1, 1024));
		set(task, TASK_RSS_KIB,
		    stat->state == 'Z' ? GAP : scaled(fields[STAT_RSS], reader->page_kib, 1));
	}
	if (details_include(reader->needs.details, DETAIL_TASK_SCHEDULING)) {
		set(task, TASK_STATE, (unsigned char)stat->state);
		set(task, TASK_NICE, fields[STAT_NICE]);
		set(task, TASK_PRIORITY, fields[STAT_PRIORITY]);
		set(task, TASK_POLICY, fields[STAT_POLICY]);
	}
}

static int64_t get(struct task_row task, int field)
{
	return section_get(task.section, task.row, field);
}

static void store_process_fields(struct task_reader *reader, struct task_row task,
				 const struct task_stat *stat)
{
	const int64_t *fields = stat->fields;

	reader->lost_some = fields[STAT_CHILD_MINOR_FAULTS] != get(task, TASK_CHILD_MINOR_FAULTS) ||
			    fields[STAT_THREADS] != get(task, TASK_THREADS);
	set(task, TASK_STATE, (unsigned char)stat->state);
	set(task, TASK_PARENT, fields[STAT_PARENT]);
	set(task, TASK_KERNEL, task_stat_is_kernel(stat));
	set(task, TASK_THREADS, fields[STAT_THREADS]);
	set(task, TASK_IMAGE, image_of(stat));
	set(task, TASK_IGNORES_CHILDREN,
	    !get(task, TASK_KERNEL) && fields[STAT_IGNORED_SIGNALS] >> (SIGCHLD - 1) & 1 ? 1 : GAP);
	set(task, TASK_CHILD_USER_TICKS, fields[STAT_CHILD_USER]);
	set(task, TASK_CHILD_SYSTEM_TICKS, fields[STAT_CHILD_SYSTEM]);
	set(task, TASK_CHILD_GUEST_TICKS, fields[STAT_CHILD_GUEST]);
	set(task, TASK_CHILD_MINOR_FAULTS, fields[STAT_CHILD_MINOR_FAULTS]);
	set(task, TASK_CHILD_MAJOR_FAULTS, fields[STAT_CHILD_MAJOR_FAULTS]);
}

static void empty_row(struct task_row task)
{
	for (int field = TASK_START; field < task.section->type->field_count; field++)
		if (field < TASK_RUN_NS || field > TASK_TIMESLICES) /* which were just read */
			section_copy_field(task.section, task.row, field, task.section, NO_ROW);
}

/* On the live system, a start that was only assumed is later than the true one. A task that took
 * over the id would have started later still. */
static bool is_same_task(const struct task_reader *reader, int64_t known_start, int64_t start)
{
	return reader->live ? start <= known_start : start == known_start;
}

void task_assume_unused(const struct task_reader *reader, struct task_row task, int64_t now_ticks)
{
	set(task, TASK_START, now_ticks);
	if (reader->needs.sections & NEED(SECTION_THREAD)) {
		set(task, TASK_USER_TICKS, 0);
		set(task, TASK_SYSTEM_TICKS, 0);
		set(task, TASK_GUEST_TICKS, 0);
	}
}

bool task_read_stat(struct task_reader *reader, struct task_row task)
{
	int64_t known_start = get(task, TASK_START), known_rss_kib = get(task, TASK_RSS_KIB);
	struct task_stat stat;

	/* A task that is being reaped shows no threads, and zeros for the rest. */
	if (!task_stat_scan(read_file(reader, task, "stat"), STAT_COUNT - 1, &stat) ||
	    stat.fields[STAT_START] < 0 || stat.fields[STAT_THREADS] <= 0)
		return false;
	if (known_start == GAP || !is_same_task(reader, known_start, stat.fields[STAT_START])) {
		if (known_start != GAP)
			empty_row(task);
		set(task, TASK_START, stat.fields[STAT_START]);
	}
	if (!task.tid || reader->needs.sections & NEED(SECTION_THREAD))
		store_shown_fields(reader, task, &stat);
	if (!task.tid) {
		store_process_fields(reader, task, &stat);
		reader->resized = known_rss_kib != GAP && known_rss_kib != get(task, TASK_RSS_KIB);
	} else if (reader->needs.details & DETAIL_TASK_IO_DELAY) {
		set(task, TASK_IO_DELAY_TICKS,
		    reader->delays_counted ? stat.fields[STAT_IO_DELAY] : GAP);
	}
	return true;
}

void task_read_schedstat(struct task_reader *reader, struct task_row task)
{
	const char *p = read_file(reader, task, "schedstat");

	set(task, TASK_RUN_NS, p ? scan_number(&p) : GAP);
	set(task, TASK_WAIT_NS, p ? scan_number(&p) : GAP);
	if (reader->needs.details & DETAIL_TASK_TIMESLICES)
		set(task, TASK_TIMESLICES, p ? scan_number(&p) : GAP);
}

static int64_t anonymous_kib(const char *status)
{
	int64_t resident = scan_keyed_number(status, "RssAnon:");
	int64_t swapped = scan_keyed_number(status, "VmSwap:"), sum;

	return resident == GAP || __builtin_add_overflow(resident, MAX(swapped, 0), &sum) ? GAP
											  : sum;
}

static void read_status(struct task_reader *reader, struct task_row task)
{
	const char *text = read_file(reader, task, "status");

	if (!text)
		text = "";
	if (details_include(reader->needs.details, DETAIL_TASK_AFFINITY))
		set_line(task, TASK_AFFINITY, scan_find_key(text, "Cpus_allowed_list:"));
	if (task.tid && reader->needs.details & DETAIL_TASK_SWITCHES) {
		text = strstr(text, "\nvoluntary_ctxt_switches:");
		set(task, TASK_VOLUNTARY,
		    text ? scan_keyed_number(text, "voluntary_ctxt_switches:") : GAP);
		set(task, TASK_INVOLUNTARY,
		    text ? scan_keyed_number(text, "nonvoluntary_ctxt_switches:") : GAP);
	} else if (!task.tid) {
		int64_t uid = scan_keyed_number(text, "Uid:");

		set(task, TASK_UID, uid);
		if (reader->needs.details & (DETAIL_TASK_ANONYMOUS | DETAIL_TASK_ANONYMOUS_MOVES))
			set(task, TASK_ANONYMOUS_KIB, anonymous_kib(text));
		if (details_include(reader->needs.details, DETAIL_TASK_USER_NAME))
			section_set_text(task.section, task.row, TASK_USER_NAME,
					 uid == GAP ? NULL : users_name(&reader->users, uid));
	}
}

static const char *const io_keys[] = { "read_bytes:", "write_bytes:", "cancelled_write_bytes:" };

static void read_io(struct task_reader *reader, struct task_row task)
{
	const char *text = read_file(reader, task, "io");

	for (int i = 0; i < (int)ARRAY_LEN(io_keys); i++)
		set(task, TASK_READ_BYTES + i, text ? scan_keyed_number(text, io_keys[i]) : GAP);
}

struct threads_io {
	struct task_reader *reader;
	int dir;
	bool any;
	uint64_t bytes[ARRAY_LEN(io_keys)];
};

static void add_thread_io(void *context, const char *name, uint64_t inode)
{
	struct threads_io *sum = context;
	struct task_row thread = { .dir = sum->dir, .tid = scan_whole_number(name) };
	const char *text = thread.tid > 0 ? read_file(sum->reader, thread, "io") : NULL;

	(void)inode;
	for (size_t i = 0; text && i < ARRAY_LEN(io_keys); i++)
		sum->bytes[i] += (uint64_t)MAX(scan_keyed_number(text, io_keys[i]), 0);
	sum->any |= text != NULL;
}

/* A process's counters take in those of each child and thread that ends. Its threads' do not. */
static void read_inherited_io(struct task_reader *reader, struct task_row task)
{
	if (get(task, TASK_CHILD_MINOR_FAULTS) <= 0 || get(task, TASK_READ_BYTES) == GAP ||
	    (!reader->lost_some && get(task, TASK_INHERITED_READ_BYTES) != GAP))
		return;

	struct threads_io sum = { .reader = reader, .dir = file_open_folder(task.dir, "task") };

	if (sum.dir >= 0)
		file_list_open(sum.dir, add_thread_io, &sum);
	for (int i = 0; sum.any && i < (int)ARRAY_LEN(io_keys); i++) {
		uint64_t whole = (uint64_t)MAX(get(task, TASK_READ_BYTES + i), 0);

		set(task, TASK_INHERITED_READ_BYTES + i,
		    (int64_t)(whole - MIN(whole, sum.bytes[i])));
	}
	file_close(&sum.dir);
}

static void read_cgroup(struct task_reader *reader, struct task_row task)
{
	set_line(task, TASK_CGROUP, cgroup_line_of_task(read_file(reader, task, "cgroup")));
}

/* Kernel threads have none, and a zombie keeps the one that we last saw. */
static void read_cmdline(struct task_reader *reader, struct task_row task)
{
	size_t length = read_file(reader, task, "cmdline") ? reader->text.length : 0;
	char *text = reader->text.data;

	length = MIN(length, MAX_CMDLINE_BYTES);
	while (length && !text[length - 1])
		length--;
	for (size_t i = 0; i < length; i++)
		if (!text[i])
			text[i] = ' ';
	if (length)
		section_set_substring(task.section, task.row, TASK_CMDLINE, text, length);
}

static void count_entry(void *count, const char *name, uint64_t inode)
{
	(void)name;
	(void)inode;
	++*(int64_t *)count;
}

/* From Linux 6.2 on, the folder's size is the count. */
static void read_descriptors(struct task_reader *reader, struct task_row task)
{
	struct stat about;
	int64_t count = reader->live && fstatat(task.dir, "fd", &about, 0) == 0 ? about.st_size : 0;

	if (!count && !file_list(task.dir, "fd", count_entry, &count))
		count = GAP;
	/* Far below the limit, it matters again only when the count moves. */
	if (reader->live && count == get(task, TASK_DESCRIPTORS) &&
	    count < get(task, TASK_DESCRIPTOR_LIMIT) / 2 &&
	    !(reader->needs.details & DETAIL_TASK_IDLE))
		return;
	set(task, TASK_DESCRIPTORS, count);

	const char *limits = count >= FEW_DESCRIPTORS ? read_file(reader, task, "limits") : NULL;

	set(task, TASK_DESCRIPTOR_LIMIT,
	    limits ? scan_keyed_number(limits, "Max open files") : GAP);
}

void task_read_process_details(struct task_reader *reader, struct task_row task, bool ran)
{
	uint64_t details = reader->needs.details;

	if ((ran && details & (DETAIL_TASK_USER | DETAIL_TASK_ANONYMOUS)) ||
	    (reader->resized && details & DETAIL_TASK_ANONYMOUS_MOVES) ||
	    details_include(details, DETAIL_TASK_AFFINITY))
		read_status(reader, task);
	if (details & DETAIL_AS_LAST_RUN(DETAIL_TASK_CGROUP) &&
	    (details & DETAIL_TASK_IDLE || !reader->labels_can_wait))
		read_cgroup(reader, task);
	if (ran && details & DETAIL_TASK_DESCRIPTORS)
		read_descriptors(reader, task);
	if (ran && details & DETAIL_TASK_IO) {
		read_io(reader, task);
		read_inherited_io(reader, task);
	}
	if (ran && details & DETAIL_TASK_CMDLINE)
		read_cmdline(reader, task);
}

void task_read_thread_details(struct task_reader *reader, struct task_row task, bool ran)
{
	uint64_t shown = reader->needs.sections & NEED(SECTION_THREAD) ? reader->needs.details : 0;

	if ((ran && reader->needs.details & DETAIL_TASK_SWITCHES) ||
	    details_include(shown, DETAIL_TASK_AFFINITY))
		read_status(reader, task);
	if (details_include(shown, DETAIL_TASK_CGROUP))
		read_cgroup(reader, task);
	if (ran && shown & DETAIL_TASK_IO)
		read_io(reader, task);
}

int64_t task_process_of(int dir, const char *prefix, int64_t tid)
{
	char *path = mem_format("%sproc/%" PRId64 "/status", prefix, tid);
	struct buf buf = { 0 };
	const char *status = file_read(dir, path, &buf);
	int64_t pid = status ? scan_keyed_number(status, "Tgid:") : GAP;

	buf_free(&buf);
	free(path);
	return pid;
}
