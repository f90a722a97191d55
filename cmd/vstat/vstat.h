/* vstat: run queue, memory, paging and CPU on one line; and the kernel's totals and slabs. */
#pragma once

#include "monitor/monitor.h"

struct vstat {
	struct monitor monitor;
	int view; /* 's', 'f', 'm' or 0 */
	bool active, wide, stamped, one_heading, no_first;
	char unit;	   /* the letter after -S */
	double unit_bytes; /* in which text shows memory */
	bool failed;
	struct error failure;
};

extern const struct column overview_columns[], total_columns[], slab_columns[];

/* Each adds its view's report. */
bool overview_prepare(struct vstat *self, struct error *error);
bool totals_prepare(struct vstat *self, struct error *error);
bool slabs_prepare(struct vstat *self, struct error *error);
