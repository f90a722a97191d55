/* The figures of one report, added up by thread or by whatever else was asked for. */
#pragma once

#include "snapshot/aggregation.h"
#include "snapshot/histogram.h"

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
	int64_t run_ns, switches;
	int64_t wait_ns;    /* that fell in the interval, of any wait */
	int64_t ended_ns;   /* the whole length of the waits that ended in it */
	int64_t waiting_ns; /* the longest that has not ended */
	int64_t max_ns;
	int64_t max_at_ns; /* wall time, or a recording's; 0 if unknown */
	struct histogram *waits;
};

/* The fields of a group's row. Those that its grouping has no one value for are gaps. */
enum group_field {
	GROUP_PID,
	GROUP_TID,
	GROUP_START,
	GROUP_CPU,
	GROUP_CGROUP,
	GROUP_COMMAND, /* the name, where that is what makes the group */
	GROUP_NAME,
	GROUP_RUN_NS,
	GROUP_SWITCHES,
	GROUP_WAIT_NS,
	GROUP_ENDED_NS,
	GROUP_WAITING_NS,
	GROUP_MAX_NS,
	GROUP_MAX_AT_NS,
	GROUP_WAITS,
};

struct groups {
	enum grouping by;
	struct aggregation sums;
	struct section arrival; /* the one row that is being added */
};

/* At twice `limit` groups, all but so many are folded into the (others) row. */
void groups_init(struct groups *groups, enum grouping by, size_t limit);
/* Frees their memory, and leaves them fit for use. */
void groups_clear(struct groups *groups);
/* Figures of nothing make no group. */
void groups_add(struct groups *groups, const struct owner *owner, const struct figures *figures);
/* Of a row of `sums.rows`, or of a section like it. The histogram is borrowed. */
struct figures group_figures(const struct section *rows, size_t row);
