/* The rows of the reports of cpus.h. Private to this folder. */
#pragma once

#include "figure/cpu.h"
#include "report/cpus.h"

/* One CPU, or several added up. */
struct cpu_row {
	char cpu[12], node[12]; /* a number, `all`, or empty */
	double core, socket;
	struct cpu_time time;
	double khz_sum, khz_count;
	double wait_ns_per_s;
	double interrupts_per_s;
	size_t irq_sources; /* that went into it */
	const char *irq;
	const double *irq_rates; /* for the wide table of text */
};

extern const struct column cpu_columns[];

/* For this row of the CPU section. */
struct cpu_row cpu_row_of(const struct delta *delta, size_t row);
