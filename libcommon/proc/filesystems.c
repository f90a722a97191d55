/* Space and inodes of the file systems that can be written. Live only.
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

static bool is_local(const char *type)
{
	return is_among(
		type, strlen(type),
		"ext2 ext3 ext4 xfs btrfs f2fs zfs bcachefs vfat exfat ntfs3 tmpfs overlay rootfs");
}

/* Spaces and the like are written as \040. The caller frees it. */
static char *unescape_path(const char *p)
{
	struct buf path = { 0 };

	for (const char *end = p + strcspn(p, " \n"); p < end; p++) {
		bool escaped = *p == '\\' && end - p > 3;

		buf_putc(&path,
			 (char)(escaped ? (p[1] & 3) << 6 | (p[2] & 7) << 3 | (p[3] & 7) : *p));
		p += escaped ? 3 : 0;
	}
	return buf_string(&path);
}

struct mount {
	char *path, *type;
	const char *device; /* major:minor, in the file's text */
	bool writable, covered;
};

typedef LIST(struct mount) mount_list;

/* id parent major:minor root path options ... - type source options. Of several on one path, the
 * last covers the others. */
static mount_list list_mounts(const char *p)
{
	mount_list mounts = { 0 };
	LIST(size_t) latest = { 0 }; /* on each path */
	struct intern paths = { 0 };

	for (; *p; p = scan_next_line(p)) {
		const char *words[6], *type = memmem(p, strcspn(p, "\n"), " - ", 3);

		if (!type)
			continue;
		for (size_t i = 0; i < ARRAY_LEN(words); i++) {
			words[i] = p = scan_blanks(p);
			scan_skip_words(&p, 1);
		}

		struct mount mount = { .path = unescape_path(words[4]),
				       .type = mem_substring(type + 3, strcspn(type + 3, " \n")),
				       .device = words[2],
				       .writable = scan_prefix(&words[5], "rw") };
		size_t path = intern_string(&paths, mount.path);

		if (path < latest.count)
			mounts.items[latest.items[path]].covered = true;
		*(path < latest.count ? &latest.items[path] : LIST_ADD(&latest)) = mounts.count;
		*LIST_ADD(&mounts) = mount;
	}
	intern_free(&paths);
	free(latest.items);
	return mounts;
}

/* Adds a row for each file system that can fill up, and returns the paths that may hang. Those
 * include mounts that get no row, since the way to one that does may lead through them. */
static string_list take_mounts(const char *text, struct section *section)
{
	mount_list mounts = list_mounts(text);
	struct intern devices = { 0 };
	string_list remote = { 0 };

	LIST_EACH(mount, &mounts) {
		bool no_data = holds_no_data(mount->type, strlen(mount->type));
		size_t known = devices.keys.count;

		if (!is_local(mount->type) && (!no_data || strcmp(mount->type, "autofs") == 0))
			*LIST_ADD(&remote) = mem_string(mount->path);
		if (mount->writable && !mount->covered && !no_data &&
		    !file_is_within(mount->path, "/sys") && !file_is_within(mount->path, "/proc") &&
		    intern_add(&devices, mount->device, strcspn(mount->device, " \n")) == known) {
			size_t row = section_add_row(section);

			section_set_string(section, row, FILESYSTEM_PATH, mount->path,
					   strlen(mount->path));
			section_set_string(section, row, FILESYSTEM_TYPE, mount->type,
					   strlen(mount->type));
		}
		free(mount->path);
		free(mount->type);
	}
	intern_free(&devices);
	free(mounts.items);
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
	if (syscall(SYS_close_range, 1, ~0U, 0) != 0)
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
	bool *keep = mem_alloc(section->rows, sizeof(*keep));

	for (size_t row = 0; row < section->rows; row++)
		keep[row] = section_get(section, row, FILESYSTEM_SIZE_KIB) != 0;
	section_filter(section, keep);
	free(keep);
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
