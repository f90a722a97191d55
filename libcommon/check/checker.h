/* What the checks of each resource are written with. Private to this folder: others call
 * checklist_make. */
#pragma once

#include "check/check.h"

struct checker {
	const struct delta *delta;
	const struct thresholds *thresholds;
	bool live;
	enum resource resource; /* whose turn it is */
	check_list *checks;
};

/* Adds a resource's checks. Each is in the file that its name suggests. */
typedef void resource_checker(struct checker *checker);
resource_checker check_cpus, check_memory, check_disks, check_network, check_filesystems,
	check_tasks, check_descriptors, check_cgroups;

/* A new check is ok and all its figures are gaps. The pointer is good until the next is added. */
struct check *checker_add(struct checker *checker, const char *name);

/* Whether the section was collected. If not, the resource gets one check, which is unknown. */
bool checker_requires(struct checker *checker, enum section_id section);
/* The same for a section that a copied tree or another tool's archive may well lack. */
bool checker_requires_live(struct checker *checker, enum section_id section);

static inline bool checker_reaches(const struct checker *checker, double figure,
				   enum threshold_id threshold)
{
	return threshold_reached(checker->thresholds, threshold, figure);
}

/* Adds the finding if its figure reaches its threshold, and says whether it did. */
bool checker_judge(const struct checker *checker, struct check *check, struct finding finding);
/* The same with a threshold for each of two verdicts, which it fills in. */
bool checker_grade(const struct checker *checker, struct check *check, struct finding finding,
		   enum threshold_id busy, enum threshold_id saturated);
/* The same for something that can run out, where the figure is the percentage in use. */
bool checker_grade_fullness(const struct checker *checker, struct check *check,
			    struct finding finding);
/* Whether that would find anything. */
bool checker_is_full(const struct checker *checker, double pct);

/* Looks for the check's culprits, unless it has some. Call it only after a finding: it reads every
 * process. */
void checker_blame(const struct checker *checker, struct check *check, struct suspects suspects);

/* For a finding that has no figure. */
void check_add_finding(struct check *check, struct finding finding);
/* Makes the verdict unknown, unless something was found. */
void check_doubt(struct check *check);
void check_blame_subject(struct check *check, const struct item *process);

/* Whether the observer is in that cgroup, or in one below it. */
bool cgroup_holds_observer(const struct item *cgroup);
