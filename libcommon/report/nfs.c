/* The NFS client and server, as sar -n NFS and -n NFSD show them. */
#include "figure/system.h"
#include "report/activity.h"

#define NFS_RATE(name, heading, field, help)                                                       \
	COLUMN_RATE("nfs_" name "_per_s", heading, SECTION_NFS, NFS_##field, help)

static const struct column nfs_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	NFS_RATE("calls", "call/s", Calls, "calls made to servers"),
	NFS_RATE("retransmits", "retrans/s", Retransmits, "calls that had to be sent again"),
	NFS_RATE("reads", "read/s", Reads, "calls to read"),
	NFS_RATE("writes", "write/s", Writes, "calls to write"),
	NFS_RATE("accesses", "access/s", Accesses, "calls to check a permission"),
	NFS_RATE("getattrs", "getatt/s", Getattrs, "calls for a file's attributes"),
	{ 0 },
};

const struct report nfs_report = SYSTEM_REPORT("nfs", nfs_columns, SECTION_NFS);

#define NFSD_RATE(name, heading, field, help)                                                      \
	COLUMN_RATE("nfsd_" name "_per_s", heading, SECTION_NFSD, NFSD_##field, help)

static const struct column nfsd_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	NFSD_RATE("calls", "scall/s", Calls, "calls received from clients"),
	NFSD_RATE("bad_calls", "badcall/s", BadCalls,
		  "calls that were refused as malformed or not allowed"),
	NFSD_RATE("packets", "packet/s", Packets, "packets received"),
	NFSD_RATE("udp_packets", "udp/s", UdpPackets, "packets received by UDP"),
	NFSD_RATE("tcp_packets", "tcp/s", TcpPackets, "packets received by TCP"),
	NFSD_RATE("cache_hits", "hit/s", CacheHits,
		  "repeated calls that were answered from the cache of replies"),
	NFSD_RATE("cache_misses", "miss/s", CacheMisses,
		  "calls that were looked for in that cache in vain"),
	NFSD_RATE("reads", "sread/s", Reads, "calls to read"),
	NFSD_RATE("writes", "swrite/s", Writes, "calls to write"),
	NFSD_RATE("accesses", "saccess/s", Accesses, "calls to check a permission"),
	NFSD_RATE("getattrs", "sgetatt/s", Getattrs, "calls for a file's attributes"),
	{ 0 },
};

const struct report nfsd_report = SYSTEM_REPORT("nfsd", nfsd_columns, SECTION_NFSD);
