#include "sysstat/disk_names.h"

#include <fcntl.h>
#include <sys/sysmacros.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/scan.h"
#include "proc/disks.h"

/* Partitions come after their disk. */
static struct disk_name *add_name(struct disk_names *names, const char *name, size_t length)
{
	struct disk_name *named = LIST_ADD(&names->names);

	*named = (struct disk_name){ .name = text_new(name, length) };
	if (names->last_disk && disks_is_partition(named->name->string, names->last_disk->string))
		named->parent = names->last_disk;
	else
		names->last_disk = named->name;
	return named;
}

/* False if the root has no list of disks. */
static bool load_root(struct disk_names *names, const char *root_path)
{
	int root = open(root_path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	struct buf list = { 0 };
	bool found = root >= 0 && file_read(root, "proc/diskstats", &list);

	for (const char *p = found ? list.data : ""; *p; p = scan_next_line(p)) {
		int64_t major = scan_number(&p), minor = scan_number(&p);
		dev_t device = makedev((unsigned)major, (unsigned)minor);
		size_t length = strcspn(p = scan_blanks(p), " \t\r\n");

		if (minor == GAP || !length ||
		    intern_add(&names->devices, &device, sizeof(device)) < names->names.count)
			continue;

		struct disk_name *named = add_name(names, p, length);

		named->alias = disks_read_alias(root, named->name->string);
	}
	buf_free(&list);
	file_close(&root);
	return found;
}

static void load(struct disk_names *names)
{
	char *path = realpath(names->path, NULL), *logs = NULL;
	struct utsname here;

	for (char *p = path; p && (p = strstr(p, "/var/log/")); p++)
		logs = p;
	if (logs)
		*logs = '\0';
	if (!(logs && path[0] && load_root(names, path)) && uname(&here) == 0 &&
	    strcmp(here.nodename, names->host) == 0)
		load_root(names, "/");
	free(path);
	names->last_disk = NULL;
	names->loaded = true;
}

/* sda to sdz, then sdaa; each has 15 partitions. */
static void put_lettered(struct buf *name, const char *prefix, unsigned disk, unsigned partition)
{
	buf_puts(name, prefix);
	if (disk >= 26)
		buf_putc(name, (char)('a' + disk / 26 - 1));
	buf_putc(name, (char)('a' + disk % 26));
	if (partition)
		buf_integer(name, partition);
}

/* From the kernel's Documentation/admin-guide/devices.txt. */
static void put_fixed_name(struct buf *name, unsigned major, unsigned minor)
{
	int scsi_group = major == 8			? 0
			 : major >= 65 && major <= 71	? (int)major - 64
			 : major >= 128 && major <= 135 ? (int)major - 120
							: -1;

	if (scsi_group >= 0 && minor < 256)
		put_lettered(name, "sd", scsi_group * 16 + minor / 16, minor % 16);
	else if (major == 202 && minor < 256)
		put_lettered(name, "xvd", minor / 16, minor % 16);
	else if (major == 7 || major == 9 || major == 11)
		buf_printf(name, "%s%u", major == 7 ? "loop" : major == 9 ? "md" : "sr", minor);
	else
		buf_printf(name, "dev%u-%u", major, minor);
}

struct disk_name disk_names_find(struct disk_names *names, dev_t device)
{
	if (!names->loaded)
		load(names);

	size_t number = intern_add(&names->devices, &device, sizeof(device));

	if (number >= names->names.count) {
		struct buf name = { 0 };

		put_fixed_name(&name, major(device), minor(device));
		add_name(names, name.data, name.length);
		buf_free(&name);
	}
	return names->names.items[number];
}

void disk_names_free(struct disk_names *names)
{
	LIST_EACH(named, &names->names) {
		text_release(named->name);
		text_release(named->alias);
	}
	free(names->names.items);
	intern_free(&names->devices);
}
