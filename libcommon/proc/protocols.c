/* The network stack's own counters, and what its sockets use up. */
#include "proc/reader.h"

/* A protocol has a line of names, and then one of values. `names` are those of the section's fields
 * there, or NULL if they are the fields' own. */
static bool scan_protocol(const char *text, const char *protocol, const char *const *names,
			  struct section *section)
{
	const char *word = scan_find_key(text ? text : "", protocol);
	const char *values = scan_find_key(scan_next_line(word), protocol);
	bool any = false;

	for (size_t length; (length = strcspn(word, " \r\n")); word = scan_blanks(word + length)) {
		int64_t value = scan_signed(&values);

		for (int field = 0; field < section->type->field_count; field++) {
			const char *name = names ? names[field] : section->type->fields[field].name;

			if (name[0] == word[0] && strncmp(name, word, length) == 0 &&
			    !name[length]) {
				section_set(section, 0, field, value);
				any = true;
			}
		}
	}
	return any;
}

bool read_tcp(struct proc *proc, struct section *section)
{
	section_add_row(section);
	scan_protocol(reader_text(proc, "proc/net/netstat"), "TcpExt:", NULL, section);
	return scan_protocol(reader_text(proc, "proc/net/snmp"), "Tcp:", NULL, section);
}

bool read_udp(struct proc *proc, struct section *section)
{
	static const char *const names[] = { "InDatagrams", "OutDatagrams", "RcvbufErrors",
					     "SndbufErrors" };
	static const char *const names6[] = { "Udp6InDatagrams", "Udp6OutDatagrams",
					      "Udp6RcvbufErrors", "Udp6SndbufErrors" };

	section_add_row(section);
	if (!scan_protocol(reader_text(proc, "proc/net/snmp"), "Udp:", names, section))
		return false;

	const char *six = reader_text(proc, "proc/net/snmp6");

	six = six ? strstr(six, "Udp6") : NULL;
	for (int field = 0; six && field < section->type->field_count; field++) {
		int64_t four = section_get(section, 0, field), both;
		int64_t more = scan_keyed_number(six, names6[field]);

		if (four != GAP && more != GAP && !__builtin_add_overflow(four, more, &both))
			section_set(section, 0, field, both);
	}
	return true;
}

/* A line for each CPU that is online, which from Linux 5.10 on has the CPU's number. */
bool read_softnet(struct proc *proc, struct section *section)
{
	enum {
		CPU_COLUMN = 12
	};
	const char *p = reader_text(proc, "proc/net/softnet_stat");

	for (; p && *p; p = scan_next_line(p)) {
		uint64_t values[CPU_COLUMN + 1] = { [CPU_COLUMN] = section->rows };
		size_t count = 0;

		while (count < ARRAY_LEN(values) && scan_hex(&p, &values[count]))
			count++;
		if (count < SOFTNET_SQUEEZED)
			continue;

		size_t row = section_add_row(section);

		section_set(section, row, SOFTNET_CPU, (uint32_t)values[CPU_COLUMN]);
		for (int field = SOFTNET_PROCESSED; field <= SOFTNET_SQUEEZED; field++)
			section_set(section, row, field, (uint32_t)values[field - 1]);
	}
	return section->rows > 0;
}

/* TCP: inuse 5 orphan 0 tw 2 alloc 7 mem 1 */
static int64_t count_of(const char *text, const char *protocol, const char *name)
{
	const char *line = scan_find_key(text, protocol);
	const char *p = memmem(line, strcspn(line, "\n"), name, strlen(name));

	if (!p)
		return GAP;
	p += strlen(name);
	return scan_number(&p);
}

static int64_t nth_number(struct proc *proc, const char *path, int skipped)
{
	const char *p = reader_record(proc, path);

	if (!p)
		return GAP;
	scan_skip_words(&p, skipped);
	return scan_number(&p);
}

static void read_socket_limits(struct proc *proc, struct section *section)
{
	static const struct {
		int field, skipped;
		const char *path;
	} limits[] = {
		{ SOCKETS_MAX_TCP_PAGES, 2, "proc/sys/net/ipv4/tcp_mem" },
		{ SOCKETS_MAX_UDP_PAGES, 2, "proc/sys/net/ipv4/udp_mem" },
		{ SOCKETS_MAX_TRACKED, 0, "proc/sys/net/netfilter/nf_conntrack_max" },
		{ SOCKETS_FIRST_PORT, 0, "proc/sys/net/ipv4/ip_local_port_range" },
		{ SOCKETS_LAST_PORT, 1, "proc/sys/net/ipv4/ip_local_port_range" },
	};

	for (size_t i = 0; i < ARRAY_LEN(limits); i++)
		section_set(section, 0, limits[i].field,
			    proc->refreshing ? nth_number(proc, limits[i].path, limits[i].skipped)
					     : section_get(&proc->before->sections[SECTION_SOCKETS],
							   0, limits[i].field));
}

bool read_sockets(struct proc *proc, struct section *section)
{
	const char *text = reader_record(proc, "proc/net/sockstat");

	section_add_row(section);
	if (text) {
		section_set(section, 0, SOCKETS_TCP_ALLOCATED, count_of(text, "TCP:", " alloc "));
		section_set(section, 0, SOCKETS_TCP_TIME_WAIT, count_of(text, "TCP:", " tw "));
		section_set(section, 0, SOCKETS_TCP_PAGES, count_of(text, "TCP:", " mem "));
		section_set(section, 0, SOCKETS_UDP_PAGES, count_of(text, "UDP:", " mem "));
	}
	section_set(section, 0, SOCKETS_TRACKED,
		    reader_number(proc, "proc/sys/net/netfilter/nf_conntrack_count"));
	read_socket_limits(proc, section);
	return text || section_get(section, 0, SOCKETS_TRACKED) != GAP;
}
