#include "proc/open_files.h"

#include <limits.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "proc/backing.h"
#include "proc/flushes.h"
#include "proc/mappings.h"
#include "proc/proc.h"

#define LEAST_LATELY_NS (10 * NS_PER_S)
#define GLANCE_GAP_NS (3 * NS_PER_MS)
/* A device that is opened as such outweighs any file. */
#define WHOLE_DEVICE_KIB (INT64_C(1) << 32)

struct open_file {
	struct backing backing;
	uint64_t inode;
	int64_t kib;
	bool is_folder, is_deleted, changed_lately;
};

/* Of one process on one device. */
struct use {
	struct backing backing;
	int64_t read_kib, writable_kib;
	struct largest {
		int64_t sum_kib, kib;
		char link[LINK_BYTES];
	} written, deleted;
};

struct scan {
	const struct open_files_request *request;
	int64_t since_s;
	struct backings backings;
	struct buf text;
	struct intern deleted; /* counted already: it takes its space once, whoever else holds it */

	/* The process in hand. */
	int dir, folder;
	int64_t descriptors;
	LIST(struct use) uses;
};

/* It never asks a file system's server, which may have gone. False unless it is a plain file, a
 * folder or a block device. */
static bool describe(struct scan *scan, int folder, const char *link, struct open_file *file)
{
	struct statx about;

	if (statx(folder, link, AT_STATX_DONT_SYNC, STATX_BASIC_STATS | STATX_MNT_ID, &about) !=
		    0 ||
	    (!S_ISREG(about.stx_mode) && !S_ISDIR(about.stx_mode) && !S_ISBLK(about.stx_mode)))
		return false;

	bool plain = !S_ISBLK(about.stx_mode);
	dev_t device = plain ? makedev(about.stx_dev_major, about.stx_dev_minor)
			     : makedev(about.stx_rdev_major, about.stx_rdev_minor);

	*file = (struct open_file){
		.backing = backings_find(&scan->backings, scan->dir, device,
					 (int64_t)about.stx_mnt_id),
		.inode = about.stx_ino,
		.kib = plain ? (int64_t)MIN(about.stx_blocks / 2, (uint64_t)WHOLE_DEVICE_KIB * 1024)
			     : WHOLE_DEVICE_KIB,
		.is_folder = S_ISDIR(about.stx_mode),
		.is_deleted = plain && !about.stx_nlink,
		.changed_lately = !plain || about.stx_mtime.tv_sec >= scan->since_s,
	};
	return true;
}

static struct use *use_of(struct scan *scan, struct backing backing)
{
	LIST_EACH(use, &scan->uses)
		if (use->backing.device == backing.device)
			return use;

	struct use *use = LIST_ADD(&scan->uses);

	use->backing = backing;
	return use;
}

static void add_file(struct largest *largest, int64_t kib, const char *folder, const char *link)
{
	largest->sum_kib += kib;
	if (kib > largest->kib) {
		largest->kib = kib;
		snprintf(largest->link, sizeof(largest->link), "%s%s", folder, link);
	}
}

static bool is_first_holder(struct scan *scan, const struct open_file *file)
{
	uint64_t key[] = { (uint64_t)file->backing.device, file->inode };
	size_t known = scan->deleted.keys.count;

	return intern_add(&scan->deleted, key, sizeof(key)) == known;
}

/* The mode of a descriptor's link says how the file was opened. */
static void take_descriptor(void *context, const char *fd, uint64_t inode)
{
	struct scan *scan = context;
	int64_t most = scan->request->most_descriptors;
	struct open_file file;
	struct stat link;

	(void)inode;
	if ((most && ++scan->descriptors > most) || !describe(scan, scan->folder, fd, &file) ||
	    file.is_folder || fstatat(scan->folder, fd, &link, AT_SYMLINK_NOFOLLOW) != 0)
		return;

	struct use *use = use_of(scan, file.backing);

	if (link.st_mode & S_IRUSR)
		use->read_kib += MAX(file.kib, 1);
	if (link.st_mode & S_IWUSR)
		use->writable_kib += file.kib;
	if (link.st_mode & S_IWUSR && file.changed_lately)
		add_file(&use->written, MAX(file.kib, 1), "fd/", fd);
	if (file.is_deleted && is_first_holder(scan, &file))
		add_file(&use->deleted, file.kib, "fd/", fd);
}

/* A deleted file keeps its space while it is mapped, with no descriptor. */
static void take_mappings(struct scan *scan)
{
	const char *p = file_read(scan->dir, "maps", &scan->text);
	struct file_mapping mapping;
	struct open_file file;

	while (p && mappings_next(&p, &mapping))
		if (mapping.is_deleted && describe(scan, scan->dir, mapping.link, &file) &&
		    file.is_deleted && is_first_holder(scan, &file))
			add_file(&use_of(scan, file.backing)->deleted, file.kib, "", mapping.link);
}

/* The field after that of the size has the path. */
static void store_largest(const struct scan *scan, const struct largest *largest,
			  struct section *section, size_t row, int field)
{
	static const char mark[] = " (deleted)";
	char path[PATH_MAX];

	section_set(section, row, field, largest->sum_kib);

	ssize_t length =
		largest->kib ? readlinkat(scan->dir, largest->link, path, sizeof(path)) : 0;
	ssize_t unmarked = length - (ssize_t)strlen(mark);

	if (unmarked > 0 && memcmp(path + unmarked, mark, strlen(mark)) == 0)
		length = unmarked;
	if (length > 0)
		section_set_substring(section, row, field + 1, path, (size_t)length);
}

static size_t add_row(struct section *section, int pid, struct text *name, struct backing backing)
{
	size_t row = section_add_row(section);

	section_set(section, row, FILE_USE_PID, pid);
	section_set(section, row, FILE_USE_DEVICE, backing.device);
	section_set_text(section, row, FILE_USE_NAME, name);
	section_set_text(section, row, FILE_USE_DISKS, backing.disks);
	section_set(section, row, FILE_USE_FLUSHING, 0);
	return row;
}

static void read_process(struct scan *scan, int pid, struct section *section)
{
	struct text *name = NULL;

	scan->descriptors = 0;
	scan->uses.count = 0;
	scan->dir = proc_open_process(pid);
	scan->folder = file_open_folder(scan->dir, "fd");
	if (scan->folder >= 0)
		file_list_open(scan->folder, take_descriptor, scan);
	if (scan->request->mappings)
		take_mappings(scan);
	LIST_EACH(use, &scan->uses) {
		name = name ? name : proc_process_name(scan->dir);

		size_t row = add_row(section, pid, name, use->backing);

		section_set(section, row, FILE_USE_READ_KIB, use->read_kib);
		section_set(section, row, FILE_USE_WRITABLE_KIB, use->writable_kib);
		store_largest(scan, &use->written, section, row, FILE_USE_WRITTEN_KIB);
		store_largest(scan, &use->deleted, section, row, FILE_USE_DELETED_KIB);
	}
	text_release(name);
	file_close(&scan->folder);
	file_close(&scan->dir);
}

/* It may have no file open there, and so no row yet. */
static void count_flush(const struct scan *scan, int pid, struct backing backing,
			struct section *section)
{
	for (size_t row = section_find(section, pid);
	     section_get(section, row, FILE_USE_PID) == pid; row++) {
		if (section_get(section, row, FILE_USE_DEVICE) == backing.device) {
			section->slots[FILE_USE_FLUSHING][row].number++;
			return;
		}
	}

	struct text *name = proc_process_name(scan->dir);

	section_set(section, add_row(section, pid, name, backing), FILE_USE_FLUSHING, 1);
	section_sort(section);
	text_release(name);
}

static void count_flushes(struct scan *scan, int pid, struct section *section)
{
	string_list links = { 0 };

	scan->dir = proc_open_process(pid);
	flushes_glance(scan->dir, &links);
	LIST_EACH(link, &links) {
		struct open_file file = { .backing.device = FILE_USE_EVERY_DEVICE };

		if (!**link || describe(scan, scan->dir, *link, &file))
			count_flush(scan, pid, file.backing, section);
	}
	string_list_free(&links);
	file_close(&scan->dir);
}

void open_files_read(const struct open_files_request *request, struct section *section)
{
	struct scan scan = { .request = request,
			     .since_s = (clock_now_ns(CLOCK_REALTIME) -
					 MAX(request->lately_ns, LEAST_LATELY_NS)) /
					NS_PER_S };

	IDSET_EACH(pid, request->pids)
		if (pid != getpid())
			read_process(&scan, pid, section);
	section->collected = true;
	section_sort(section);
	for (int glance = 0; glance < request->glances; glance++) {
		if (glance)
			clock_pause(GLANCE_GAP_NS);
		IDSET_EACH(pid, request->pids)
			count_flushes(&scan, pid, section);
	}
	backings_free(&scan.backings);
	buf_free(&scan.text);
	intern_free(&scan.deleted);
	free(scan.uses.items);
}

void open_files_add_writers(const struct section *section, struct idset *pids)
{
	for (size_t row = 0; row < section->rows; row++) {
		int64_t pid = section_get(section, row, FILE_USE_PID);

		if (section_text(section, row, FILE_USE_WRITTEN_PATH) && pid > 0 &&
		    pid <= IDSET_MAX_PID)
			idset_add(pids, (int)pid);
	}
}
