#include "wait/holders.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"

/* After a search of all descriptors, there is a pause of so many times what it took. */
#define SEARCH_REST_FACTOR 200

/* Two processes that have an end: one may be the asker itself. */
struct end_owners {
	int64_t latest, earlier;
};

struct search {
	struct holders *holders;
	int64_t pid;
	int proc, descriptors;
};

void holders_free(struct holders *holders)
{
	intern_free(&holders->ends);
	free(holders->owners.items);
	buf_free(&holders->locks);
	buf_free(&holders->text);
}

void holders_expire(struct holders *holders)
{
	holders->has_ends = holders->has_locks = false;
}

static void describe_named(int dir, const char *link, struct descriptor *descriptor)
{
	struct statx about;

	descriptor->type = OBJECT_FILE;
	if (statx(dir, link, AT_STATX_DONT_SYNC, STATX_TYPE | STATX_INO, &about) != 0)
		return;
	descriptor->inode = about.stx_ino;
	if (S_ISFIFO(about.stx_mode))
		descriptor->type = OBJECT_PIPE;
	else if (S_ISCHR(about.stx_mode))
		descriptor->type = device_type(about.stx_rdev_major);
}

bool descriptor_read(int dir, const char *link, struct descriptor *descriptor)
{
	char *path = descriptor->path;
	ssize_t length = readlinkat(dir, link, path, sizeof(descriptor->path) - 1);
	const char *p = path;
	struct stat about;

	if (length < 0)
		return false;
	path[length] = '\0';
	descriptor->inode = 0;
	if (path[0] == '/') {
		describe_named(dir, link, descriptor);
	} else if (scan_prefix(&p, "pipe:[") || scan_prefix(&p, "socket:[")) {
		descriptor->type = path[0] == 'p' ? OBJECT_PIPE : OBJECT_CONNECTION;
		descriptor->inode = (uint64_t)scan_number(&p);
	} else {
		descriptor->type = OBJECT_EVENTS;
		scan_prefix(&p, "anon_inode:");
		memmove(path, p, strlen(p) + 1);
	}
	/* The link's own permissions say how it was opened. */
	descriptor->writes = descriptor->type == OBJECT_PIPE &&
			     fstatat(dir, link, &about, AT_SYMLINK_NOFOLLOW) == 0 &&
			     about.st_mode & S_IWUSR;
	return true;
}

static void note_descriptor(void *context, const char *name, uint64_t inode)
{
	struct search *search = context;
	struct holders *holders = search->holders;
	struct descriptor descriptor;

	(void)inode;
	if (!descriptor_read(search->descriptors, name, &descriptor) ||
	    descriptor.type != OBJECT_PIPE)
		return;

	uint64_t key[] = { descriptor.inode, descriptor.writes };
	size_t number = intern_add(&holders->ends, key, sizeof(key));
	struct end_owners *owners = number < holders->owners.count ? &holders->owners.items[number]
								   : LIST_ADD(&holders->owners);

	if (owners->latest != search->pid)
		*owners = (struct end_owners){ .latest = search->pid, .earlier = owners->latest };
}

static void note_process(void *context, const char *name, uint64_t inode)
{
	struct search *search = context;
	char path[32];

	(void)inode;
	if ((search->pid = scan_whole_number(name)) <= 0 || search->pid == getpid())
		return;
	snprintf(path, sizeof(path), "%" PRId64 "/fd", search->pid);
	if ((search->descriptors = file_open_folder(search->proc, path)) >= 0)
		file_list_open(search->descriptors, note_descriptor, search);
	file_close(&search->descriptors);
}

static void search_pipes(struct holders *holders)
{
	int64_t used_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID);
	char *path = mem_format("%s/proc", holders->root);
	struct search search = { .holders = holders, .proc = file_open_folder(AT_FDCWD, path) };

	intern_free(&holders->ends);
	holders->owners.count = 0;
	if (search.proc >= 0)
		file_list_open(search.proc, note_process, &search);
	file_close(&search.proc);
	free(path);
	used_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID) - used_ns;
	holders->next_search_ns = clock_monotonic_ns() + SEARCH_REST_FACTOR * used_ns;
	holders->has_ends = true;
}

static struct holder holder_of(struct holders *holders, int64_t pid)
{
	struct holder holder = { .pid = pid > 0 ? pid : 0 };
	char *path = mem_format("%s/proc/%" PRId64 "/comm", holders->root, pid);

	if (pid > 0 && file_read_record(AT_FDCWD, path, &holders->text))
		snprintf(holder.name, sizeof(holder.name), "%.*s", (int)holders->text.length - 1,
			 holders->text.data);
	free(path);
	return holder;
}

bool holders_of_pipe(struct holders *holders, const struct described_pipe *asker,
		     struct holder *holder)
{
	uint64_t key[] = { asker->inode, !asker->writes };

	if (!holders->has_ends && clock_monotonic_ns() >= holders->next_search_ns)
		search_pipes(holders);

	size_t number = intern_find(&holders->ends, key, sizeof(key));
	const struct end_owners *owners =
		number == INTERN_NONE ? NULL : &holders->owners.items[number];

	*holder = (struct holder){ 0 };
	if (owners)
		*holder = holder_of(holders, owners->latest == asker->pid && owners->earlier
						     ? owners->earlier
						     : owners->latest);
	return owners || holders->has_ends;
}

/* 1: FLOCK  ADVISORY  WRITE 1234 fd:01:5678 0 EOF
 * 1: -> FLOCK  ADVISORY  WRITE 1299 fd:01:5678 0 EOF
 *
 * The device is not compared, since on btrfs and overlays it differs from the one that stat gives.
 * A lock with a queue is preferred. */
struct holder holders_of_lock(struct holders *holders, uint64_t inode)
{
	int64_t found = 0;

	if (!holders->has_locks) {
		char *path = mem_format("%s/proc/locks", holders->root);

		if (!file_read(AT_FDCWD, path, &holders->locks))
			holders->locks.length = 0;
		free(path);
	}
	holders->has_locks = true;
	for (const char *line = buf_string(&holders->locks); *line; line = scan_next_line(line)) {
		const char *p = line;
		uint64_t device;

		scan_skip_words(&p, 1);

		bool waits = scan_prefix(&p, "->");

		scan_skip_words(&p, 3);

		int64_t pid = scan_signed(&p);

		if (!scan_hex(&p, &device) || !scan_prefix(&p, ":") || !scan_hex(&p, &device) ||
		    !scan_prefix(&p, ":") || (uint64_t)scan_number(&p) != inode)
			continue;
		if (waits)
			break;
		found = pid;
	}
	return holder_of(holders, found);
}
