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

/* Against the first command of a comparison. */
struct change {
	const char *verdict; /* NULL if there was no comparison */
	bool is_higher;	     /* by more than chance */
	double pct, low_pct, high_pct;
	double confidence_pct;
};

struct figure {
	char *name;
	const struct event
		*event; /* NULL for a formula's figure, or one of the kernel's own accounts */
	const struct quantity *quantity; /* of a formula's figure, or NULL */
	const char *cores;		 /* the kind that such a figure is of; NULL for all */
	const char *advice;		 /* if it is the largest share of the pipeline */
	const char *unit;
	enum status status;
	bool user_only;
	bool substitute;	   /* the count is from the kernel's accounts, not from a counter */
	const struct refusal *why; /* if it was not counted, or not as asked */
	double count;		   /* NaN unless it was counted */
	double running_ns, running_pct;
	double stddev_pct;
	struct metric metrics[2];
	struct change change;
};

/* The figures of one target: the command, a CPU, a thread. */
struct sheet {
	const char *scope;
	char *target;
	char *label;	    /* as perf starts its lines; NULL if it stands alone */
	const char *cgroup; /* or NULL */
	int cpus;	    /* of a core or socket; otherwise 0 */
	LIST(struct figure) figures;
};

struct results {
	LIST(struct sheet) sheets;
	LIST(struct refusal *) reasons; /* each different one, for the figures to point to */
	char *subject;			/* what was counted, in words */
	int64_t end_wall_ns;
	double since_start_ns;
	double elapsed_ns, elapsed_stddev_ns;
	double user_ns, system_ns; /* NaN without a command that has ended */
	size_t runs;		   /* 0 unless these are means or medians */
};

void results_free(struct results *results);

/* The results' own copy of a reason. */
const struct refusal *results_reason(struct results *results, const struct refusal *reason);

/* Adds a figure that was counted all the time. It copies the name and borrows the unit. */
struct figure *sheet_add(struct sheet *sheet, const char *name, const char *unit, double count);

void sheet_free(struct sheet *sheet);

void figure_mark_missing(struct figure *figure, const struct refusal *why);

/* What stands in text for the count of a figure that has none. */
static inline const char *figure_absence(const struct figure *figure)
{
	return figure->status == NOT_COUNTED ? "<not counted>" : "<not supported>";
}

/* Those that its count is written with. */
int figure_decimals(const struct figure *figure);

/* Works out the metrics, each only from figures that were counted, and counted alike. */
void results_derive(struct results *results);
/* A rate with a prefix, as perf writes it: 1500 /sec is 1.5 K/sec. */
struct metric metric_scaled(struct metric metric);
