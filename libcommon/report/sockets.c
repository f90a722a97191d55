/* Which sockets are chosen, and the listeners among them. */
#include "report/sockets.h"

#include <inttypes.h>

#include "proc/short_names.h"

bool socket_view_has(const struct socket_view *view, const struct item *socket)
{
	const struct section *sections = socket->delta->sections;
	int64_t pid = section_get(socket->section, socket->row, SOCKET_PID);

	return !section_is_others(socket->section, socket->row) &&
	       (!view->pids || idset_has(view->pids, pid)) &&
	       (!view->cgroup ||
		short_names_include(&sections[SECTION_CGROUP_NAME],
				    section_string(&sections[SECTION_PROCESS],
						   section_find(&sections[SECTION_PROCESS], pid),
						   TASK_CGROUP),
				    view->cgroup));
}

bool sockets_tell_of_cut(const struct section *sockets)
{
	int64_t left_out = section_get(sockets, sockets->rows - 1, SOCKET_LEFT_OUT);

	if (left_out > 0)
		notice("the archive has only the %zu busiest of %" PRIu64
		       " sockets, and may lack the first interval in which one is among them",
		       sockets->rows - 1, (uint64_t)left_out + sockets->rows - 1);
	return left_out > 0;
}

enum figure {
	PROTOCOL,
	QUEUE_PCT,
	DROPS,
	DROPS_PER_S,
};

static struct cell get_figure(const void *row, int figure)
{
	const struct item *listener = row;

	switch ((enum figure)figure) {
	case PROTOCOL:
		return cell_text(item_value(listener, LISTENER_UDP) > 0 ? "udp" : "tcp");
	case QUEUE_PCT: /* the kernel lets in one more than the backlog */
		return cell_number(item_value(listener, LISTENER_QUEUE) == 0
					   ? 0
					   : at_most_100(item_value(listener, LISTENER_QUEUE) /
							 item_value(listener, LISTENER_BACKLOG) *
							 100));
	case DROPS:
		return item_get_value(listener, LISTENER_DROPS);
	case DROPS_PER_S:
		break;
	}
	return listener->delta->since_boot ? CELL_GAP : item_get_rate(listener, LISTENER_DROPS);
}

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("protocol", "Proto", 5, COLUMN_TEXT, "", "tcp or udp", .get = get_figure,
	       .arg = PROTOCOL, .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("address", "Address", 15, COLUMN_TEXT, "", "on which it listens",
	       .get = item_get_string, .arg = SOCKET_ADDRESS,
	       .flags = COLUMN_LEFT | COLUMN_IDENTITY),
	COLUMN("port", "Port", 5, COLUMN_INTEGER, "", "its port", .get = item_get_value,
	       .arg = SOCKET_PORT, .flags = COLUMN_IDENTITY),
	COLUMN("queue", "queue", 7, COLUMN_LEVEL, "",
	       "connections that wait to be accepted; for UDP, bytes that wait to be read",
	       .get = item_get_value, .arg = LISTENER_QUEUE),
	COLUMN("queue_peak", "peak", 7, COLUMN_INTEGER, "",
	       "the longest that the queue was at any sample", .get = item_get_peak,
	       .arg = LISTENER_QUEUE),
	COLUMN("backlog", "backlog", 7, COLUMN_INTEGER, "", "the most that the queue may hold",
	       .get = item_get_value, .arg = LISTENER_BACKLOG),
	COLUMN("queue_pct", "%queue", 6, COLUMN_REAL, "%", "how full the queue is",
	       .get = get_figure, .arg = QUEUE_PCT),
	COLUMN("drops", "drops", 7, COLUMN_INTEGER, "", "connections or datagrams that it dropped",
	       .get = get_figure, .arg = DROPS),
	COLUMN("drops_per_s", "drops/s", 8, COLUMN_REAL, "1/s", "the rate of those",
	       .get = get_figure, .arg = DROPS_PER_S),
	COLUMN("total_drops", "total", 7, COLUMN_INTEGER, "", "its drops since it was made",
	       .get = item_get_value, .arg = LISTENER_ALL_DROPS),
	COLUMN("uid", "UID", 5, COLUMN_INTEGER, "", "the user who made it", .get = item_get_value,
	       .arg = SOCKET_UID),
	COLUMN("inode", "inode", 10, COLUMN_INTEGER, "",
	       "its number in /proc/PID/fd, which tells apart those that share a port",
	       .get = item_get_value, .arg = SOCKET_INODE, .flags = COLUMN_IDENTITY),
	COLUMN("pid", "PID", 7, COLUMN_INTEGER, "",
	       "the process that has it; of several, the first", .get = item_get_value,
	       .arg = SOCKET_PID, .flags = COLUMN_IDENTITY),
	COLUMN("command", "Command", 15, COLUMN_TEXT, "", "that process's name",
	       .get = item_get_string, .arg = SOCKET_COMMAND,
	       .flags = COLUMN_LEFT | COLUMN_LAST | COLUMN_IDENTITY),
	{ 0 },
};

static bool is_shown(void *context, const struct item *listener)
{
	const struct socket_view *view = context;

	return socket_view_has(view, listener) && (!view->skip_idle || item_is_active(listener) ||
						   item_value(listener, LISTENER_QUEUE) > 0);
}

static void put_listeners(struct table *table, const struct report_input *input)
{
	struct report_input filtered = *input;

	filtered.options = &(struct item_filter){ .passes = is_shown, .context = input->options };
	report_item_rows(table, &filtered);
}

const struct report listener_report = {
	.name = "listeners",
	.columns = columns,
	.text_defaults =
		"time,protocol,address,port,queue,backlog,queue_pct,drops_per_s,total_drops,pid,command",
	.machine_defaults =
		"time,interval_s,protocol,address,port,queue,backlog,queue_pct,drops,drops_per_s,total_drops,uid,inode,pid,command",
	.rows = put_listeners,
	.section = SECTION_LISTENER,
};
