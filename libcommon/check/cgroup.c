/* The cgroups that have a limit on CPU or memory, or are near theirs on tasks. */
#include "figure/cgroup.h"
#include "base/file.h"
#include "check/blame.h"

static void blame_members(const struct checker *checker, struct check *check, enum blame blame)
{
	checker_blame(checker, check,
		      (struct suspects){ .blame = blame,
					 .filter = process_in_cgroup,
					 .context = check->name });
}

/* Kills are counted in every cgroup above the victim's, but belong to the innermost limit that was
 * met, if any. */
static double kills_under_limit(const struct item *cgroup)
{
	double kills = item_value(cgroup, CGROUP_OOM_KILLS);
	double limit_kib = item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB);

	if (isnan(limit_kib))
		return NAN;
	if (!(kills > 0))
		return kills;
	if (!cgroup_met_limit(cgroup))
		return 0;
	ITEM_EACH(inner, cgroup->delta, SECTION_CGROUP)
		if (inner.row != cgroup->row && item_value(&inner, CGROUP_OOM_KILLS) >= kills &&
		    item_value(&inner, CGROUP_MEMORY_LIMIT_KIB) <= limit_kib &&
		    file_is_within(item_string(&inner, CGROUP_NAME),
				   item_string(cgroup, CGROUP_NAME)) &&
		    cgroup_met_limit(&inner))
			return 0;
	return kills;
}

static bool find_thrashing(const struct checker *checker, struct check *check,
			   const struct item *cgroup)
{
	bool found = checker_judge(
		checker, check,
		(struct finding){ .kind = FINDING_CGROUP_THRASHING,
				  .verdict = VERDICT_SATURATED,
				  .figure = item_rate(cgroup, CGROUP_REFAULTS) *
					    host_page_kib(&cgroup->delta->host),
				  .threshold = THRESHOLD_REFAULT_KIB_PER_S,
				  .limit_kib = item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB) });

	if (found)
		blame_members(checker, check, BLAME_READS);
	return found;
}

static void find_memory_trouble(const struct checker *checker, struct check *check,
				const struct item *cgroup)
{
	double limit_kib = item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB);
	bool found = checker_judge(checker, check,
				   (struct finding){ .kind = FINDING_CGROUP_OOM_KILLS,
						     .verdict = VERDICT_ERRORS,
						     .figure = check->errors,
						     .limit_kib = limit_kib });

	if (found)
		blame_victim(checker, check, check->name);
	/* A cgroup that is full of cached files is in no trouble until it stalls or thrashes. */
	if (checker_reaches(checker, cgroup_memory_used_pct(cgroup), THRESHOLD_MEMORY_BUSY_PCT)) {
		found |= checker_judge(
			checker, check,
			(struct finding){ .kind = FINDING_CGROUP_MEMORY_STALLS,
					  .verdict = VERDICT_SATURATED,
					  .figure = item_time_pct(cgroup, CGROUP_MEMORY_STALL_US),
					  .threshold = THRESHOLD_MEMORY_PRESSURE_PCT,
					  .limit_kib = limit_kib });
		found |= find_thrashing(checker, check, cgroup);
	}
	if (found)
		blame_members(checker, check, BLAME_MEMORY);
}

static void find_throttling(const struct checker *checker, struct check *check,
			    const struct item *cgroup)
{
	double throttled = item_value(cgroup, CGROUP_THROTTLED_PERIODS);
	struct finding finding = { .kind = FINDING_CGROUP_THROTTLED,
				   .verdict = VERDICT_SATURATED,
				   .figure = check->saturation,
				   .threshold = THRESHOLD_THROTTLED_PCT,
				   .quota = { .cpus = cgroup_quota_cpus(cgroup),
					      .periods = item_value(cgroup, CGROUP_PERIODS),
					      .throttled_periods = throttled } };

	if (!(throttled > 0))
		return;
	if (!checker_judge(checker, check, finding))
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_CGROUP_THROTTLED,
						.verdict = VERDICT_BUSY,
						.figure = throttled,
						.quota = finding.quota });
	blame_members(checker, check, BLAME_CPU);
}

static void check_cgroup(struct checker *checker, const struct item *cgroup)
{
	struct finding tasks = finding_of_stock(FINDING_CGROUP_TASKS_FULL, cgroup, CGROUP_TASKS,
						item_value(cgroup, CGROUP_TASK_LIMIT));
	bool has_quota = cgroup_quota_cpus(cgroup) > 0;

	if (!has_quota && isnan(item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB)) &&
	    !checker_is_full(checker, tasks.figure))
		return;

	struct check *check = checker_of_cgroup(checker, cgroup);

	check->utilization_pct = at_most_100(greater_known(
		greater_known(cgroup_quota_used_pct(cgroup), cgroup_memory_used_pct(cgroup)),
		tasks.figure));
	check->saturation = has_quota ? cgroup_throttled_pct(cgroup) : NAN;
	check->saturation_unit = has_quota ? "throttled_pct" : NULL;
	check->pressure_pct =
		item_time_pct(cgroup, has_quota ? CGROUP_CPU_STALL_US : CGROUP_MEMORY_STALL_US);
	check->errors = kills_under_limit(cgroup);
	find_memory_trouble(checker, check, cgroup);
	if (has_quota)
		find_throttling(checker, check, cgroup);
	if (checker_grade_fullness(checker, check, tasks))
		blame_members(checker, check, BLAME_THREADS);
	if (isnan(check->utilization_pct) || (has_quota && isnan(check->saturation)))
		check_doubt(check);
}

void check_cgroups(struct checker *checker)
{
	if (!checker_requires_live(checker, SECTION_CGROUP))
		return;
	ITEM_EACH(cgroup, checker->delta, SECTION_CGROUP)
		check_cgroup(checker, &cgroup);
}
