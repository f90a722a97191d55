/* Columns over the sections that have one row. A table's row is a pointer to a struct that starts
 * with a pointer to the delta. */
#pragma once

#include "snapshot/delta.h"
#include "table/column.h"

/* Fills in a column's getter, argument and needs. */
#define SYSTEM_FIELD(getter, section, field)                                                       \
	.get = (getter), .arg = (section) << 8 | (field), .needs.sections = NEED(section)

column_getter system_get_value, system_get_rate, system_get_hundredths;
/* The field is LOAD_1, LOAD_5 or LOAD_15. */
double system_load(const struct delta *delta, int field);
/* Of all the segments that TCP sent. */
double system_retransmit_pct(const struct delta *delta);
/* The share of the time that a field of the pressure section grew. */
double system_stalled_pct(const struct delta *delta, int field);
column_getter system_get_stalled_pct;

static inline const struct delta *system_delta(const void *row)
{
	return *(const struct delta *const *)row;
}

#define COLUMN_RATE(name, heading, section, field, help)                                           \
	COLUMN(name, heading, 9, COLUMN_REAL, "1/s", help,                                         \
	       SYSTEM_FIELD(system_get_rate, section, field))

#define COLUMN_PRESSURE(name, heading, field, help)                                                \
	COLUMN(name, heading, 9, COLUMN_REAL, "%", help,                                           \
	       SYSTEM_FIELD(system_get_stalled_pct, SECTION_PRESSURE, field))

#define COLUMNS_PRESSURE                                                                           \
	COLUMN_PRESSURE("cpu_pressure_pct", "%scpu", PRESSURE_CPU_SOME,                            \
			"time in which some task waited for a CPU"),                               \
		COLUMN_PRESSURE("memory_pressure_pct", "%smem", PRESSURE_MEMORY_SOME,              \
				"time in which some task waited for memory"),                      \
		COLUMN_PRESSURE("io_pressure_pct", "%sio", PRESSURE_IO_SOME,                       \
				"time in which some task waited for I/O"),                         \
		COLUMN_PRESSURE("memory_full_pct", "%fmem", PRESSURE_MEMORY_FULL,                  \
				"time in which every busy task waited for memory"),                \
		COLUMN_PRESSURE("io_full_pct", "%fio", PRESSURE_IO_FULL,                           \
				"time in which every busy task waited for I/O")
