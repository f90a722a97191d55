/* Space and inodes of the file systems that can be written, or could be. Live only.
 *
 * Asking a file system whose server has gone may never return, so those that have a server are
 * asked by a child, which can be left behind. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/intern.h"
#include "proc/mounts.h"
#include "proc/reader.h"

#define PATIENCE_MS 200
/* After this many silences in a sample, the rest are not asked. */
#define MAX_SILENCES 3

typedef LIST(size_t) row_list;

struct usage {
	int64_t size_kib, used_kib, available_kib, inodes, free_inodes;
};

static bool is_among(const char *word, size_t length, const char *list)
{
	for (size_t each; (each = strcspn(list, " ")); list = scan_blanks(list + each))
		if (each == length && strncmp(list, word, length) == 0)
			return true;
	return false;
}

static bool holds_no_data(const char *type, size_t length)
{
	return is_among(
		type, length,
		"proc sysfs cgroup cgroup2 devpts devtmpfs mqueue debugfs tracefs securityfs pstore bpf autofs "
		"configfs fusectl hugetlbfs nsfs binfmt_misc rpc_pipefs efivarfs selinuxfs ramfs nfsd");
}

static bool is_on_disk(const char *type)
{
	return is_among(type, strlen(type),
			"ext2 ext3 ext4 xfs btrfs f2fs zfs bcachefs vfat exfat ntfs3");
}

static bool is_local(const char *type)
{
	return is_on_disk(type) || is_among(type, strlen(type), "tmpfs overlay rootfs");
}

static enum filesystem_access access_of(const struct mount *mount)
{
	if (!mount->writable)
		return FILESYSTEM_MOUNTED_READ_ONLY;
	return mount->frozen && is_on_disk(mount->type) ? FILESYSTEM_FORCED_READ_ONLY
							: FILESYSTEM_WRITABLE;
}

/* Each device gets one row, for its first mount that is `writable` or is not. */
static void add_rows(struct section *section, const mount_list *mounts, bool writable,
		     struct intern *devices)
{
	LIST_EACH(mount, mounts) {
		if (mount->writable != writable || mount->covered ||
		    (!writable && !is_on_disk(mount->type)) ||
		    holds_no_data(mount->type, strlen(mount->type)) ||
		    file_is_within(mount->path, "/sys") || file_is_within(mount->path, "/proc") ||
		    intern_add(devices, &mount->device, sizeof(mount->device)) < section->rows)
			continue;

		size_t row = section_add_row(section);

		section_set_string(section, row, FILESYSTEM_PATH, mount->path);
		section_set_string(section, row, FILESYSTEM_TYPE, mount->type);
		section_set_string(section, row, FILESYSTEM_SOURCE, mount->source);
		section_set(section, row, FILESYSTEM_LINE, mount - mounts->items);
		section_set(section, row, FILESYSTEM_DEVICE, (int64_t)mount->device);
		section_set(section, row, FILESYSTEM_ACCESS, access_of(mount));
	}
}

/* Adds a row for each file system that can fill up, and returns the paths that may hang. Those
 * include mounts that get no row, since the way to one that does may lead through them. */
static string_list take_mounts(const char *text, struct section *section)
{
	mount_list mounts = mounts_parse(text);
	struct intern devices = { 0 };
	string_list remote = { 0 };

	add_rows(section, &mounts, true, &devices);
	add_rows(section, &mounts, false, &devices);
	LIST_EACH(mount, &mounts)
		if (!is_local(mount->type) && (!holds_no_data(mount->type, strlen(mount->type)) ||
					       strcmp(mount->type, "autofs") == 0))
			*LIST_ADD(&remote) = mem_string(mount->path);
	intern_free(&devices);
	mounts_free(&mounts);
	return remote;
}

/* A size of 0 means that there is nothing to tell. */
static struct usage ask(const char *path)
{
	struct statfs about;

	if (statfs(path, &about) != 0)
		return (struct usage){
			.size_kib = errno == EACCES || errno == EPERM || errno == ENOENT ? 0 : GAP
		};

	double kib = (double)(about.f_frsize ? about.f_frsize : about.f_bsize) / 1024;

	if ((double)about.f_blocks * kib > 1e18 || about.f_bfree > about.f_blocks ||
	    about.f_bavail > about.f_blocks)
		return (struct usage){ 0 };
	return (struct usage){ .size_kib = (int64_t)((double)about.f_blocks * kib),
			       .used_kib =
				       (int64_t)((double)(about.f_blocks - about.f_bfree) * kib),
			       .available_kib = (int64_t)((double)about.f_bavail * kib),
			       .inodes = (int64_t)(about.f_files & INT64_MAX),
			       .free_inodes = (int64_t)(about.f_ffree & INT64_MAX) };
}

static void store(struct section *section, size_t row, struct usage usage)
{
	section_set(section, row, FILESYSTEM_SIZE_KIB, usage.size_kib);
	if (usage.size_kib <= 0)
		return;
	section_set(section, row, FILESYSTEM_USED_KIB, usage.used_kib);
	section_set(section, row, FILESYSTEM_AVAILABLE_KIB, usage.available_kib);
	section_set(section, row, FILESYSTEM_INODES, usage.inodes ? usage.inodes : GAP);
	section_set(section, row, FILESYSTEM_FREE_INODES, usage.inodes ? usage.free_inodes : GAP);
}

/* It must hold no lock or pipe of ours while it hangs. */
static _Noreturn void run_child(const struct section *section, const size_t *rows, size_t count,
				int answers)
{
	dup2(answers, STDIN_FILENO);
	if (syscall(__NR_close_range, 1, ~0U, 0) != 0)
		for (int fd = 1; fd < 1024; fd++)
			close(fd);
	for (size_t i = 0; i < count; i++) {
		struct usage usage = ask(section_string(section, rows[i], FILESYSTEM_PATH));

		if (!file_write(STDIN_FILENO, &usage, sizeof(usage)))
			break;
	}
	_exit(0);
}

/* Returns how many answered before the first that did not. */
static size_t ask_through_child(struct proc *proc, struct section *section, const size_t *rows,
				size_t count)
{
	size_t answered = 0;
	struct usage usage;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return 0;

	pid_t child = fork();

	if (child == 0)
		run_child(section, rows, count, ends[1]);
	close(ends[1]);
	while (answered < count &&
	       TEMP_FAILURE_RETRY(poll(&(struct pollfd){ .fd = ends[0], .events = POLLIN }, 1,
				       PATIENCE_MS)) == 1 &&
	       read(ends[0], &usage, sizeof(usage)) == sizeof(usage))
		store(section, rows[answered++], usage);
	close(ends[0]);
	if (child > 0) {
		kill(child, SIGKILL);
		*LIST_ADD(&proc->statfs_children) = child;
	}
	return answered;
}

static void reap_children(struct proc *proc)
{
	size_t left = 0;

	LIST_EACH(child, &proc->statfs_children)
		if (waitpid(*child, NULL, WNOHANG) == 0)
			proc->statfs_children.items[left++] = *child;
	proc->statfs_children.count = left;
}

static bool may_hang(const char *path, const string_list *remote)
{
	LIST_EACH(other, remote)
		if (file_is_within(path, *other))
			return true;
	return false;
}

static void drop_empty(struct section *section)
{
	SECTION_KEEP(section, row, section_get(section, row, FILESYSTEM_SIZE_KIB) != 0);
}

bool read_filesystems(struct proc *proc, struct section *section)
{
	const struct section *before = &proc->before->sections[SECTION_FILESYSTEM];
	const char *mounts = proc->live ? reader_text(proc, "proc/self/mountinfo") : NULL;
	row_list to_ask = { 0 };
	size_t cursor = 0;

	if (!mounts)
		return false;

	string_list remote = take_mounts(mounts, section);

	section_sort(section);
	reap_children(proc);
	for (size_t row = 0; row < section->rows; row++) {
		size_t old = section_seek(before, &cursor, section, row);
		bool was_silent =
			old != NO_ROW && section_get(before, old, FILESYSTEM_SIZE_KIB) == GAP;

		if (strncmp(section_string(section, row, FILESYSTEM_TYPE), "ext", 3) == 0)
			ext4_add_errors(proc, section, row);
		if (!may_hang(section_string(section, row, FILESYSTEM_PATH), &remote)) {
			store(section, row, ask(section_string(section, row, FILESYSTEM_PATH)));
			continue;
		}
		if (!was_silent || (proc->refreshing && !proc->statfs_children.count))
			*LIST_ADD(&to_ask) = row;
	}
	for (size_t next = 0, silences = 0; next < to_ask.count && silences < MAX_SILENCES;
	     next++, silences++)
		next += ask_through_child(proc, section, to_ask.items + next, to_ask.count - next);
	drop_empty(section);
	string_list_free(&remote);
	free(to_ask.items);
	return true;
}
