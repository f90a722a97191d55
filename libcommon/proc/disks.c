/* /proc/diskstats: a line for each block device, and after it one for each of its partitions. */
#include "proc/disks.h"

#include "base/strings.h"
#include "proc/reader.h"

/* The kernel adds a number to the disk's name, with a p between if that ends in a digit. */
bool disks_is_partition(const char *name, const char *disk)
{
	size_t length = disk ? strlen(disk) : 0;

	if (!length || strncmp(name, disk, length) != 0 ||
	    (scan_is_digit(disk[length - 1]) && name[length++] != 'p'))
		return false;
	return scan_whole_number(name + length) != GAP;
}

struct text *disks_read_alias(int root, const char *name)
{
	if (!string_starts_with(name, "dm-"))
		return NULL;

	char *path = mem_format("sys/block/%s/dm/name", name);
	struct buf text = { 0 };
	size_t length = file_read_record(root, path, &text) ? strcspn(text.data, "\n") : 0;
	struct text *alias = length ? text_new(text.data, length) : NULL;

	buf_free(&text);
	free(path);
	return alias;
}

/* Device-mapper's names take a file each, and rarely change. */
static void add_aliases(struct proc *proc, struct section *section)
{
	const struct section *before = &proc->before->sections[SECTION_DISK];
	size_t cursor = 0;

	for (size_t row = 0; row < section->rows; row++) {
		size_t old = section_seek(before, &cursor, section, row);
		struct text *alias =
			old != NO_ROW && !proc->refreshing
				? text_hold(section_text(before, old, DISK_ALIAS))
				: disks_read_alias(proc->root,
						   section_string(section, row, DISK_NAME));

		if (alias)
			section_set_text(section, row, DISK_ALIAS, alias);
		text_release(alias);
	}
}

/* SCSI's layer, which serves SATA, SAS, USB and iSCSI too, writes these in hexadecimal. */
static int64_t read_failures(struct proc *proc, const char *disk, const char *file)
{
	const char *text =
		file_text(proc->root, &proc->scratch, "sys/block/%s/device/%s", disk, file);
	uint64_t count;

	return scan_hex(&text, &count) ? (int64_t)(uint32_t)count : GAP;
}

/* An optical drive counts an error each time that it is asked for a medium and has none. */
static void add_failures(struct proc *proc, struct section *section)
{
	for (size_t row = 0; row < section->rows; row++) {
		const char *name = section_string(section, row, DISK_NAME);

		if (!string_starts_with(name, "sd") || !section_get(section, row, DISK_USED) ||
		    section_text(section, row, DISK_PARENT))
			continue;
		section_set(section, row, DISK_ERRORS, read_failures(proc, name, "ioerr_cnt"));
		section_set(section, row, DISK_TIMEOUTS, read_failures(proc, name, "iotmo_cnt"));
	}
}

bool read_disks(struct proc *proc, struct section *section)
{
	const char *p = reader_text(proc, "proc/diskstats");
	struct text *disk = NULL;

	if (!p)
		return false;
	for (; *p; p = scan_next_line(p)) {
		scan_skip_words(&p, 2);
		p = scan_blanks(p);

		size_t length = strcspn(p, " \t\r\n"), row = section_add_row(section);

		section_set_substring(section, row, DISK_NAME, p, length);
		p += length;
		for (int field = DISK_READS; field <= DISK_FLUSH_MS; field++)
			section_set(section, row, field, scan_number(&p));
		if (section_get(section, row, DISK_QUEUE_MS) == GAP) {
			section_truncate(section, row);
			continue;
		}
		section_set(section, row, DISK_LINE, (int64_t)row);
		section_set(section, row, DISK_USED,
			    section_get(section, row, DISK_READS) > 0 ||
				    section_get(section, row, DISK_WRITES) > 0 ||
				    section_get(section, row, DISK_DISCARDS) > 0 ||
				    section_get(section, row, DISK_IN_FLIGHT) > 0);
		if (disks_is_partition(section_string(section, row, DISK_NAME),
				       disk ? disk->string : NULL))
			section_set_text(section, row, DISK_PARENT, disk);
		else
			disk = section_text(section, row, DISK_NAME);
	}
	section_sort(section);
	add_aliases(proc, section);
	if (proc->request.needs.details & DETAIL_DISK_ERRORS)
		add_failures(proc, section);
	return true;
}

unsigned disks_traits(const char *name)
{
	static const struct {
		const char *prefix;
		unsigned traits;
	} kinds[] = {
		{ "dm-", DISK_STACKED | DISK_NO_REQUESTS },
		{ "md", DISK_STACKED | DISK_NO_REQUESTS },
		{ "bcache", DISK_STACKED | DISK_NO_REQUESTS },
		{ "drbd", DISK_STACKED | DISK_NO_REQUESTS },
		{ "loop", DISK_STACKED },
		{ "ram", DISK_REACHES_NONE | DISK_NO_REQUESTS },
		{ "zram", DISK_REACHES_NONE | DISK_NO_REQUESTS },
		{ "nbd", DISK_REACHES_NONE },
		{ "zd", DISK_REACHES_NONE },
	};

	for (size_t i = 0; i < ARRAY_LEN(kinds); i++)
		if (string_starts_with(name, kinds[i].prefix))
			return kinds[i].traits;
	return 0;
}
