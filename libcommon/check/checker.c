#include "check/checker.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "proc/short_names.h"

struct check *checker_add(struct checker *checker, const char *name)
{
	/* A copy of this spares the zeroing that LIST_ADD would do first. */
	static const struct check blank = {
		.utilization_pct = NAN, .saturation = NAN, .errors = NAN, .pressure_pct = NAN
	};
	struct check *check = LIST_RESERVE(checker->checks, 1);

	checker->checks->count++;
	*check = blank;
	check->resource = checker->resource;
	check->name = mem_string(name ? name : "");
	return check;
}

struct check *checker_find(struct checker *checker, const char *name)
{
	LIST_EACH(check, checker->checks)
		if (check->resource == checker->resource && name && strcmp(check->name, name) == 0)
			return check;
	return checker_add(checker, name);
}

struct check *checker_of_process(struct checker *checker, const struct item *process)
{
	char pid[24];

	snprintf(pid, sizeof(pid), "%" PRId64, item_integer(process, TASK_PID));

	struct check *check = checker_find(checker, pid);

	if (check->culprits.blame == BLAME_NOBODY)
		check_blame_subject(check, process);
	return check;
}

struct check *checker_of_cgroup(struct checker *checker, const struct item *cgroup)
{
	const char *path = item_string(cgroup, CGROUP_NAME);
	const char *name = short_names_find(&checker->delta->sections[SECTION_CGROUP_NAME], path);
	struct check *check = checker_find(checker, path);

	check->own_cgroup = cgroup_holds_observer(cgroup);
	if (name && !check->short_name)
		check->short_name = mem_string(name);
	return check;
}

static bool requires(struct checker *checker, enum section_id section, bool unrecorded)
{
	if (checker->delta->sections[section].collected)
		return true;

	struct check *check = checker_add(checker, CHECK_ALL);

	check_doubt(check);
	check->unrecorded = unrecorded;
	return false;
}

bool checker_requires(struct checker *checker, enum section_id section)
{
	return requires(checker, section, false);
}

bool checker_requires_live(struct checker *checker, enum section_id section)
{
	return requires(checker, section, !checker->evidence);
}

bool checker_judge(const struct checker *checker, struct check *check, struct finding finding)
{
	bool reached = checker_reaches(checker, finding.figure, finding.threshold);

	if (reached)
		check_add_finding(check, finding);
	return reached;
}

bool checker_grade(const struct checker *checker, struct check *check, struct finding finding,
		   enum threshold_id busy, enum threshold_id saturated)
{
	bool worse = checker_reaches(checker, finding.figure, saturated);

	finding.verdict = worse ? VERDICT_SATURATED : VERDICT_BUSY;
	finding.threshold = worse ? saturated : busy;
	return checker_judge(checker, check, finding);
}

bool checker_grade_fullness(const struct checker *checker, struct check *check,
			    struct finding finding)
{
	return checker_grade(checker, check, finding, THRESHOLD_FULL_BUSY_PCT,
			     THRESHOLD_FULL_SATURATED_PCT);
}

struct finding finding_of_stock(enum finding_kind kind, const struct item *item, int field,
				double total)
{
	double used = delta_peak(item->section, item->row, field);

	return (struct finding){
		.kind = kind,
		.figure = total > 0 ? used / total * 100 : NAN,
		.is_peak = used - item_value(item, field) >= total / 100,
		.stock = { .used = used, .available = total - used, .total = total }
	};
}

struct finding finding_scaled(struct finding finding, double factor)
{
	finding.stock.used *= factor;
	finding.stock.available *= factor;
	finding.stock.total *= factor;
	return finding;
}

bool checker_is_full(const struct checker *checker, double pct)
{
	return checker_reaches(checker, pct, THRESHOLD_FULL_BUSY_PCT) ||
	       checker_reaches(checker, pct, THRESHOLD_FULL_SATURATED_PCT);
}

void checker_blame(const struct checker *checker, struct check *check, struct suspects suspects)
{
	if (check->culprits.blame == BLAME_NOBODY)
		check->culprits = culprits_find(checker->delta, suspects);
}

const struct delta *checker_files(const struct checker *checker, unsigned looks)
{
	return checker->evidence ? evidence_of_files(checker->evidence, looks) : checker->delta;
}

const struct delta *checker_sockets(const struct checker *checker, uint64_t sections)
{
	return checker->evidence ? evidence_of_sockets(checker->evidence, sections)
				 : checker->delta;
}

void check_add_finding(struct check *check, struct finding finding)
{
	*LIST_ADD(&check->findings) = finding;
	if (finding.verdict > check->verdict)
		check->verdict = finding.verdict;
}

void check_doubt(struct check *check)
{
	if (check->verdict == VERDICT_OK)
		check->verdict = VERDICT_UNKNOWN;
}

void check_blame_subject(struct check *check, const struct item *process)
{
	check->culprits =
		culprits_one(BLAME_SUBJECT, section_text(process->section, process->row, TASK_NAME),
			     item_integer(process, TASK_PID));
}

/* In a container, the root of the hierarchy is our own cgroup, whatever its name outside. */
bool cgroup_holds_observer(const struct item *cgroup)
{
	const char *own =
		section_string(&cgroup->delta->sections[SECTION_CAPACITY], 0, CAPACITY_CGROUP);
	const char *name = item_string(cgroup, CGROUP_NAME);

	return name && file_is_within(own ? own : "/", name);
}
