/* vstat: run queue, memory, paging and CPU on one line; and the kernel's totals and slabs. */
#pragma once

#include "monitor/monitor.h"
#include "report/system.h"

struct vstat {
	struct monitor monitor;
	int view; /* 's', 'f', 'm' or 0 */
	bool active, wide, stamped, one_heading, no_first;
	struct memory_unit unit; /* in which text shows memory */
	bool failed;
	struct error failure;
};

extern const struct report slab_report;

/* Each shows its view's report. */
bool overview_prepare(struct vstat *self, struct error *error);
bool slabs_prepare(struct vstat *self, struct error *error);
