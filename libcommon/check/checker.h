/* What the checks of each resource are written with. Private to this folder: others call
 * checklist_make. */
#pragma once

#include "check/check.h"
#include "check/evidence.h"
#include "check/trends.h"

struct checker {
	const struct delta *delta;
	const struct thresholds *thresholds;
	struct evidence *evidence; /* NULL unless it is live */
	struct trends *trends;	   /* NULL unless the delta is a whole run's */
	enum resource resource;	   /* whose turn it is */
	check_list *checks;
};

/* Adds a resource's checks. Each is in the file that its name suggests. */
typedef void resource_checker(struct checker *checker);
resource_checker check_cpus, check_memory, check_disks, check_network, check_filesystems,
	check_tasks, check_descriptors, check_cgroups;
/* These add to what one of those has begun. */
resource_checker check_unseen, check_protocols, check_growth;

/* A new check is ok and all its figures are gaps. The pointer is good until the next is added. */
struct check *checker_add(struct checker *checker, const char *name);

/* These add it only if the resource has no such check yet. That of a process blames it. */
struct check *checker_find(struct checker *checker, const char *name);
struct check *checker_of_process(struct checker *checker, const struct item *process);
struct check *checker_of_cgroup(struct checker *checker, const struct item *cgroup);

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
/* A finding of that kind, for a followed gauge of how much of a total is in use. A mean would hide
 * that it ran out, so it is the peak that counts. */
struct finding finding_of_stock(enum finding_kind kind, const struct item *item, int field,
				double total);
/* Gives its stock another unit. */
struct finding finding_scaled(struct finding finding, double factor);
/* Whether a percentage in use is enough for a finding. */
bool checker_is_full(const struct checker *checker, double pct);

/* Looks for the check's culprits, unless it has some. Call it only after a finding: it reads every
 * process. */
void checker_blame(const struct checker *checker, struct check *check, struct suspects suspects);

/* As evidence_of_files and evidence_of_sockets; but history has only what is in the delta. */
const struct delta *checker_files(const struct checker *checker, unsigned looks);
const struct delta *checker_sockets(const struct checker *checker, uint64_t sections);

/* For a finding that has no figure. */
void check_add_finding(struct check *check, struct finding finding);
/* Makes the verdict unknown, unless something was found. */
void check_doubt(struct check *check);
void check_blame_subject(struct check *check, const struct item *process);

/* Whether the observer is in that cgroup, or in one below it. */
bool cgroup_holds_observer(const struct item *cgroup);
