/* What --topdown and -M count on each CPU, and the formulas that make figures of the counts. */
#pragma once

#include "event/access.h"

#define METRIC_SETS "topdown|ipc|cache|branch|tlb"

enum metric_set {
	SET_TOPDOWN,
	SET_IPC,
	SET_CACHE,
	SET_BRANCH,
	SET_TLB,
	SET_COUNT,
};

#define WIDTH_FROM_PMU (-1)

struct input {
	const char *name;
	const char
		*terms; /* of the core's PMU; NULL where the name is an alias or a generic event */
};

/* An expression may name the inputs of its group, the earlier formulas of its recipe, and `width`.
 * A share is a fraction. Without an expression, the quantity is one that the CPU cannot give. */
struct formula {
	const char *quantity; /* in quantities.c */
	const char *expression;
};

/* Events that are counted at the same moments. Each array ends with an empty item. */
struct input_group {
	struct input inputs[10];
	struct formula formulas[13];
};

/* A core gets the first recipe of a set whose conditions it meets and whose inputs its PMU has. */
struct recipe {
	enum metric_set set;
	const char *cpus;   /* in words */
	const char *source; /* of the formulas */
	const char *model;  /* a shell pattern for the core's; NULL for any */
	int width;	    /* slots in each cycle, if the formulas need it */
	bool for_siblings;  /* only where the kernel's events are of whole cores and the report is
			       not */
	bool indivisible;   /* the kernel counts and reads these only as a group */
	const struct refusal *caveat;
	struct input_group groups[4];
};

/* It ends with one that has no `cpus`. */
extern const struct recipe recipes[];
