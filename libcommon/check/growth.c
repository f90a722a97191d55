/* Steady growth, over a whole run. Its findings join the checks of the resource that it uses up. */
#include "base/file.h"
#include "check/blame.h"

static const struct {
	enum resource resource;
	enum finding_kind finding;
} kinds[TREND_COUNT] = {
	[TREND_PROCESS_MEMORY] = { RESOURCE_MEMORY, FINDING_PROCESS_GROWS },
	[TREND_DESCRIPTORS] = { RESOURCE_DESCRIPTORS, FINDING_DESCRIPTORS_GROW },
	[TREND_CGROUP_MEMORY] = { RESOURCE_CGROUP, FINDING_CGROUP_GROWS },
	[TREND_SLABS] = { RESOURCE_MEMORY, FINDING_SLABS_GROW },
	[TREND_FILESYSTEM] = { RESOURCE_FILESYSTEM, FINDING_FILESYSTEM_GROWS },
};

/* A file system is there to be filled, so only the room counts for it. */
static bool find_growth(const struct checker *checker, enum trend_kind kind,
			const struct item *subject, struct finding *finding)
{
	const struct growth *growth = &finding->growth;

	*finding = (struct finding){ .kind = kinds[kind].finding, .verdict = VERDICT_BUSY };
	if (!trends_find(checker->trends, kind, subject, &finding->growth))
		return false;

	double gain = growth->to - growth->from;

	if (kind == TREND_DESCRIPTORS
		    ? !checker_reaches(checker, gain, THRESHOLD_GROWTH_DESCRIPTORS)
		    : !checker_reaches(checker, gain / 1024, THRESHOLD_GROWTH_MIB))
		return false;
	finding->figure = gain / (gain + growth->room) * 100;
	finding->threshold = THRESHOLD_GROWTH_ROOM_PCT;
	if (kind != TREND_FILESYSTEM &&
	    !checker_reaches(checker, finding->figure, finding->threshold)) {
		finding->figure = gain / growth->to * 100;
		finding->threshold = THRESHOLD_GROWTH_PCT;
	}
	return checker_reaches(checker, finding->figure, finding->threshold);
}

/* One without a limit of its own is worth a word only if nothing inside it tells more. */
static bool is_explained(const struct checker *checker, const struct item *cgroup)
{
	const char *path = item_string(cgroup, CGROUP_NAME);
	struct finding unused;

	if (!isnan(item_value(cgroup, CGROUP_MEMORY_LIMIT_KIB)))
		return false;
	ITEM_EACH(inner, checker->delta, SECTION_CGROUP)
		if (inner.row != cgroup->row &&
		    file_is_within(item_string(&inner, CGROUP_NAME), path) &&
		    find_growth(checker, TREND_CGROUP_MEMORY, &inner, &unused))
			return true;
	ITEM_EACH(process, checker->delta, SECTION_PROCESS)
		if (process_in_cgroup(&process, path) &&
		    find_growth(checker, TREND_PROCESS_MEMORY, &process, &unused))
			return true;
	return strcmp(path, "/") == 0;
}

static void add_finding(struct checker *checker, enum trend_kind kind, const struct item *subject,
			struct finding finding)
{
	struct check *check;

	if (kind == TREND_SLABS) {
		check = checker_add(checker, "slabs");
	} else if (kind == TREND_FILESYSTEM) {
		check = checker_find(checker, item_string(subject, FILESYSTEM_PATH));
		blame_writers(checker, check, subject);
	} else if (kind == TREND_CGROUP_MEMORY) {
		check = checker_of_cgroup(checker, subject);
		checker_blame(checker, check,
			      (struct suspects){ .blame = BLAME_GROWTH,
						 .filter = process_in_cgroup,
						 .context = check->name });
	} else {
		check = checker_of_process(checker, subject);
	}
	if (isnan(check->utilization_pct))
		check->utilization_pct =
			finding.growth.to / (finding.growth.to + finding.growth.room) * 100;
	check_add_finding(check, finding);
}

void check_growth(struct checker *checker)
{
	struct finding finding;

	for (enum trend_kind kind = 0; checker->trends && kind < TREND_COUNT; kind++)
		if (kinds[kind].resource == checker->resource)
			ITEM_EACH(subject, checker->delta, trend_section(kind))
				if (find_growth(checker, kind, &subject, &finding) &&
				    (kind != TREND_CGROUP_MEMORY ||
				     !is_explained(checker, &subject)))
					add_finding(checker, kind, &subject, finding);
}
