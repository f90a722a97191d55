/* The network stack's own counters. */
#include "proc/reader.h"

/* Sets the field that has the word for its name, if there is one. */
static bool set_named(struct section *section, const char *word, size_t length, int64_t value)
{
	for (int field = 0; field < section->type->field_count; field++) {
		const char *name = section->type->fields[field].name;

		if (name[0] == word[0] && strncmp(name, word, length) == 0 && !name[length]) {
			section_set(section, section->rows ? 0 : section_add_row(section), field,
				    value);
			return true;
		}
	}
	return false;
}

/* A protocol has a line of names, and then one of values. */
static bool read_protocol(struct proc *proc, const char *path, const char *protocol,
			  struct section *section)
{
	const char *text = reader_text(proc, path);
	const char *word = scan_find_key(text ? text : "", protocol);
	const char *values = scan_find_key(scan_next_line(word), protocol);
	bool any = false;

	for (size_t length; (length = strcspn(word, " \r\n")); word = scan_blanks(word + length))
		any |= set_named(section, word, length, scan_signed(&values));
	return any;
}

/* IPv6 has a line for each counter, whose name starts with the protocol's. */
static bool read_protocol6(struct proc *proc, const char *protocol, struct section *section)
{
	const char *p = reader_text(proc, "proc/net/snmp6");
	bool any = false;

	for (p = p ? strstr(p, protocol) : NULL; p && scan_prefix(&p, protocol);
	     p = scan_next_line(p)) {
		const char *word = p;
		size_t length = strcspn(word, " \t\r\n");

		p += length;
		any |= set_named(section, word, length, scan_number(&p));
	}
	return any;
}

bool read_tcp(struct proc *proc, struct section *section)
{
	read_protocol(proc, "proc/net/netstat", "TcpExt:", section);
	return read_protocol(proc, "proc/net/snmp", "Tcp:", section);
}

bool read_udp(struct proc *proc, struct section *section)
{
	return read_protocol(proc, "proc/net/snmp", "Udp:", section);
}

bool read_ip(struct proc *proc, struct section *section)
{
	return read_protocol(proc, "proc/net/snmp", "Ip:", section);
}

bool read_icmp(struct proc *proc, struct section *section)
{
	return read_protocol(proc, "proc/net/snmp", "Icmp:", section);
}

bool read_udp6(struct proc *proc, struct section *section)
{
	return read_protocol6(proc, "Udp6", section);
}

bool read_ip6(struct proc *proc, struct section *section)
{
	return read_protocol6(proc, "Ip6", section);
}

bool read_icmp6(struct proc *proc, struct section *section)
{
	return read_protocol6(proc, "Icmp6", section);
}

/* A line for each CPU that is online, which from Linux 5.10 on has the CPU's number. */
bool read_softnet(struct proc *proc, struct section *section)
{
	static const size_t columns[] = {
		[SOFTNET_CPU] = 12,	[SOFTNET_PROCESSED] = 0, [SOFTNET_DROPPED] = 1,
		[SOFTNET_SQUEEZED] = 2, [SOFTNET_WOKEN] = 9,	 [SOFTNET_FLOW_LIMITED] = 10,
		[SOFTNET_BACKLOG] = 11,
	};
	const struct section *cpus = &proc->now->sections[SECTION_CPU];
	const char *p = reader_text(proc, "proc/net/softnet_stat");

	for (; p && *p; p = scan_next_line(p)) {
		uint64_t values[13];
		size_t count = 0;

		while (count < ARRAY_LEN(values) && scan_hex(&p, &values[count]))
			count++;
		if (count <= columns[SOFTNET_SQUEEZED])
			continue;

		size_t row = section_add_row(section);

		section_set(section, row, SOFTNET_CPU,
			    row < cpus->rows ? section_get(cpus, row, CPU_ID)
			    : row	     ? section_get(section, row - 1, SOFTNET_CPU) + 1
					     : 0);
		for (int field = 0; field < (int)ARRAY_LEN(columns); field++)
			if (columns[field] < count)
				section_set(section, row, field, (uint32_t)values[columns[field]]);
	}
	return section->rows > 0;
}
