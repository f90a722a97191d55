#include "view/system.h"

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

struct cell system_get_stalled_pct(const void *row, int arg)
{
	double pct = system_get_rate(row, arg).number / 1e4;

	/* The counter and the clock are not read at one instant. */
	return cell_number(pct > 100 ? 100 : pct);
}
