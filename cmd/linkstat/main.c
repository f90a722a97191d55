/* linkstat: network links and TCP, as sar -n shows them. */
#include "monitor/items.h"
#include "view/system.h"

struct linkstat {
	struct item_tool items;
	bool traffic, errors, tcp;
};

#define REPORTS "DEV|EDEV|TCP|ETCP"

enum {
	OPT_TCP = OPTION_IDS_TOOL,
	OPT_IFACE,
};

static const struct option_spec options[] = {
	{ 'n', NULL, REPORTS, "only traffic, only errors, or TCP" },
	{ OPT_TCP, "tcp", NULL, "connections, retransmits and full listen queues" },
	{ OPT_IFACE, "iface", "LINKS", "these links; the same as naming them" },
	{ 'z', "skip-idle", NULL, "leave out links that did nothing" },
	{ 'f', .value = "FILE", .help = "use --archive", OPTION_REFUSED },
	{ 's', .value = "TIME", .help = "use --from", OPTION_REFUSED },
	{ 'e', .value = "TIME", .help = "use --to", OPTION_REFUSED },
	{ 'o', .value = "FILE", .help = "sysrec records", OPTION_REFUSED },
	{ 0 },
};

static struct cell get_busy_pct(const void *link, int arg)
{
	(void)arg;
	return cell_number(link_busy_pct(link));
}

#define RATE(name, heading, field, help)                                                           \
	{                                                                                          \
		name, heading, 9, COLUMN_REAL, "1/s", help, item_get_rate, field                   \
	}
#define KIB(name, heading, field, help)                                                            \
	{                                                                                          \
		name, heading, 9, COLUMN_REAL, "KiB/s", help, item_get_kib_rate, field             \
	}

static const struct column link_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	{ "link", "IFACE", 9, COLUMN_TEXT, "", "its name", item_get_string, LINK_NAME,
	  .flags = COLUMN_IDENTITY },
	RATE("rx_packets_per_s", "rxpck/s", LINK_RX_PACKETS, "packets received"),
	RATE("tx_packets_per_s", "txpck/s", LINK_TX_PACKETS, "packets sent"),
	KIB("rx_kib_per_s", "rxkB/s", LINK_RX_BYTES, "received"),
	KIB("tx_kib_per_s", "txkB/s", LINK_TX_BYTES, "sent"),
	RATE("rx_compressed_per_s", "rxcmp/s", LINK_RX_COMPRESSED, "compressed packets received"),
	RATE("tx_compressed_per_s", "txcmp/s", LINK_TX_COMPRESSED, "compressed packets sent"),
	RATE("rx_multicast_per_s", "rxmcst/s", LINK_RX_MULTICAST, "multicast packets received"),
	{ "util_pct", "%ifutil", 9, COLUMN_REAL, "%",
	  "of its speed, in the busier direction; in both if half duplex", get_busy_pct },
	RATE("rx_errors_per_s", "rxerr/s", LINK_RX_ERRORS, "bad packets received"),
	RATE("tx_errors_per_s", "txerr/s", LINK_TX_ERRORS, "packets that could not be sent"),
	RATE("collisions_per_s", "coll/s", LINK_COLLISIONS, "collisions"),
	RATE("rx_drops_per_s", "rxdrop/s", LINK_RX_DROPS,
	     "received and dropped, for want of room or of a protocol"),
	RATE("tx_drops_per_s", "txdrop/s", LINK_TX_DROPS, "dropped by the driver before sending"),
	RATE("tx_carrier_per_s", "txcarr/s", LINK_TX_CARRIER,
	     "losses of the carrier while sending"),
	RATE("rx_frame_per_s", "rxfram/s", LINK_RX_FRAME,
	     "frames of a bad length, alignment or checksum"),
	RATE("rx_fifo_per_s", "rxfifo/s", LINK_RX_FIFO, "overruns of the receiver's buffer"),
	RATE("tx_fifo_per_s", "txfifo/s", LINK_TX_FIFO, "underruns of the sender's buffer"),
	{ "speed_mbit_per_s", "Mbit/s", 7, COLUMN_INTEGER, "Mbit/s",
	  "its speed, if the driver tells", item_get_value, LINK_SPEED_MBIT },
	{ 0 },
};

static struct cell get_retransmit_pct(const void *row, int arg)
{
	(void)arg;
	return cell_number(system_retransmit_pct(system_delta(row)));
}

#define TCP(name, heading, field, help)                                                            \
	{                                                                                          \
		name, heading, 9, COLUMN_REAL, "1/s", help,                                        \
			SYSTEM_FIELD(system_get_rate, SECTION_TCP, field)                          \
	}

static const struct column tcp_columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	TCP("active_per_s", "active/s", TCPSTAT_ACTIVE_OPENS, "connections begun from here"),
	TCP("passive_per_s", "passive/s", TCPSTAT_PASSIVE_OPENS, "connections accepted"),
	TCP("rx_segments_per_s", "iseg/s", TCPSTAT_SEGMENTS_IN, "segments received"),
	TCP("tx_segments_per_s", "oseg/s", TCPSTAT_SEGMENTS_OUT,
	    "segments sent for the first time"),
	TCP("failed_per_s", "atmptf/s", TCPSTAT_FAILED_OPENS, "connections that never came about"),
	TCP("resets_per_s", "estres/s", TCPSTAT_RESETS_RECEIVED,
	    "established connections that were reset"),
	TCP("retransmits_per_s", "retrans/s", TCPSTAT_RETRANSMITS, "segments sent again"),
	TCP("rx_errors_per_s", "isegerr/s", TCPSTAT_BAD_SEGMENTS, "bad segments received"),
	TCP("tx_resets_per_s", "orsts/s", TCPSTAT_RESETS_SENT, "resets sent"),
	TCP("listen_overflows_per_s", "lovfl/s", TCPSTAT_LISTEN_OVERFLOWS,
	    "connections that met a full accept queue"),
	TCP("listen_drops_per_s", "ldrop/s", TCPSTAT_LISTEN_DROPS,
	    "those, and others that a listener dropped"),
	TCP("timeouts_per_s", "timeo/s", TCPSTAT_TIMEOUTS, "retransmission timers that ran out"),
	{ "retransmit_pct", "%retrans", 9, COLUMN_REAL, "%", "of all segments sent",
	  get_retransmit_pct },
	{ "established", "estab", 9, COLUMN_LEVEL, "", "connections that are open",
	  SYSTEM_FIELD(system_get_value, SECTION_TCP, TCPSTAT_ESTABLISHED) },
	{ 0 },
};

#define TRAFFIC                                                                                                \
	"rx_packets_per_s,tx_packets_per_s,rx_kib_per_s,tx_kib_per_s,rx_compressed_per_s,tx_compressed_per_s," \
	"rx_multicast_per_s,util_pct"
#define ERRORS                                                                                             \
	"rx_errors_per_s,tx_errors_per_s,collisions_per_s,rx_drops_per_s,tx_drops_per_s,tx_carrier_per_s," \
	"rx_frame_per_s,rx_fifo_per_s,tx_fifo_per_s"
#define TCP_DEFAULTS                                                                                \
	"active_per_s,passive_per_s,rx_segments_per_s,tx_segments_per_s,failed_per_s,resets_per_s," \
	"retransmits_per_s,rx_errors_per_s,tx_resets_per_s,listen_overflows_per_s,listen_drops_per_s"

static bool take_reports(struct linkstat *self, const char *list, struct error *error)
{
	enum {
		DEV = 1,
		EDEV = 2,
		TCP_OR_ETCP = 4 | 8
	};
	unsigned chosen = 0;

	if (!cli_choose_several(list, "-n", REPORTS, &chosen, error))
		return false;
	self->traffic |= chosen & DEV;
	self->errors |= chosen & EDEV;
	self->tcp |= chosen & TCP_OR_ETCP;
	return true;
}

static bool take_option(void *context, int id, const char *value, struct error *error)
{
	struct linkstat *self = context;
	bool ok = id != 'n' || take_reports(self, value, error);

	self->items.skip_idle |= id == 'z';
	self->tcp |= id == OPT_TCP;
	if (id == OPT_IFACE)
		monitor_add_names(&self->items.monitor, value);
	if (self->tcp)
		self->items.monitor.cli.columns = tcp_columns;
	return ok;
}

static bool is_meant(const void *self, const struct item *link, const char *name)
{
	const char *own = item_string(link, LINK_NAME);

	(void)self;
	return own && strcmp(own, name) == 0;
}

static bool prepare_tcp(struct linkstat *self, struct error *error)
{
	struct monitor *monitor = &self->items.monitor;

	if (self->traffic || self->errors || self->items.skip_idle || monitor->names.count)
		return fail_usage(
			error,
			"cannot show links with TCP, whose figures are those of all links together");

	struct report *report = monitor_add_report(
		monitor, monitor->text ? "time," TCP_DEFAULTS : "time,interval_s," TCP_DEFAULTS,
		report_write_system, error);

	monitor->essential = NEED(SECTION_TCP);
	if (report)
		report->one_row = true;
	return report;
}

static bool prepare(void *context, struct error *error)
{
	struct linkstat *self = context;
	struct monitor *monitor = &self->items.monitor;
	const char *chosen = monitor->cli.style.columns;

	if (self->tcp)
		return prepare_tcp(self, error);
	monitor->default_order = "link";
	if (!monitor->text || (chosen && chosen[0] != '+'))
		return monitor_add_report(monitor, "time,interval_s,link," TRAFFIC "," ERRORS,
					  items_write, error);
	return ((self->errors && !self->traffic) ||
		monitor_add_report(monitor, "time,link," TRAFFIC, items_write, error)) &&
	       ((self->traffic && !self->errors) ||
		monitor_add_report(monitor, "time,link," ERRORS, items_write, error));
}

static const struct monitor_tool linkstat = {
	.tool = { .name = "linkstat",
		  .usage = "[options] [LINK...] [INTERVAL [COUNT]]",
		  .summary = "Report the traffic, errors and drops of network links.",
		  .examples = "  linkstat -z 1               the busy links, each second\n"
			      "  linkstat -n DEV eth0 1      the traffic of one\n"
			      "  linkstat --tcp 1            retransmits and full listen queues\n",
		  .options = options,
		  .columns = link_columns },
	.take_option = take_option,
	.prepare = prepare,
	.inspect = items_inspect,
	.conclude = items_conclude,
};

int main(int argc, char **argv)
{
	static const struct item_kind links = { SECTION_LINK, "link", is_meant };
	struct linkstat self = { .items.kind = &links };

	(void)argc;
	return items_main(&self.items, &linkstat, argv);
}
