#include "proc/cgroup.h"

#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

/* Deeper ones are not walked, since each level holds a descriptor. */
#define MAX_DEPTH 64
/* Names of cgroups that have gone are dropped when there are this many. */
#define MAX_NAMES 65536

char *cgroup_mount(const char *hierarchy)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	char *found = NULL;

	for (const struct mntent *mount; mounts && !found && (mount = getmntent(mounts));)
		if (hierarchy[0]
			    ? strcmp(mount->mnt_type, "cgroup") == 0 && hasmntopt(mount, hierarchy)
			    : strcmp(mount->mnt_type, "cgroup2") == 0)
			found = mem_string(mount->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return found;
}

char *cgroup_name(const char *typed)
{
	static const char *const mounts[] = {
		"/sys/fs/cgroup/unified", "/sys/fs/cgroup/cpu,cpuacct", "/sys/fs/cgroup/cpu",
		"/sys/fs/cgroup/cpuacct", "/sys/fs/cgroup/memory",	"/sys/fs/cgroup"
	};
	struct buf name = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(mounts); i++) {
		if (file_is_within(typed, mounts[i])) {
			typed += strlen(mounts[i]);
			break;
		}
	}

	string_list parts = string_list_split(typed, "/");

	LIST_EACH(part, &parts)
		if ((*part)[0] && strcmp(*part, ".") != 0)
			buf_printf(&name, "/%s", *part);
	string_list_free(&parts);
	return name.length ? name.data : mem_string("/");
}

bool cgroup_take_name(char **name, const char *typed, struct error *error)
{
	free(*name);
	*name = cgroup_name(typed);
	return typed[0] || fail_usage(error, "bad cgroup '': the root is /");
}

uint64_t cgroup_id(const char *hierarchy, const char *name)
{
	char *mount = cgroup_mount(hierarchy), *path = mem_format("%s%s", mount ? mount : "", name);
	struct stat about, top;
	bool found = mount && stat(mount, &top) == 0 && stat(path, &about) == 0 &&
		     S_ISDIR(about.st_mode) && about.st_dev == top.st_dev;

	free(path);
	free(mount);
	return found ? about.st_ino : 0;
}

struct walk {
	cgroup_visitor *visit;
	void *context;
	struct buf name;
	int folder, depth;
};

static bool enter(struct walk *walk, const char *entry);

static void enter_child(void *context, const char *entry, uint64_t inode)
{
	struct walk *walk = context;
	size_t length = walk->name.length;

	(void)inode;
	buf_putc(&walk->name, '/');
	buf_puts(&walk->name, entry);
	enter(walk, entry);
	walk->name.length = length;
}

static bool enter(struct walk *walk, const char *entry)
{
	int parent = walk->folder;
	int folder = openat(parent, entry,
			    O_RDONLY | O_CLOEXEC | O_DIRECTORY | (walk->depth ? O_NOFOLLOW : 0));
	struct stat about;

	if (folder < 0 || fstat(folder, &about) != 0) {
		file_close(&folder);
		return false;
	}
	walk->visit(walk->context, folder, walk->name.length ? buf_string(&walk->name) : "/",
		    about.st_ino);
	/* Two links mean no subfolder, which spares listing some seventy files. */
	if (walk->depth < MAX_DEPTH && about.st_nlink != 2) {
		walk->folder = folder;
		walk->depth++;
		file_list_folders(folder, enter_child, walk);
		walk->depth--;
		walk->folder = parent;
	}
	file_close(&folder);
	return true;
}

bool cgroup_walk(int dir, const char *mount, cgroup_visitor *visit, void *context)
{
	struct walk walk = { .visit = visit, .context = context, .folder = dir };
	bool ok = enter(&walk, mount);

	buf_free(&walk.name);
	return ok;
}

static void remember(struct cgroup_names *names, uint64_t id, const char *name)
{
	if (intern_add(&names->ids, &id, sizeof(id)) == names->names.count)
		*LIST_ADD(&names->names) = name ? mem_string(name) : NULL;
}

static void remember_cgroup(void *names, int folder, const char *name, uint64_t id)
{
	(void)folder;
	remember(names, id, name);
}

const char *cgroup_names_find(struct cgroup_names *names, const char *hierarchy, uint64_t id)
{
	if (intern_find(&names->ids, &id, sizeof(id)) == INTERN_NONE) {
		char *mount = cgroup_mount(hierarchy);

		if (names->names.count >= MAX_NAMES)
			cgroup_names_free(names);
		if (mount)
			cgroup_walk(AT_FDCWD, mount, remember_cgroup, names);
		remember(names, id, NULL);
		free(mount);
	}
	return names->names.items[intern_find(&names->ids, &id, sizeof(id))];
}

void cgroup_names_free(struct cgroup_names *names)
{
	intern_free(&names->ids);
	string_list_free(&names->names);
}
