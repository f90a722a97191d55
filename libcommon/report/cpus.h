/* How CPUs spend their time, and the interrupts that they take, as mpstat shows them. */
#pragma once

#include "base/idset.h"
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

#define CPU_SHARE_COLUMNS                                                                          \
	"usr_pct,nice_pct,sys_pct,iowait_pct,irq_pct,soft_pct,steal_pct,guest_pct,gnice_pct,idle_pct"

bool cpu_selection_has(const struct cpu_selection *selection, int64_t id);
/* Whether it names any by number. */
bool cpu_selection_is_list(const struct cpu_selection *selection);
