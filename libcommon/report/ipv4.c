/* IP, ICMP and UDP of version 4, as sar -n shows them. */
#include "figure/system.h"
#include "report/activity.h"

#define IP_RATE(name, heading, field, help)                                                        \
	COLUMN_RATE("ip_" name "_per_s", heading, SECTION_IP, IP_##field, help)

static const struct column ip_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	IP_RATE("received", "irec/s", InReceives, "packets received, bad ones included"),
	IP_RATE("forwarded", "fwddgm/s", ForwDatagrams, "packets routed on to another machine"),
	IP_RATE("delivered", "idel/s", InDelivers, "packets handed to TCP, UDP and the like"),
	IP_RATE("sent", "orq/s", OutRequests, "packets that those gave it to send"),
	IP_RATE("fragments_received", "asmrq/s", ReasmReqds, "fragments received"),
	IP_RATE("reassembled", "asmok/s", ReasmOKs, "packets put together from fragments"),
	IP_RATE("fragmented", "fragok/s", FragOKs, "packets split into fragments"),
	IP_RATE("fragments_made", "fragcrt/s", FragCreates, "fragments that those became"),
	IP_RATE("bad_headers", "ihdrerr/s", InHdrErrors,
		"packets dropped for a bad header or too many hops"),
	IP_RATE("bad_addresses", "iadrerr/s", InAddrErrors,
		"packets dropped as not for this machine"),
	IP_RATE("unknown_protocols", "iukwnpr/s", InUnknownProtos,
		"packets dropped for an unknown protocol"),
	IP_RATE("rx_discards", "idisc/s", InDiscards,
		"good packets dropped on the way in, as for want of room"),
	IP_RATE("tx_discards", "odisc/s", OutDiscards, "good packets dropped on the way out"),
	IP_RATE("tx_no_routes", "onort/s", OutNoRoutes, "packets to send that had no route"),
	IP_RATE("reassembly_failures", "asmf/s", ReasmFails, "failures to put fragments together"),
	IP_RATE("fragment_failures", "fragf/s", FragFails,
		"packets that were too large and could not be split"),
	{ 0 },
};

const struct report ip_report = SYSTEM_REPORT("ip", ip_columns, SECTION_IP);

#define ICMP_RATE(name, heading, field, help)                                                      \
	COLUMN_RATE("icmp_" name "_per_s", heading, SECTION_ICMP, ICMP_##field, help)

static const struct column icmp_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	ICMP_RATE("rx_messages", "imsg/s", InMsgs, "messages of any kind received"),
	ICMP_RATE("tx_messages", "omsg/s", OutMsgs, "messages of any kind sent"),
	ICMP_RATE("rx_echoes", "iech/s", InEchos, "pings received"),
	ICMP_RATE("tx_echoes", "oech/s", OutEchos, "pings sent"),
	ICMP_RATE("rx_echo_replies", "iechr/s", InEchoReps, "replies to pings received"),
	ICMP_RATE("tx_echo_replies", "oechr/s", OutEchoReps, "replies to pings sent"),
	ICMP_RATE("rx_timestamps", "itm/s", InTimestamps, "requests for the time received"),
	ICMP_RATE("tx_timestamps", "otm/s", OutTimestamps, "requests for the time sent"),
	ICMP_RATE("rx_timestamp_replies", "itmr/s", InTimestampReps,
		  "replies with the time received"),
	ICMP_RATE("tx_timestamp_replies", "otmr/s", OutTimestampReps, "replies with the time sent"),
	ICMP_RATE("rx_masks", "iadrmk/s", InAddrMasks, "requests for a network's mask received"),
	ICMP_RATE("tx_masks", "oadrmk/s", OutAddrMasks, "requests for a network's mask sent"),
	ICMP_RATE("rx_mask_replies", "iadrmkr/s", InAddrMaskReps,
		  "replies with a network's mask received"),
	ICMP_RATE("tx_mask_replies", "oadrmkr/s", OutAddrMaskReps,
		  "replies with a network's mask sent"),
	ICMP_RATE("rx_unreachables", "idstunr/s", InDestUnreachs,
		  "reports of an unreachable destination received"),
	ICMP_RATE("tx_unreachables", "odstunr/s", OutDestUnreachs,
		  "reports of an unreachable destination sent"),
	ICMP_RATE("rx_time_exceeded", "itmex/s", InTimeExcds, "reports of too many hops received"),
	ICMP_RATE("tx_time_exceeded", "otmex/s", OutTimeExcds, "reports of too many hops sent"),
	ICMP_RATE("rx_parameter_problems", "iparmpb/s", InParmProbs,
		  "reports of a bad header received"),
	ICMP_RATE("tx_parameter_problems", "oparmpb/s", OutParmProbs,
		  "reports of a bad header sent"),
	ICMP_RATE("rx_quenches", "isrcq/s", InSrcQuenchs, "requests to slow down received"),
	ICMP_RATE("tx_quenches", "osrcq/s", OutSrcQuenchs, "requests to slow down sent"),
	ICMP_RATE("rx_redirects", "iredir/s", InRedirects, "hints of a better route received"),
	ICMP_RATE("tx_redirects", "oredir/s", OutRedirects, "hints of a better route sent"),
	ICMP_RATE("rx_errors", "ierr/s", InErrors, "bad messages received"),
	ICMP_RATE("tx_errors", "oerr/s", OutErrors, "messages that could not be sent"),
	{ 0 },
};

const struct report icmp_report = SYSTEM_REPORT("icmp", icmp_columns, SECTION_ICMP);

#define UDP_RATE(name, heading, field, help)                                                       \
	COLUMN_RATE("udp_" name "_per_s", heading, SECTION_UDP, UDP_##field, help)

static const struct column udp_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	UDP_RATE("received", "idgm/s", InDatagrams, "datagrams delivered to a socket"),
	UDP_RATE("sent", "odgm/s", OutDatagrams, "datagrams sent"),
	UDP_RATE("no_port", "noport/s", NoPorts, "datagrams for a port that nothing listens on"),
	UDP_RATE("errors", "idgmerr/s", InErrors,
		 "datagrams dropped for another reason, such as a full socket"),
	{ 0 },
};

const struct report udp_report = SYSTEM_REPORT("udp", udp_columns, SECTION_UDP);
