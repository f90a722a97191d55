#include "figure/memory.h"

#include "figure/known.h"

static double field_kib(const struct delta *delta, int field)
{
	return delta_system_value(delta, SECTION_MEMORY, field);
}

static double cache_kib(const struct delta *delta)
{
	double slabs = field_kib(delta, MEMORY_RECLAIMABLE);

	return field_kib(delta, MEMORY_CACHED) + (known_or_zero(slabs));
}

static double difference(double whole, double part)
{
	return part > whole ? NAN : whole - part;
}

double memory_kib(const struct delta *delta, int figure)
{
	switch (figure) {
	case MEMORY_USED:
		return difference(field_kib(delta, MEMORY_TOTAL),
				  field_kib(delta, MEMORY_AVAILABLE));
	case MEMORY_CACHE:
		return cache_kib(delta);
	case MEMORY_SWAP_USED:
		return difference(field_kib(delta, MEMORY_SWAP_TOTAL),
				  field_kib(delta, MEMORY_SWAP_FREE));
	default:
		return field_kib(delta, figure);
	}
}

double memory_in_units(double kib, double units_per_kib)
{
	double units = kib * units_per_kib;

	return units_per_kib != 1 && units < 1e18 ? (double)(int64_t)(units + 1e-9) : units;
}
