#include "figure/system.h"

#include "figure/known.h"

struct cell system_get_value(const void *row, int arg)
{
	return cell_number(delta_system_value(system_delta(row), arg >> 8, arg & 0xff));
}

struct cell system_get_rate(const void *row, int arg)
{
	return cell_number(delta_system_rate(system_delta(row), arg >> 8, arg & 0xff));
}

struct cell system_get_hundredths(const void *row, int arg)
{
	return cell_number(system_get_value(row, arg).number / 100);
}

double system_load(const struct delta *delta, int field)
{
	return delta_system_value(delta, SECTION_LOAD, field) / 100;
}

double system_stalled_pct(const struct delta *delta, int field)
{
	return at_most_100(delta_system_rate(delta, SECTION_PRESSURE, field) / 1e4);
}

struct cell system_get_stalled_pct(const void *row, int arg)
{
	return cell_number(system_stalled_pct(system_delta(row), arg & 0xff));
}

double system_retransmit_pct(const struct delta *delta)
{
	double again = delta_system_rate(delta, SECTION_TCP, TCPSTAT_RETRANSMITS);
	double all = again + delta_system_rate(delta, SECTION_TCP, TCPSTAT_SEGMENTS_OUT);

	return all == 0 ? 0 : again / all * 100;
}
