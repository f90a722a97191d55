/* The figures of one report, added up by thread or by whatever else was asked for. */
#pragma once

#include <stdbool.h>

#include "base/intern.h"
#include "histogram.h"

enum grouping {
	BY_THREAD,
	BY_PROCESS,
	BY_COMMAND,
	BY_CPU,
	BY_CGROUP,
	BY_ALL,
};

#define GROUPINGS "thread|process|command|cpu|cgroup|all"

/* Whose figures these are. What the grouping does not need may be left out. From BY_PROCESS on, the
 * name and the start are the process's. */
struct owner {
	int64_t pid, tid, start, cpu;
	const char *name, *cgroup;
};

struct figures {
	double run_ns, switches;
	double wait_ns;	   /* that fell in the interval, of any wait */
	double ended_ns;   /* the whole length of the waits that ended in it */
	double waiting_ns; /* the longest that has not ended */
	double max_ns;
	int64_t max_at_ns; /* wall time, or a recording's; 0 if unknown */
	histogram waits;
};

struct group {
	double pid, tid, cpu; /* NaN where it has no one such */
	char *name, *cgroup;
	struct figures figures;
};

struct tally {
	enum grouping by;
	size_t limit; /* at twice as many groups, all but so many are folded into `others` */
	struct intern keys;
	LIST(struct group) groups;
	struct figures others;
	size_t folded;
};

/* Leaves it empty, and fit for use. */
void tally_clear(struct tally *tally);
/* Figures of nothing make no group. */
void tally_add(struct tally *tally, const struct owner *owner, const struct figures *figures);
void figures_add(struct figures *sum, const struct figures *more);
