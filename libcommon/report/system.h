/* The reports of the machine as a whole. */
#pragma once

#include "report/report.h"

/* Load averages, the run queue and pressure. It has no options. */
extern const struct report load_report;

struct memory_unit {
	char letter; /* k, K, m or M */
	double bytes;
};

/* The options of these are a struct memory_unit, or NULL for KiB. The first is vmstat's line; the
 * second has the kernel's counters, one to a row; and the third only the last of those. */
extern const struct report overview_report, totals_report, forks_report;

static inline struct memory_unit memory_unit_of(const struct report_input *input)
{
	return input->options ? *(const struct memory_unit *)input->options
			      : (struct memory_unit){ .letter = 'K', .bytes = 1024 };
}
