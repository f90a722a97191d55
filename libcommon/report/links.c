/* Network links, as sar -n DEV and -n EDEV show them. */
#include "figure/item.h"
#include "figure/link.h"
#include "report/devices.h"

static struct cell get_busy_pct(const void *link, int arg)
{
	(void)arg;
	return cell_number(link_busy_pct(link));
}

#define RATE(name, heading, field, help)                                                           \
	COLUMN(name, heading, 9, COLUMN_REAL, "1/s", help, .get = item_get_rate, .arg = (field))
#define KIB(name, heading, field, help)                                                            \
	COLUMN(name, heading, 9, COLUMN_REAL, "KiB/s", help, .get = item_get_kib_rate,             \
	       .arg = (field))

static const struct column columns[] = {
	COLUMNS_TIME_AND_INTERVAL,
	COLUMN("link", "IFACE", 9, COLUMN_TEXT, "", "its name", .get = item_get_string,
	       .arg = LINK_NAME, .flags = COLUMN_IDENTITY),
	RATE("rx_packets_per_s", "rxpck/s", LINK_RX_PACKETS, "packets received"),
	RATE("tx_packets_per_s", "txpck/s", LINK_TX_PACKETS, "packets sent"),
	KIB("rx_kib_per_s", "rxkB/s", LINK_RX_BYTES, "received"),
	KIB("tx_kib_per_s", "txkB/s", LINK_TX_BYTES, "sent"),
	RATE("rx_compressed_per_s", "rxcmp/s", LINK_RX_COMPRESSED, "compressed packets received"),
	RATE("tx_compressed_per_s", "txcmp/s", LINK_TX_COMPRESSED, "compressed packets sent"),
	RATE("rx_multicast_per_s", "rxmcst/s", LINK_RX_MULTICAST, "multicast packets received"),
	COLUMN("util_pct", "%ifutil", 9, COLUMN_REAL, "%",
	       "of its speed, in the busier direction; in both if half duplex",
	       .get = get_busy_pct),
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
	COLUMN("speed_mbit_per_s", "Mbit/s", 7, COLUMN_INTEGER, "Mbit/s",
	       "its speed, if the driver tells", .get = item_get_value, .arg = LINK_SPEED_MBIT),
	{ 0 },
};

#define TRAFFIC                                                                                                \
	"rx_packets_per_s,tx_packets_per_s,rx_kib_per_s,tx_kib_per_s,rx_compressed_per_s,tx_compressed_per_s," \
	"rx_multicast_per_s,util_pct"
#define ERRORS                                                                                             \
	"rx_errors_per_s,tx_errors_per_s,collisions_per_s,rx_drops_per_s,tx_drops_per_s,tx_carrier_per_s," \
	"rx_frame_per_s,rx_fifo_per_s,tx_fifo_per_s"

const struct report link_report = {
	.name = "links",
	.columns = columns,
	.text_defaults = "time,link," TRAFFIC,
	.machine_defaults = "time,interval_s,link," TRAFFIC "," ERRORS,
	.rows = report_item_rows,
	.section = SECTION_LINK,
};

const struct report link_error_report = {
	.name = "link_errors",
	.columns = columns,
	.text_defaults = "time,link," ERRORS,
	.machine_defaults = "time,interval_s,link," ERRORS,
	.rows = report_item_rows,
	.section = SECTION_LINK,
};
