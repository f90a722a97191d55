/* cpustat: how each CPU spends its time, and the interrupts that it takes. */
#pragma once

#include "monitor/monitor.h"
#include "view/cpu.h"

/* Which CPUs or nodes get a row. */
struct selection {
	bool given;
	bool total; /* the `all` row */
	bool every;
	bool onward; /* every one from `first` on */
	int64_t first;
	struct idset ids;
};

struct cpustat {
	struct monitor monitor;
	struct selection cpus, nodes;
	bool usage, by_node, irq_sum, irqs, softirqs, topology;
	bool everything;
	bool checked;
};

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

extern const struct column cpustat_columns[];

bool selection_has(const struct selection *selection, int64_t id);
/* Whether it names any by number. */
bool selection_is_list(const struct selection *selection);

/* A row for no CPU yet, and one for this row of the CPU section. */
struct cpu_row cpu_row_empty(void);
struct cpu_row cpu_row_of(const struct delta *delta, size_t row);

report_writer write_cpus, write_nodes;
/* The report's argument is the section. */
report_writer write_irqs_long, write_irqs_wide;
