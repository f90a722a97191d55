/* The kinds of core that a CPU has, each with a PMU of its own. */
#pragma once

#include "event/event.h"

struct core_kind {
	const char *pmu; /* its name, which lasts as long as the event list */
	/* VENDOR-FAMILY-MODEL on x86, as in AuthenticAMD-25-11, with the model as two hexadecimal
	 * digits; MIDR_EL1 on arm64, as in 410fd490; otherwise empty. */
	char model[48];
	int width;	      /* slots in each cycle, if the PMU says; otherwise 0 */
	bool counts_siblings; /* its topdown-total-slots is of all the hardware threads of a core */
};

typedef LIST(struct core_kind) core_kinds;

/* None where there is no PMU. The caller frees the items. */
core_kinds core_kinds_find(struct event_list *list);
