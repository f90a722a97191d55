/* The NFS client and server, from /proc/net/rpc. */
#include <errno.h>

#include "proc/reader.h"

/* A field is the sum of the numbers at these places. */
struct place {
	const char *line; /* its first word */
	int skipped, field;
};

/* A line of procedures has their count, and then the calls of each, by its number in the RFC. */
#define PROCEDURE(line, number, field)                                                             \
	{                                                                                          \
		line, 1 + (number), field                                                          \
	}

/* The file comes with the module, and until then there have been no calls. */
static bool read_places(struct proc *proc, const char *path, const struct place *places,
			size_t count, struct section *section)
{
	const char *text = reader_record(proc, path);

	if (!text && proc->last_errno != ENOENT)
		return false;
	section_add_row(section);
	for (int field = 0; field < section->type->field_count; field++)
		section_set(section, 0, field, 0);
	for (const struct place *place = places; text && place < places + count; place++) {
		const char *p = scan_find_key(text, place->line);

		scan_skip_words(&p, place->skipped);

		int64_t calls = scan_number(&p);

		if (calls != GAP)
			section_set(section, 0, place->field,
				    (uint32_t)(section_get(section, 0, place->field) +
					       (uint32_t)calls));
	}
	return true;
}

bool read_nfs(struct proc *proc, struct section *section)
{
	static const struct place places[] = {
		{ "rpc ", 0, NFS_Calls },
		{ "rpc ", 1, NFS_Retransmits },
		PROCEDURE("proc3 ", 1, NFS_Getattrs),
		PROCEDURE("proc3 ", 4, NFS_Accesses),
		PROCEDURE("proc3 ", 6, NFS_Reads),
		PROCEDURE("proc3 ", 7, NFS_Writes),
		/* Here the numbers are the kernel's own. */
		PROCEDURE("proc4 ", 1, NFS_Reads),
		PROCEDURE("proc4 ", 2, NFS_Writes),
		PROCEDURE("proc4 ", 17, NFS_Accesses),
		PROCEDURE("proc4 ", 18, NFS_Getattrs),
	};

	return read_places(proc, "proc/net/rpc/nfs", places, ARRAY_LEN(places), section);
}

bool read_nfsd(struct proc *proc, struct section *section)
{
	static const struct place places[] = {
		{ "rpc ", 0, NFSD_Calls },
		{ "rpc ", 1, NFSD_BadCalls },
		{ "net ", 0, NFSD_Packets },
		{ "net ", 1, NFSD_UdpPackets },
		{ "net ", 2, NFSD_TcpPackets },
		{ "rc ", 0, NFSD_CacheHits },
		{ "rc ", 1, NFSD_CacheMisses },
		PROCEDURE("proc3 ", 1, NFSD_Getattrs),
		PROCEDURE("proc3 ", 4, NFSD_Accesses),
		PROCEDURE("proc3 ", 6, NFSD_Reads),
		PROCEDURE("proc3 ", 7, NFSD_Writes),
		PROCEDURE("proc4ops ", 3, NFSD_Accesses),
		PROCEDURE("proc4ops ", 9, NFSD_Getattrs),
		PROCEDURE("proc4ops ", 25, NFSD_Reads),
		PROCEDURE("proc4ops ", 38, NFSD_Writes),
	};

	return read_places(proc, "proc/net/rpc/nfsd", places, ARRAY_LEN(places), section);
}
