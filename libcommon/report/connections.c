/* TCP connections, as ss -tip shows them, or added up by process, peer or port. */
#include "base/address.h"
#include "base/clock.h"
#include "base/intern.h"
#include "report/sockets.h"

/* A connection or a group. What its members do not have in common is a gap. */
struct row {
	const char *command, *local, *peer, *state;
	double pid, uid, local_port, peer_port, port;
	double seconds; /* NaN where there is no interval */
	double connections, sent_bytes, received_bytes, segments, retransmits;
	double send_queue_bytes, receive_queue_bytes, window;
	double rtt_sum_us, rtt_count;
	struct buf *scratch;
};

typedef LIST(struct row) row_list;

enum figure {
	RETRANSMIT_PCT,
	RTT,
	TRAFFIC,
	LOCAL,
	PEER,
};

static struct cell endpoint(const struct row *row, const char *address, double port)
{
	if (!address || isnan(port))
		return cell_text(address);
	row->scratch->length = 0;
	address_put_endpoint(row->scratch, address, (int64_t)port);
	return cell_text(buf_string(row->scratch));
}

static struct cell get_figure(const void *of, int figure)
{
	const struct row *row = of;

	switch ((enum figure)figure) {
	case RETRANSMIT_PCT:
		return cell_number(row->retransmits == 0
					   ? 0
					   : at_most_100(row->retransmits / row->segments * 100));
	case RTT:
		return cell_number(row->rtt_sum_us / row->rtt_count / 1000);
	case TRAFFIC:
		return cell_number((row->sent_bytes + row->received_bytes) / 1024 / row->seconds);
	case LOCAL:
		return endpoint(row, row->local, row->local_port);
	case PEER:
		break;
	}
	return endpoint(row, row->peer, row->peer_port);
}

/* The argument of these is a member's offset. */
static struct cell get_kib(const void *row, int offset)
{
	return cell_number(column_get_number(row, offset).number / 1024);
}

static struct cell get_rate(const void *row, int offset)
{
	return cell_number(column_get_number(row, offset).number /
			   ((const struct row *)row)->seconds);
}

static struct cell get_kib_rate(const void *row, int offset)
{
	return cell_number(get_rate(row, offset).number / 1024);
}

#define OF(getter, member) .get = (getter), .arg = offsetof(struct row, member)

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("local", "Local", 21, COLUMN_TEXT, "", "our address and port", .get = get_figure,
	       .arg = LOCAL, .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("peer", "Peer", 21, COLUMN_TEXT, "",
	       "the other end's address and port; with --by peer, its address", .get = get_figure,
	       .arg = PEER, .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("port", "Port", 5, COLUMN_INTEGER, "",
	       "the service's port: ours if it is listened on, otherwise the peer's",
	       COLUMN_NUMBER(struct row, port), .flags = COLUMN_IDENTITY),
	COLUMN("state", "State", 10, COLUMN_TEXT, "", "TCP's state, as ss names it",
	       COLUMN_STRING(struct row, state), .flags = COLUMN_LEFT),
	COLUMN("connections", "conns", 6, COLUMN_INTEGER, "", "how many the row adds up",
	       COLUMN_NUMBER(struct row, connections)),
	COLUMN("received_kib_per_s", "rxkB/s", 10, COLUMN_REAL, "KiB/s", "data received",
	       OF(get_kib_rate, received_bytes)),
	COLUMN("sent_kib_per_s", "txkB/s", 10, COLUMN_REAL, "KiB/s", "data sent and acknowledged",
	       OF(get_kib_rate, sent_bytes)),
	COLUMN("kib_per_s", "kB/s", 10, COLUMN_REAL, "KiB/s", "both together", .get = get_figure,
	       .arg = TRAFFIC),
	COLUMN("received_kib", "rxkB", 10, COLUMN_REAL, "KiB",
	       "data received in the interval; with interval 0, ever", OF(get_kib, received_bytes),
	       .decimals = 3),
	COLUMN("sent_kib", "txkB", 10, COLUMN_REAL, "KiB",
	       "data sent and acknowledged in the interval; with interval 0, ever",
	       OF(get_kib, sent_bytes), .decimals = 3),
	COLUMN("retransmits", "retrans", 7, COLUMN_INTEGER, "",
	       "segments sent again in the interval; with interval 0, ever",
	       COLUMN_NUMBER(struct row, retransmits)),
	COLUMN("retransmits_per_s", "retr/s", 7, COLUMN_REAL, "1/s", "the rate of those",
	       OF(get_rate, retransmits)),
	COLUMN("retransmit_pct", "%retr", 6, COLUMN_REAL, "%",
	       "their share of the segments with data", .get = get_figure, .arg = RETRANSMIT_PCT),
	COLUMN("rtt_ms", "rtt-ms", 8, COLUMN_REAL, "ms",
	       "the smoothed round-trip time; of a group, the mean", .get = get_figure, .arg = RTT,
	       .decimals = 3),
	COLUMN("receive_queue_kib", "recvq-kB", 8, COLUMN_REAL, "KiB",
	       "received, and not yet read by the process", OF(get_kib, receive_queue_bytes)),
	COLUMN("send_queue_kib", "sendq-kB", 8, COLUMN_REAL, "KiB",
	       "written by the process, and not yet acknowledged", OF(get_kib, send_queue_bytes)),
	COLUMN("window", "cwnd", 6, COLUMN_LEVEL, "", "the congestion window, in segments",
	       COLUMN_NUMBER(struct row, window)),
	COLUMN("uid", "UID", 5, COLUMN_INTEGER, "", "the user who made it",
	       COLUMN_NUMBER(struct row, uid)),
	COLUMN("pid", "PID", 7, COLUMN_INTEGER, "",
	       "the process that has it; of several, the first", COLUMN_NUMBER(struct row, pid),
	       .flags = COLUMN_IDENTITY),
	COLUMN("command", "Command", 15, COLUMN_TEXT, "", "that process's name",
	       COLUMN_STRING(struct row, command),
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	{ 0 },
};

static const char *state_name(int64_t state)
{
	static const char *const names[] = { NULL,	   "ESTAB",	 "SYN-SENT",  "SYN-RECV",
					     "FIN-WAIT-1", "FIN-WAIT-2", "TIME-WAIT", "UNCONN",
					     "CLOSE-WAIT", "LAST-ACK",	 "LISTEN",    "CLOSING" };

	return state >= 0 && state < (int64_t)ARRAY_LEN(names) ? names[state] : NULL;
}

static struct row row_of(const struct item *connection, struct buf *scratch)
{
	double rtt_us = item_value(connection, CONNECTION_RTT_US);

	return (struct row){
		.command = item_string(connection, SOCKET_COMMAND),
		.local = item_string(connection, SOCKET_ADDRESS),
		.peer = item_string(connection, CONNECTION_PEER),
		.state = state_name(
			section_get(connection->section, connection->row, CONNECTION_STATE)),
		.pid = item_value(connection, SOCKET_PID),
		.uid = item_value(connection, SOCKET_UID),
		.local_port = item_value(connection, SOCKET_PORT),
		.peer_port = item_value(connection, CONNECTION_PEER_PORT),
		.port = item_value(connection, item_value(connection, CONNECTION_ACCEPTED) > 0
						       ? (int)SOCKET_PORT
						       : (int)CONNECTION_PEER_PORT),
		.seconds = connection->delta->since_boot
				   ? NAN
				   : clock_seconds(connection->delta->covered_ns),
		.connections = 1,
		.sent_bytes = item_value(connection, CONNECTION_SENT_BYTES),
		.received_bytes = item_value(connection, CONNECTION_RECEIVED_BYTES),
		.segments = item_value(connection, CONNECTION_SEGMENTS),
		.retransmits = item_value(connection, CONNECTION_RETRANSMITS),
		.send_queue_bytes = item_value(connection, CONNECTION_SEND_QUEUE_BYTES),
		.receive_queue_bytes = item_value(connection, CONNECTION_RECEIVE_QUEUE_BYTES),
		.window = item_value(connection, CONNECTION_WINDOW),
		.rtt_sum_us = rtt_us,
		.rtt_count = !isnan(rtt_us),
		.scratch = scratch,
	};
}

/* In a group, a queue counts for the part of the time that its connection was there. */
static void make_member(struct row *row, const struct item *connection, enum socket_grouping by)
{
	double share = item_presence(connection);

	row->send_queue_bytes *= share;
	row->receive_queue_bytes *= share;
	row->local = row->state = NULL;
	row->local_port = row->peer_port = row->window = NAN;
	row->peer = by == SOCKETS_BY_PEER ? row->peer : NULL;
	row->port = by == SOCKETS_BY_PORT ? row->port : NAN;
	if (by != SOCKETS_BY_PROCESS) {
		row->pid = row->uid = NAN;
		row->command = NULL;
	}
}

static void fold(struct row *sum, const struct row *row)
{
	sum->connections++;
	sum->uid = sum->uid == row->uid ? sum->uid : NAN;
	sum->sent_bytes = sum_known(sum->sent_bytes, row->sent_bytes);
	sum->received_bytes = sum_known(sum->received_bytes, row->received_bytes);
	sum->segments = sum_known(sum->segments, row->segments);
	sum->retransmits = sum_known(sum->retransmits, row->retransmits);
	sum->send_queue_bytes = sum_known(sum->send_queue_bytes, row->send_queue_bytes);
	sum->receive_queue_bytes = sum_known(sum->receive_queue_bytes, row->receive_queue_bytes);
	sum->rtt_sum_us = sum_known(sum->rtt_sum_us, row->rtt_sum_us);
	sum->rtt_count += row->rtt_count;
}

static void add_to_group(row_list *groups, struct intern *keys, const struct row *member)
{
	double number = sum_known(-1, sum_known(member->pid, member->port));
	size_t group = member->peer ? intern_string(keys, member->peer)
				    : intern_add(keys, &number, sizeof(number));

	if (group >= groups->count)
		*LIST_ADD(groups) = *member;
	else
		fold(&groups->items[group], member);
}

static bool is_idle(const struct row *row)
{
	return !(row->sent_bytes > 0 || row->received_bytes > 0 || row->retransmits > 0 ||
		 row->send_queue_bytes > 0 || row->receive_queue_bytes > 0);
}

static void put_connections(struct table *table, const struct report_input *input)
{
	const struct socket_view *view = input->options;
	struct intern keys = { 0 };
	struct buf scratch = { 0 };
	row_list rows = { 0 };

	ITEM_EACH(connection, input->delta, SECTION_CONNECTION) {
		struct row row = row_of(&connection, &scratch);

		if (!socket_view_has(view, &connection) || (view->skip_idle && is_idle(&row)))
			continue;
		if (view->by) {
			make_member(&row, &connection, view->by);
			add_to_group(&rows, &keys, &row);
		} else {
			*LIST_ADD(&rows) = row;
		}
	}
	report_put_in_order(table, input, rows.items, rows.count, sizeof(struct row));
	free(rows.items);
	buf_free(&scratch);
	intern_free(&keys);
}

const struct report connection_report = {
	.name = "connections",
	.columns = columns,
	.text_defaults = "time,local,peer," CONNECTION_RATES "," CONNECTION_LEVELS ",pid,command",
	.machine_defaults =
		"time,interval_s,local,peer,port,state,uid,pid,command,connections," CONNECTION_RATES
		",retransmit_pct," CONNECTION_LEVELS "," CONNECTION_TOTALS,
	.rows = put_connections,
	.section = SECTION_CONNECTION,
};
