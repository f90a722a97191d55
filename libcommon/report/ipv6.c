/* IP, ICMP and UDP of version 6, as sar -n shows them. */
#include "figure/system.h"
#include "report/activity.h"

#define IP6_RATE(name, heading, field, help)                                                       \
	COLUMN_RATE("ip6_" name "_per_s", heading, SECTION_IP6, IP6_##field, help)

static const struct column ip6_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	IP6_RATE("received", "irec6/s", InReceives, "packets received, bad ones included"),
	IP6_RATE("forwarded", "fwddgm6/s", OutForwDatagrams,
		 "packets routed on to another machine"),
	IP6_RATE("delivered", "idel6/s", InDelivers, "packets handed to TCP, UDP and the like"),
	IP6_RATE("sent", "orq6/s", OutRequests, "packets that those gave it to send"),
	IP6_RATE("fragments_received", "asmrq6/s", ReasmReqds, "fragments received"),
	IP6_RATE("reassembled", "asmok6/s", ReasmOKs, "packets put together from fragments"),
	IP6_RATE("rx_multicast", "imcpck6/s", InMcastPkts, "multicast packets received"),
	IP6_RATE("tx_multicast", "omcpck6/s", OutMcastPkts, "multicast packets sent"),
	IP6_RATE("fragmented", "fragok6/s", FragOKs, "packets split into fragments"),
	IP6_RATE("fragments_made", "fragcr6/s", FragCreates, "fragments that those became"),
	IP6_RATE("bad_headers", "ihdrer6/s", InHdrErrors,
		 "packets dropped for a bad header or too many hops"),
	IP6_RATE("bad_addresses", "iadrer6/s", InAddrErrors,
		 "packets dropped as not for this machine"),
	IP6_RATE("unknown_protocols", "iukwnp6/s", InUnknownProtos,
		 "packets dropped for an unknown protocol"),
	IP6_RATE("too_big", "i2big6/s", InTooBigErrors, "packets too large to be routed on"),
	IP6_RATE("rx_discards", "idisc6/s", InDiscards,
		 "good packets dropped on the way in, as for want of room"),
	IP6_RATE("tx_discards", "odisc6/s", OutDiscards, "good packets dropped on the way out"),
	IP6_RATE("rx_no_routes", "inort6/s", InNoRoutes,
		 "packets received that had no route onward"),
	IP6_RATE("tx_no_routes", "onort6/s", OutNoRoutes, "packets to send that had no route"),
	IP6_RATE("reassembly_failures", "asmf6/s", ReasmFails,
		 "failures to put fragments together"),
	IP6_RATE("fragment_failures", "fragf6/s", FragFails,
		 "packets that were too large and could not be split"),
	IP6_RATE("truncated", "itrpck6/s", InTruncatedPkts,
		 "packets shorter than their header said"),
	{ 0 },
};

const struct report ip6_report = SYSTEM_REPORT("ip6", ip6_columns, SECTION_IP6);

#define ICMP6_RATE(name, heading, field, help)                                                     \
	COLUMN_RATE("icmp6_" name "_per_s", heading, SECTION_ICMP6, ICMP6_##field, help)

static const struct column icmp6_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	ICMP6_RATE("rx_messages", "imsg6/s", InMsgs, "messages of any kind received"),
	ICMP6_RATE("tx_messages", "omsg6/s", OutMsgs, "messages of any kind sent"),
	ICMP6_RATE("rx_echoes", "iech6/s", InEchos, "pings received"),
	ICMP6_RATE("rx_echo_replies", "iechr6/s", InEchoReplies, "replies to pings received"),
	ICMP6_RATE("tx_echo_replies", "oechr6/s", OutEchoReplies, "replies to pings sent"),
	ICMP6_RATE("rx_group_queries", "igmbq6/s", InGroupMembQueries,
		   "questions for a multicast group's members received"),
	ICMP6_RATE("rx_group_reports", "igmbr6/s", InGroupMembResponses,
		   "reports of being in a multicast group received"),
	ICMP6_RATE("tx_group_reports", "ogmbr6/s", OutGroupMembResponses,
		   "reports of being in a multicast group sent"),
	ICMP6_RATE("rx_group_leaves", "igmbrd6/s", InGroupMembReductions,
		   "reports of leaving a multicast group received"),
	ICMP6_RATE("tx_group_leaves", "ogmbrd6/s", OutGroupMembReductions,
		   "reports of leaving a multicast group sent"),
	ICMP6_RATE("rx_router_requests", "irtsol6/s", InRouterSolicits,
		   "requests for a router received"),
	ICMP6_RATE("tx_router_requests", "ortsol6/s", OutRouterSolicits,
		   "requests for a router sent"),
	ICMP6_RATE("rx_router_adverts", "irtad6/s", InRouterAdvertisements,
		   "announcements of a router received"),
	ICMP6_RATE("rx_neighbour_requests", "inbsol6/s", InNeighborSolicits,
		   "requests for a neighbour's link address received"),
	ICMP6_RATE("tx_neighbour_requests", "onbsol6/s", OutNeighborSolicits,
		   "requests for a neighbour's link address sent"),
	ICMP6_RATE("rx_neighbour_adverts", "inbad6/s", InNeighborAdvertisements,
		   "announcements of a link address received"),
	ICMP6_RATE("tx_neighbour_adverts", "onbad6/s", OutNeighborAdvertisements,
		   "announcements of a link address sent"),
	ICMP6_RATE("rx_unreachables", "idtunr6/s", InDestUnreachs,
		   "reports of an unreachable destination received"),
	ICMP6_RATE("tx_unreachables", "odtunr6/s", OutDestUnreachs,
		   "reports of an unreachable destination sent"),
	ICMP6_RATE("rx_time_exceeded", "itmex6/s", InTimeExcds,
		   "reports of too many hops received"),
	ICMP6_RATE("tx_time_exceeded", "otmex6/s", OutTimeExcds, "reports of too many hops sent"),
	ICMP6_RATE("rx_parameter_problems", "iprmpb6/s", InParmProblems,
		   "reports of a bad header received"),
	ICMP6_RATE("tx_parameter_problems", "oprmpb6/s", OutParmProblems,
		   "reports of a bad header sent"),
	ICMP6_RATE("rx_redirects", "iredir6/s", InRedirects, "hints of a better route received"),
	ICMP6_RATE("tx_redirects", "oredir6/s", OutRedirects, "hints of a better route sent"),
	ICMP6_RATE("rx_too_big", "ipck2b6/s", InPktTooBigs,
		   "reports of a packet that was too large received"),
	ICMP6_RATE("tx_too_big", "opck2b6/s", OutPktTooBigs,
		   "reports of a packet that was too large sent"),
	ICMP6_RATE("rx_errors", "ierr6/s", InErrors, "bad messages received"),
	{ 0 },
};

const struct report icmp6_report = SYSTEM_REPORT("icmp6", icmp6_columns, SECTION_ICMP6);

#define UDP6_RATE(name, heading, field, help)                                                      \
	COLUMN_RATE("udp6_" name "_per_s", heading, SECTION_UDP6, UDP_##field, help)

static const struct column udp6_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	UDP6_RATE("received", "idgm6/s", InDatagrams, "datagrams delivered to a socket"),
	UDP6_RATE("sent", "odgm6/s", OutDatagrams, "datagrams sent"),
	UDP6_RATE("no_port", "noport6/s", NoPorts, "datagrams for a port that nothing listens on"),
	UDP6_RATE("errors", "idgmer6/s", InErrors,
		  "datagrams dropped for another reason, such as a full socket"),
	{ 0 },
};

const struct report udp6_report = SYSTEM_REPORT("udp6", udp6_columns, SECTION_UDP6);
