/* TCP, as sar -n TCP,ETCP shows it. */
#include "figure/system.h"
#include "report/devices.h"

static struct cell get_retransmit_pct(const void *row, int arg)
{
	(void)arg;
	return cell_number(system_retransmit_pct(system_delta(row)));
}

#define TCP(name, heading, field, help) COLUMN_RATE(name, heading, SECTION_TCP, field, help)

static const struct column columns[] = {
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
	    "connections that a listener dropped, for any reason"),
	TCP("timeouts_per_s", "timeo/s", TCPSTAT_TIMEOUTS, "retransmission timers that ran out"),
	COLUMN("retransmit_pct", "%retrans", 9, COLUMN_REAL, "%",
	       "retransmits as a share of all segments sent", .get = get_retransmit_pct),
	COLUMN("established", "estab", 9, COLUMN_LEVEL, "", "connections that are open",
	       SYSTEM_FIELD(system_get_value, SECTION_TCP, TCPSTAT_ESTABLISHED)),
	{ 0 },
};

#define DEFAULTS                                                                                    \
	"active_per_s,passive_per_s,rx_segments_per_s,tx_segments_per_s,failed_per_s,resets_per_s," \
	"retransmits_per_s,rx_errors_per_s,tx_resets_per_s,listen_overflows_per_s,listen_drops_per_s"

const struct report tcp_report = {
	.name = "tcp",
	.columns = columns,
	.text_defaults = "time," DEFAULTS,
	.machine_defaults = "time,interval_s," DEFAULTS,
	.rows = report_system_row,
	.section = SECTION_TCP,
	.shared_column = "rx_errors_per_s",
	.own_metric = "tcp_rx_errors_per_s",
	.one_row = true,
};
