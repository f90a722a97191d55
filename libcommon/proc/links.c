/* The links of a network namespace. */
#include <stdlib.h>
#include <unistd.h>

#include "proc/reader.h"

/* A tun, a tap, a veth and a bridge state a speed that limits nothing. A bond or a VLAN has that of
 * the real links beneath it. */
static bool has_true_speed(const struct proc *proc, const char *name, struct buf *text)
{
	char *tun = mem_format("sys/class/net/%s/tun_flags", name);
	char *virtual = mem_format("sys/devices/virtual/net/%s/uevent", name);
	const char *about = file_read_record(proc->root, virtual, text);
	const char *type = about ? scan_find_key(about, "DEVTYPE=") : NULL;
	bool real = faccessat(proc->root, tun, F_OK, 0) != 0 &&
		    (!type || scan_prefix(&type, "bond") || scan_prefix(&type, "vlan"));

	free(tun);
	free(virtual);
	return real;
}

/* Each asks the driver, so links that have never carried anything are spared. */
static void read_speed(struct proc *proc, struct section *section, size_t row, struct buf *text)
{
	const char *name = section_string(section, row, LINK_NAME);

	if (!section_get(section, row, LINK_USED) || strcmp(name, "lo") == 0)
		return;

	char *speed = mem_format("sys/class/net/%s/speed", name);
	int64_t mbit = file_read_number(proc->root, speed);

	if (mbit > 0 && mbit < INT32_MAX && has_true_speed(proc, name, text)) {
		const char *mode = file_text(proc->root, text, "sys/class/net/%s/duplex", name);

		section_set(section, row, LINK_SPEED_MBIT, mbit);
		section_set(section, row, LINK_HALF_DUPLEX, scan_prefix(&mode, "half"));
	}
	free(speed);
}

static void add_speeds(struct proc *proc, struct section *section)
{
	const struct section *before = &proc->before->sections[SECTION_LINK];
	struct buf text = { 0 };
	size_t cursor = 0;

	for (size_t row = 0; row < section->rows; row++) {
		size_t old = section_seek(before, &cursor, section, row);

		if (section_get(before, old, LINK_USED) > 0 && !proc->refreshing) {
			section_copy_field(section, row, LINK_SPEED_MBIT, before, old);
			section_copy_field(section, row, LINK_HALF_DUPLEX, before, old);
		} else {
			read_speed(proc, section, row, &text);
		}
	}
	buf_free(&text);
}

bool read_links(struct proc *proc, struct section *section)
{
	const char *p = reader_text(proc, "proc/net/dev");

	if (!p)
		return false;
	for (; *p; p = scan_next_line(p)) {
		const char *name = scan_blanks(p);
		const char *colon =
			memrchr(name, ':', strcspn(name, "\n")); /* a name may have one */

		if (!colon)
			continue;

		size_t length = (size_t)(colon - name), row = section_add_row(section);

		section_set_substring(section, row, LINK_NAME, name, length);
		p = name + length + 1;
		for (int field = LINK_RX_BYTES; field <= LINK_TX_COMPRESSED; field++)
			section_set(section, row, field, scan_number(&p));
		section_set(section, row, LINK_LINE, (int64_t)row);
		section_set(section, row, LINK_USED,
			    section_get(section, row, LINK_RX_PACKETS) > 0 ||
				    section_get(section, row, LINK_TX_PACKETS) > 0);
	}
	section_sort(section);
	if (!proc->request.network_pid) /* /sys has the links of ours */
		add_speeds(proc, section);
	return true;
}
