#include "proc/backing.h"

#include <limits.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/file.h"
#include "base/strings.h"
#include "proc/mounts.h"

/* It only guards against a circle. */
#define MAX_DEVICES 4096

/* `link` leads to a block device's folder in /sys, where a partition's is within its disk's. The
 * links of the devices beneath it join `links`. */
static void add_disk(struct buf *names, const char *link, string_list *links)
{
	char *folder = realpath(link, NULL);

	if (!folder)
		return;

	char *mark = mem_format("%s/partition", folder);

	if (access(mark, F_OK) == 0)
		*strrchr(folder, '/') = '\0';
	buf_printf(names, "%s%s", names->length ? " " : "", basename(folder));

	char *below = mem_format("%s/slaves", folder);
	string_list slaves = file_list_sorted(below);

	LIST_EACH(slave, &slaves)
		*LIST_ADD(links) = mem_format("%s/%s", below, *slave);
	string_list_free(&slaves);
	free(below);
	free(mark);
	free(folder);
}

static struct text *disks_of(dev_t device)
{
	string_list links = { 0 };
	struct buf names = { 0 };

	*LIST_ADD(&links) = mem_format("/sys/dev/block/%u:%u", major(device), minor(device));
	for (size_t i = 0; i < links.count && i < MAX_DEVICES; i++)
		add_disk(&names, links.items[i], &links);

	struct text *disks = names.length ? text_new(names.data, names.length) : NULL;

	buf_free(&names);
	string_list_free(&links);
	return disks;
}

static dev_t device_at(const char *path, bool is_device)
{
	struct statx about;

	if (path[0] != '/' ||
	    statx(AT_FDCWD, path, AT_STATX_DONT_SYNC | AT_NO_AUTOMOUNT, STATX_TYPE, &about) != 0)
		return 0;
	if (is_device)
		return S_ISBLK(about.stx_mode) ? makedev(about.stx_rdev_major, about.stx_rdev_minor)
					       : 0;
	return makedev(about.stx_dev_major, about.stx_dev_minor);
}

/* The files of btrfs and of overlays have numbers that are no device's, and may not be their
 * mount's either. */
static struct backing backing_of_mount(int dir, dev_t device, int64_t mount_id)
{
	struct buf text = { 0 };
	mount_list mounts = mounts_parse(file_read(dir, "mountinfo", &text) ? text.data : "");
	struct backing backing = { .device = (int64_t)device };

	LIST_EACH(mount, &mounts) {
		if (mount->id != mount_id)
			continue;

		dev_t upper = mount->upper ? device_at(mount->upper, false) : 0;
		dev_t disk = upper ? upper
			     : string_starts_with(mount->source, "/dev/")
				     ? device_at(mount->source, true)
				     : 0;

		backing = (struct backing){ .device = (int64_t)(upper ? upper : mount->device),
					    .disks = disks_of(disk) };
		break;
	}
	mounts_free(&mounts);
	buf_free(&text);
	return backing;
}

struct backing backings_find(struct backings *backings, int dir, dev_t device, int64_t mount_id)
{
	size_t number = intern_add(&backings->devices, &device, sizeof(device));

	if (number == backings->list.count)
		*LIST_ADD(&backings->list) = major(device)
						     ? (struct backing){ .device = (int64_t)device,
									 .disks = disks_of(device) }
						     : backing_of_mount(dir, device, mount_id);
	return backings->list.items[number];
}

void backings_free(struct backings *backings)
{
	LIST_EACH(backing, &backings->list)
		text_release(backing->disks);
	free(backings->list.items);
	intern_free(&backings->devices);
	*backings = (struct backings){ 0 };
}
