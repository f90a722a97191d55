/* What a run, or one interval of it, came to. */
#pragma once

#include <stdint.h>

#include "base/mem.h"
#include "event/counters.h"

enum status {
	COUNTED,
	NOT_COUNTED,
	NOT_SUPPORTED,
};

struct metric {
	double value;
	const char *unit; /* NULL if there is no such figure */
};

struct figure {
	char *name;
	const struct event *event; /* NULL for a figure of the kernel's own accounts */
	const char *unit;
	enum status status;
	bool user_only;
	bool substitute;    /* the count is from the kernel's accounts, not from a counter */
	struct refusal why; /* if it was not counted, or not as asked */
	double count;	    /* NaN unless it was counted */
	double running_ns, running_pct;
	double stddev_pct;
	struct metric metrics[2];
};

/* The figures of one target: the command, a CPU, a thread. */
struct sheet {
	const char *scope;
	char *target;
	LIST(struct figure) figures;
};

struct results {
	LIST(struct sheet) sheets;
	int64_t end_wall_ns;
	double elapsed_ns;
	double user_ns, system_ns; /* NaN without a command that has ended */
};

void results_free(struct results *results);

/* Adds a figure that was counted all the time. It copies the name and borrows the unit. */
struct figure *sheet_add(struct sheet *sheet, const char *name, const char *unit, double count);

/* Works out the metrics, each only from figures that were counted, and counted alike. */
void results_derive(struct results *results);
