/* Reading a delta, with what its bookkeeping says of each row. */
#include "base/clock.h"
#include "snapshot/delta.h"
#include "snapshot/slots.h"

double delta_peak(const struct section *section, size_t row, int field)
{
	int64_t peak = section_get(section, row, slot_peak(section, field));

	return peak == GAP ? delta_value(section, row, field) : (double)peak;
}

double delta_growth(const struct delta *delta, const struct section *section, size_t row, int field)
{
	if (delta->since_boot || section_get(section, row, field) == GAP ||
	    delta_unpaired(section, row))
		return NAN;
	return (double)slot_or_zero(section, row, slot_growth(section, field));
}

double delta_rate(const struct delta *delta, const struct section *section, size_t row, int field)
{
	int64_t known_ns =
		delta->covered_ns - bookkeeping_get(section, row, SLOT_UNKNOWN_NS + field);

	if (!section->type->idle_when_absent)
		known_ns -= bookkeeping_get(section, row, SLOT_ABSENT_NS);
	return known_ns > 0 ? delta_value(section, row, field) / clock_seconds(known_ns) : NAN;
}

int64_t delta_present_ns(const struct delta *delta, const struct section *section, size_t row)
{
	return delta->covered_ns - bookkeeping_get(section, row, SLOT_ABSENT_NS);
}

double delta_estimate(const struct delta *delta, const struct section *section, size_t row,
		      int field)
{
	int64_t present_ns = delta_present_ns(delta, section, row);
	int64_t known_ns = present_ns - bookkeeping_get(section, row, SLOT_UNKNOWN_NS + field);
	double value = delta_value(section, row, field);

	return known_ns == present_ns ? value
	       : known_ns > 0	      ? value * (double)present_ns / (double)known_ns
				      : NAN;
}

bool delta_moved(const struct section *section, size_t row, int field)
{
	const struct field *declared = &section->type->fields[field];

	if (field_is_counter(declared) || declared->kind == FIELD_MAXIMUM)
		return section_get(section, row, field) > 0;
	if (declared->kind == FIELD_HISTOGRAM)
		return section_histogram(section, row, field) != NULL;

	int64_t word = bookkeeping_get(section, row, SLOT_MOVED + field / MOVED_BITS);

	return word >> field % MOVED_BITS & 1;
}

bool delta_any_moved(const struct section *section, size_t row)
{
	for (int word = 0; word <= (section->type->field_count - 1) / MOVED_BITS; word++)
		if (bookkeeping_get(section, row, SLOT_MOVED + word))
			return true;
	return false;
}

bool delta_unpaired(const struct section *section, size_t row)
{
	return bookkeeping_get(section, row, SLOT_UNPAIRED);
}

bool delta_has_ended(const struct section *section, size_t row)
{
	return bookkeeping_get(section, row, SLOT_ENDED);
}
