/* How CPUs spend their time, and the interrupts that they take, as mpstat shows them. */
#pragma once

#include "base/idset.h"
#include "base/strings.h"
#include "report/report.h"

/* Which CPUs or nodes get a row. */
struct cpu_selection {
	bool total; /* the `all` row */
	bool every;
	bool onward; /* every one from `first` on */
	int64_t first;
	struct idset ids;
};

/* The options of each are a struct cpu_selection. The first three have a row for each CPU or node
 * that is selected. */
extern const struct report cpu_report, node_report, irq_sum_report;
/* These have a row for each CPU and source, and show every CPU unless some are named by number. */
extern const struct report irq_report, softirq_report;
/* The same with a column for each source, which only text can have. */
extern const struct report wide_irq_report, wide_softirq_report;

struct irq_selection {
	const struct cpu_selection *cpus;
	bool sum, every;   /* the row of all sources together, and one for each */
	string_list names; /* of those that get a row in any case */
	bool skip_idle;	   /* leaves out those that no CPU had */
	bool wide;	   /* a column for each CPU, which only text can have, in place of a row */
};

/* Interrupts by source and then by CPU, as sar has them. Its options are a struct irq_selection. */
extern const struct report irq_source_report;

#define CPU_SHARE_COLUMNS                                                                          \
	"usr_pct,nice_pct,sys_pct,iowait_pct,irq_pct,soft_pct,steal_pct,guest_pct,gnice_pct,idle_pct"

/* Adds a list such as 0,3-5,8- to it. `all` is the total alone, and ALL is that and every one.
 * `what` names a member in the usage error. */
bool cpu_selection_parse(struct cpu_selection *selection, const char *list, const char *what,
			 struct error *error);
/* Whether it gives just one row. */
bool cpu_selection_is_one(const struct cpu_selection *selection);
bool cpu_selection_has(const struct cpu_selection *selection, int64_t id);
/* Whether it names any by number. */
bool cpu_selection_is_list(const struct cpu_selection *selection);
