/* One pass of the USE method: a check for each resource, with a verdict and what was found. */
#pragma once

#include "base/buf.h"
#include "view/item.h"

/* From best to worst. */
enum verdict {
	VERDICT_OK,
	VERDICT_UNKNOWN,
	VERDICT_BUSY,
	VERDICT_SATURATED,
	VERDICT_ERRORS,
};

enum threshold_id {
	CPU_BUSY_PCT,
	CPU_RUNNABLE,
	CPU_PRESSURE_PCT,
	CPU_STEAL_PCT,
	CPU_HOT_PCT,
	MEMORY_BUSY_PCT,
	MEMORY_PRESSURE_PCT,
	SWAP_KIB_PER_S,
	RECLAIM_PAGES_PER_S,
	DISK_BUSY_PCT,
	DISK_SATURATED_PCT,
	DISK_QUEUE,
	IO_PRESSURE_PCT,
	LINK_BUSY_PCT,
	LINK_SATURATED_PCT,
	LINK_DROPS_PER_S,
	LINK_DROPS_PCT,
	RETRANSMIT_PCT,
	FULL_BUSY_PCT,
	FULL_SATURATED_PCT,
	THROTTLED_PCT,
	THRESHOLD_COUNT,
};

struct check {
	const char *resource;
	char *name;
	double utilization_pct, saturation, errors, pressure_pct;
	const char *saturation_unit;
	enum verdict verdict;
	bool ours;	/* a cgroup that we ourselves are in */
	bool excusable; /* unknown only because a copied tree or another tool's archive cannot tell
			 */
	struct buf finding, culprits, next;
};

struct survey {
	const struct delta *delta;
	const double *thresholds;
	bool live;
	const char *span; /* what makes another monitor look at the same time */
	LIST(struct check) checks;
};

/* Makes every check. The caller sets the first four members, and frees it afterwards. */
void survey_take(struct survey *survey);
void survey_free(struct survey *survey);

/* cpu.c, memory.c, devices.c, limits.c, cgroups.c */
void check_cpus(struct survey *survey);
void check_memory(struct survey *survey);
void check_disks(struct survey *survey);
void check_network(struct survey *survey);
void check_filesystems(struct survey *survey);
void check_limits(struct survey *survey);
void check_cgroups(struct survey *survey);
enum verdict verdict_of_fullness(const struct survey *survey, double pct);
/* The one with a quota that we are in, if any; its row is NO_ROW otherwise. */
struct item own_cgroup(const struct delta *delta);

/* For those. A new check is ok and has gaps; it is good until the next is added. */
struct check *check_add(struct survey *survey, const char *resource, const char *name);
/* Adds an unknown check, and is false, if the section is not there. */
bool survey_sees(struct survey *survey, enum section_id section, const char *resource,
		 bool excusable);
/* Adds a sentence to the finding, and makes the verdict at least so bad. */
void check_find(struct check *check, enum verdict verdict, const char *format, ...)
	PRINTF_LIKE(3, 4);
/* The first suggestion stands. `argument`, unless NULL, follows the command, quoted for a shell;
 * and the survey's span follows a monitor. */
void check_suggest(const struct survey *survey, struct check *check, const char *command,
		   const char *argument, bool monitor);

static inline bool reaches(const struct survey *survey, double value, enum threshold_id threshold)
{
	return value >= survey->thresholds[threshold];
}
