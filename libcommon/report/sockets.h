/* The reports of TCP connections and of listeners. */
#pragma once

#include "base/idset.h"
#include "figure/item.h"
#include "report/report.h"

#define SOCKET_GROUPINGS "connection|process|peer|port"

enum socket_grouping {
	SOCKETS_BY_CONNECTION,
	SOCKETS_BY_PROCESS,
	SOCKETS_BY_PEER,
	SOCKETS_BY_PORT,
};

/* The options of both. All zero is every socket. */
struct socket_view {
	enum socket_grouping by;
	bool skip_idle;
	const struct idset *pids; /* whose; or NULL */
	const char *cgroup; /* likewise, as short_names_include takes it. It needs the processes */
};

/* Whether it is the socket of a chosen process. */
bool socket_view_has(const struct socket_view *view, const struct item *socket);

/* Gives a notice if a snapshot's section of sockets lacks some, and says whether it did. */
bool sockets_tell_of_cut(const struct section *sockets);

/* Runs of the first one's columns. */
#define CONNECTION_RATES "received_kib_per_s,sent_kib_per_s,retransmits_per_s"
#define CONNECTION_TOTALS "received_kib,sent_kib,retransmits"
#define CONNECTION_LEVELS "rtt_ms,receive_queue_kib,send_queue_kib"

extern const struct report connection_report, listener_report;
