/* How many sockets there are, and how much of their limits they use. */
#include "proc/reader.h"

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

static void read_sockets6(struct proc *proc, struct section *section)
{
	static const char *const protocols[] = { "TCP6:", "UDP6:", "RAW6:", "FRAG6:" };
	const char *text = reader_record(proc, "proc/net/sockstat6");

	for (int i = 0; text && i < (int)ARRAY_LEN(protocols); i++)
		section_set(section, 0, SOCKETS_TCP6 + i, count_of(text, protocols[i], "inuse "));
}

bool read_sockets(struct proc *proc, struct section *section)
{
	static const struct {
		int field;
		const char *protocol, *name;
	} counts[] = {
		{ SOCKETS_ALL, "sockets:", "used " },
		{ SOCKETS_TCP, "TCP:", "inuse " },
		{ SOCKETS_TCP_ALLOCATED, "TCP:", " alloc " },
		{ SOCKETS_TCP_TIME_WAIT, "TCP:", " tw " },
		{ SOCKETS_TCP_PAGES, "TCP:", " mem " },
		{ SOCKETS_UDP, "UDP:", "inuse " },
		{ SOCKETS_UDP_PAGES, "UDP:", " mem " },
		{ SOCKETS_RAW, "RAW:", "inuse " },
		{ SOCKETS_FRAGMENTS, "FRAG:", "inuse " },
	};
	const char *text = reader_record(proc, "proc/net/sockstat");

	section_add_row(section);
	for (size_t i = 0; text && i < ARRAY_LEN(counts); i++)
		section_set(section, 0, counts[i].field,
			    count_of(text, counts[i].protocol, counts[i].name));
	if (proc->request.needs.details & DETAIL_SOCKETS6)
		read_sockets6(proc, section);
	section_set(section, 0, SOCKETS_TRACKED,
		    reader_number(proc, "proc/sys/net/netfilter/nf_conntrack_count"));
	read_socket_limits(proc, section);
	return text || section_get(section, 0, SOCKETS_TRACKED) != GAP;
}
