/* How many sockets are in use, as sar -n SOCK and -n SOCK6 show it. */
#include "figure/system.h"
#include "report/activity.h"

#define COUNT(name, heading, field, help, ...)                                                     \
	COLUMN(name, heading, 9, COLUMN_LEVEL, "", help,                                           \
	       SYSTEM_FIELD(system_get_value, SECTION_SOCKETS, SOCKETS_##field), __VA_ARGS__)
#define COUNT6(name, heading, field, help)                                                         \
	COUNT(name, heading, field, help, .needs.details = DETAIL_SOCKETS6)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COUNT("sockets", "totsck", ALL, "sockets of any kind, local ones included"),
	COUNT("tcp_sockets", "tcpsck", TCP, "TCP sockets of IPv4"),
	COUNT("udp_sockets", "udpsck", UDP, "UDP sockets of IPv4"),
	COUNT("raw_sockets", "rawsck", RAW, "raw sockets of IPv4"),
	COUNT("fragments", "ip-frag", FRAGMENTS, "IPv4 packets whose other fragments are awaited"),
	COUNT("time_wait", "tcp-tw", TCP_TIME_WAIT, "closed TCP connections in TIME_WAIT"),
	COUNT6("tcp6_sockets", "tcp6sck", TCP6, "TCP sockets of IPv6"),
	COUNT6("udp6_sockets", "udp6sck", UDP6, "UDP sockets of IPv6"),
	COUNT6("raw6_sockets", "raw6sck", RAW6, "raw sockets of IPv6"),
	COUNT6("fragments6", "ip6-frag", FRAGMENTS6,
	       "IPv6 packets whose other fragments are awaited"),
	{ 0 },
};

const struct report socket_count_report = SYSTEM_REPORT("socket_counts", columns, SECTION_SOCKETS);
