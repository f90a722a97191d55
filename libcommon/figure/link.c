#include "figure/link.h"

/* Some drivers update their counters only now and then, so a full link can seem more than full. */
#define MOST_LINK_PCT 150

double link_busy_pct(const struct item *link)
{
	double in = item_rate(link, LINK_RX_BYTES), out = item_rate(link, LINK_TX_BYTES);
	double bytes = item_value(link, LINK_HALF_DUPLEX) > 0 || isnan(in + out) ? in + out
		       : in > out						 ? in
										 : out;
	double pct = bytes * 8 / (item_value(link, LINK_SPEED_MBIT) * 1e6) * 100;

	return pct > MOST_LINK_PCT ? NAN : pct;
}
