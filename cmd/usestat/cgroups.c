/* The cgroups that have a limit on CPU or memory, or are near theirs on tasks. */
#include "base/file.h"
#include "culprits.h"

/* In a container, the root of the hierarchy is our own cgroup, whatever its name outside. */
static bool is_ours(const struct item *cgroup)
{
	const char *own =
		section_string(&cgroup->delta->sections[SECTION_CAPACITY], 0, CAPACITY_CGROUP);
	const char *name = item_string(cgroup, CGROUP_NAME);

	return name && file_is_within(own ? own : "/", name);
}

struct item own_cgroup(const struct delta *delta)
{
	struct item tightest = { delta, &delta->sections[SECTION_CGROUP], NO_ROW };

	ITEM_EACH(cgroup, delta, SECTION_CGROUP)
		if (item_value(&cgroup, CGROUP_QUOTA_MILLICPUS) > 0 && is_ours(&cgroup) &&
		    !(item_value(&cgroup, CGROUP_QUOTA_MILLICPUS) >
		      item_value(&tightest, CGROUP_QUOTA_MILLICPUS)))
			tightest = cgroup;
	return tightest;
}

/* Kills are counted in every cgroup above the victim's, but belong to the innermost limit. */
static double kills_under_limit(const struct item *cgroup)
{
	double kills = item_value(cgroup, CGROUP_OOM_KILLS);

	if (isnan(item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB)))
		return NAN;
	for (struct item inner = { cgroup->delta, cgroup->section };
	     kills > 0 && inner.row < inner.section->rows; inner.row++)
		if (inner.row != cgroup->row && item_value(&inner, CGROUP_OOM_KILLS) >= kills &&
		    item_value(&inner, CGROUP_MEMORY_LIMIT_KIB) <=
			    item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB) &&
		    file_is_within(item_string(&inner, CGROUP_NAME),
				   item_string(cgroup, CGROUP_NAME)))
			return 0;
	return kills;
}

static void find_memory_trouble(const struct survey *survey, struct check *check,
				const struct item *cgroup, const char *title)
{
	double limit_mib = item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB) / 1024;
	double stalled = item_time_pct(cgroup, CGROUP_MEMORY_STALL_US);
	enum verdict before = check->verdict;

	if (isnan(limit_mib))
		return;
	if (check->errors > 0)
		check_find(
			check, VERDICT_ERRORS,
			"%s %s is out of memory: %.0f process%s killed, under a limit of %.0f MiB",
			title, check->name, check->errors, check->errors == 1 ? "" : "es",
			limit_mib);
	/* A cgroup that is full of cached files is in no trouble until it stalls. */
	if (reaches(survey, cgroup_memory_used_pct(cgroup), MEMORY_BUSY_PCT) &&
	    reaches(survey, stalled, MEMORY_PRESSURE_PCT))
		check_find(
			check, VERDICT_SATURATED,
			"%s %s is at its limit of %.0f MiB, and stalled for memory %.0f%% of the time",
			title, check->name, limit_mib, stalled);
	if (check->verdict != before)
		check_blame(survey, check, "The largest in it is", weigh_memory, check->name);
}

static void find_throttling(const struct survey *survey, struct check *check,
			    const struct item *cgroup, const char *title)
{
	if (!(item_value(cgroup, CGROUP_THROTTLED_PERIODS) > 0))
		return;
	check_find(check,
		   reaches(survey, check->saturation, THROTTLED_PCT) ? VERDICT_SATURATED
								     : VERDICT_BUSY,
		   "%s %s is throttled: it used up its quota of %.3g CPUs in %.0f of %.0f periods",
		   title, check->name, item_value(cgroup, CGROUP_QUOTA_MILLICPUS) / 1000,
		   item_value(cgroup, CGROUP_THROTTLED_PERIODS),
		   item_value(cgroup, CGROUP_PERIODS));
	check_blame(survey, check, "Mostly", weigh_cpu, check->name);
	if (survey->live)
		check_suggest(survey, check, "schedlat 5 --cgroup ", check->name, false);
}

static void check_cgroup(struct survey *survey, const struct item *cgroup)
{
	double tasks = item_value(cgroup, CGROUP_TASKS),
	       task_limit = item_value(cgroup, CGROUP_TASK_LIMIT);
	double tasks_pct = task_limit > 0 ? tasks / task_limit * 100 : NAN;
	bool has_quota = item_value(cgroup, CGROUP_QUOTA_MILLICPUS) > 0;

	if (!has_quota && isnan(item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB)) &&
	    !verdict_of_fullness(survey, tasks_pct))
		return;

	struct check *check = check_add(survey, "cgroup", item_string(cgroup, CGROUP_NAME));
	const char *title = (check->ours = is_ours(cgroup)) ? "Our own cgroup" : "Cgroup";

	check->utilization_pct = at_most_100(greater_known(
		greater_known(cgroup_quota_used_pct(cgroup), cgroup_memory_used_pct(cgroup)),
		tasks_pct));
	check->saturation = has_quota ? cgroup_throttled_pct(cgroup) : NAN;
	check->saturation_unit = has_quota ? "throttled_pct" : NULL;
	check->pressure_pct =
		item_time_pct(cgroup, has_quota ? CGROUP_CPU_STALL_US : CGROUP_MEMORY_STALL_US);
	check->errors = kills_under_limit(cgroup);
	find_memory_trouble(survey, check, cgroup, title);
	if (has_quota)
		find_throttling(survey, check, cgroup, title);
	if (verdict_of_fullness(survey, tasks_pct)) {
		check_find(check, verdict_of_fullness(survey, tasks_pct),
			   "%s %s has %.0f of the %.0f tasks that it may have", title, check->name,
			   tasks, task_limit);
		check_blame(survey, check, "Mostly", weigh_threads, check->name);
	}
	if (check->verdict)
		check_suggest(survey, check, "cgstat ", check->name, true);
	else if (isnan(check->utilization_pct) || (has_quota && isnan(check->saturation)))
		check->verdict = VERDICT_UNKNOWN;
}

void check_cgroups(struct survey *survey)
{
	const struct delta *delta = survey->delta;

	if (!survey_sees(survey, SECTION_CGROUP, "cgroup", true))
		return;
	ITEM_EACH(cgroup, delta, SECTION_CGROUP)
		check_cgroup(survey, &cgroup);
}
