/* The sections that are nothing but the counters of one network protocol. Each list is given once,
 * and makes both an enum and the stored names. Those of IP, ICMP and UDP are the kernel's, from
 * /proc/net/snmp and snmp6. They stand in the order of sysstat's files: the traffic, then errors.
 */
#pragma once

/* clang-format off */
#define IP_COUNTERS(X, p) \
	X(p, InReceives) X(p, ForwDatagrams) X(p, InDelivers) X(p, OutRequests) X(p, ReasmReqds) \
	X(p, ReasmOKs) X(p, FragOKs) X(p, FragCreates) \
	X(p, InHdrErrors) X(p, InAddrErrors) X(p, InUnknownProtos) X(p, InDiscards) \
	X(p, OutDiscards) X(p, OutNoRoutes) X(p, ReasmFails) X(p, FragFails)

#define ICMP_COUNTERS(X, p) \
	X(p, InMsgs) X(p, OutMsgs) X(p, InEchos) X(p, InEchoReps) X(p, OutEchos) X(p, OutEchoReps) \
	X(p, InTimestamps) X(p, InTimestampReps) X(p, OutTimestamps) X(p, OutTimestampReps) \
	X(p, InAddrMasks) X(p, InAddrMaskReps) X(p, OutAddrMasks) X(p, OutAddrMaskReps) \
	X(p, InErrors) X(p, OutErrors) X(p, InDestUnreachs) X(p, OutDestUnreachs) \
	X(p, InTimeExcds) X(p, OutTimeExcds) X(p, InParmProbs) X(p, OutParmProbs) \
	X(p, InSrcQuenchs) X(p, OutSrcQuenchs) X(p, InRedirects) X(p, OutRedirects)

/* Of SECTION_UDP and SECTION_UDP6. */
#define UDP_COUNTERS(X, p) \
	X(p, InDatagrams) X(p, OutDatagrams) X(p, NoPorts) X(p, InErrors) \
	X(p, RcvbufErrors) X(p, SndbufErrors)

#define IP6_COUNTERS(X, p) \
	X(p, InReceives) X(p, OutForwDatagrams) X(p, InDelivers) X(p, OutRequests) \
	X(p, ReasmReqds) X(p, ReasmOKs) X(p, InMcastPkts) X(p, OutMcastPkts) X(p, FragOKs) \
	X(p, FragCreates) \
	X(p, InHdrErrors) X(p, InAddrErrors) X(p, InUnknownProtos) X(p, InTooBigErrors) \
	X(p, InDiscards) X(p, OutDiscards) X(p, InNoRoutes) X(p, OutNoRoutes) X(p, ReasmFails) \
	X(p, FragFails) X(p, InTruncatedPkts)

#define ICMP6_COUNTERS(X, p) \
	X(p, InMsgs) X(p, OutMsgs) X(p, InEchos) X(p, InEchoReplies) X(p, OutEchoReplies) \
	X(p, InGroupMembQueries) X(p, InGroupMembResponses) X(p, OutGroupMembResponses) \
	X(p, InGroupMembReductions) X(p, OutGroupMembReductions) X(p, InRouterSolicits) \
	X(p, OutRouterSolicits) X(p, InRouterAdvertisements) X(p, InNeighborSolicits) \
	X(p, OutNeighborSolicits) X(p, InNeighborAdvertisements) X(p, OutNeighborAdvertisements) \
	X(p, InErrors) X(p, InDestUnreachs) X(p, OutDestUnreachs) X(p, InTimeExcds) \
	X(p, OutTimeExcds) X(p, InParmProblems) X(p, OutParmProblems) X(p, InRedirects) \
	X(p, OutRedirects) X(p, InPktTooBigs) X(p, OutPktTooBigs)

/* Of the client and of the server, for versions 3 and 4 together. */
#define NFS_COUNTERS(X, p) \
	X(p, Calls) X(p, Retransmits) X(p, Reads) X(p, Writes) X(p, Accesses) X(p, Getattrs)

#define NFSD_COUNTERS(X, p) \
	X(p, Calls) X(p, BadCalls) X(p, Packets) X(p, UdpPackets) X(p, TcpPackets) \
	X(p, CacheHits) X(p, CacheMisses) X(p, Reads) X(p, Writes) X(p, Accesses) X(p, Getattrs)

#define PROTOCOL_ENUMERATOR(protocol, name) protocol##_##name,

enum ip_field { IP_COUNTERS(PROTOCOL_ENUMERATOR, IP) };
enum icmp_field { ICMP_COUNTERS(PROTOCOL_ENUMERATOR, ICMP) };
enum udp_field { UDP_COUNTERS(PROTOCOL_ENUMERATOR, UDP) };
enum ip6_field { IP6_COUNTERS(PROTOCOL_ENUMERATOR, IP6) };
enum icmp6_field { ICMP6_COUNTERS(PROTOCOL_ENUMERATOR, ICMP6) };
enum nfs_field { NFS_COUNTERS(PROTOCOL_ENUMERATOR, NFS) };
enum nfsd_field { NFSD_COUNTERS(PROTOCOL_ENUMERATOR, NFSD) };
/* clang-format on */
