/* The courses of all that can leak, over a run. A level that stands still costs nothing. */
#pragma once

#include "base/intern.h"
#include "check/course.h"
#include "check/finding.h"
#include "figure/item.h"

enum trend_kind {
	TREND_PROCESS_MEMORY,
	TREND_DESCRIPTORS,
	TREND_CGROUP_MEMORY,
	TREND_SLABS,
	TREND_FILESYSTEM,
	TREND_COUNT,
};

/* All zero is empty. */
struct trends {
	double seconds; /* that the run has covered */
	struct intern keys;
	LIST(struct trend) list;
	size_t kept; /* by the last weeding */
	struct buf key;
};

/* In a shorter run, no growth is steady. */
#define TRENDS_LEAST_INTERVALS 4
/* What it takes beyond the checks' own needs. */
#define TRENDS_DETAILS (DETAIL_TASK_ANONYMOUS_MOVES | DETAIL_CGROUP_CACHE_MOVES)

/* Call it for each interval of the run. */
void trends_follow(struct trends *trends, const struct delta *interval);
void trends_free(struct trends *trends);

/* The section whose rows have that kind of level. */
enum section_id trend_section(enum trend_kind kind);
/* Whether it has grown steadily in a row of the whole run's delta. */
bool trends_find(struct trends *trends, enum trend_kind kind, const struct item *subject,
		 struct growth *growth);
