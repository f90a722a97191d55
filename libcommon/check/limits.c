/* Tasks that are stuck, the kernel's limits on tasks and on open files, and each process's own
 * limit on descriptors. */
#include "base/clock.h"
#include "check/checker.h"

static struct check *grade_count(const struct checker *checker, struct check *check,
				 struct finding finding)
{
	check->utilization_pct = finding.figure;
	check->unrecorded = !checker->evidence;
	if (isfinite(finding.figure))
		checker_grade_fullness(checker, check, finding);
	else
		check_doubt(check);
	return check;
}

static struct check *check_count(struct checker *checker, enum finding_kind kind,
				 enum section_id section, int field, double limit)
{
	struct item count = item_at(checker->delta, section, 0);

	return grade_count(checker, checker_add(checker, CHECK_ALL),
			   finding_of_stock(kind, &count, field, limit));
}

/* It was in uninterruptible sleep at every sample, and shows no sign of having run in between. Some
 * threads of the kernel's rest that way. */
static bool is_stuck(const struct item *process, const void *unused)
{
	static const int signs[] = { TASK_STATE,       TASK_USER_TICKS,	 TASK_SYSTEM_TICKS,
				     TASK_READ_BYTES,  TASK_WRITE_BYTES, TASK_MINOR_FAULTS,
				     TASK_MAJOR_FAULTS };

	(void)unused;
	if (item_value(process, TASK_STATE) != 'D' || item_value(process, TASK_KERNEL) == 1 ||
	    delta_present_ns(process->delta, process->section, process->row) <
		    process->delta->covered_ns)
		return false;
	for (size_t i = 0; i < ARRAY_LEN(signs); i++)
		if (delta_moved(process->section, process->row, signs[i]))
			return false;
	return true;
}

static void check_stuck(struct checker *checker, struct check *check)
{
	struct finding finding = { .kind = FINDING_TASKS_STUCK,
				   .verdict = VERDICT_BUSY,
				   .figure = clock_seconds(checker->delta->covered_ns),
				   .threshold = THRESHOLD_STUCK_S,
				   .processes = 0 };

	ITEM_EACH(process, checker->delta, SECTION_PROCESS)
		finding.processes += is_stuck(&process, NULL);
	if (finding.processes > 0 && checker_judge(checker, check, finding))
		checker_blame(checker, check,
			      (struct suspects){ .blame = BLAME_STUCK, .filter = is_stuck });
}

void check_tasks(struct checker *checker)
{
	const struct delta *delta = checker->delta;
	double max_pid = delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_PID);
	double limit =
		least_known(delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_THREADS), max_pid);
	struct check *check =
		check_count(checker, limit == max_pid ? FINDING_PIDS_FULL : FINDING_THREADS_FULL,
			    SECTION_LOAD, LOAD_TASKS, limit);

	if (check->findings.count)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_THREADS });
	check_stuck(checker, check);
}

/* Only those that are near their own limit get a check. */
static void check_process(struct checker *checker, const struct item *process)
{
	struct finding finding =
		finding_of_stock(FINDING_DESCRIPTORS_FULL, process, TASK_DESCRIPTORS,
				 item_value(process, TASK_DESCRIPTOR_LIMIT));

	if (item_string(process, TASK_NAME) && checker_is_full(checker, finding.figure))
		grade_count(checker, checker_of_process(checker, process), finding);
}

void check_descriptors(struct checker *checker)
{
	const struct delta *delta = checker->delta;
	struct check *check =
		check_count(checker, FINDING_FILES_FULL, SECTION_LIMITS, LIMITS_FILES,
			    delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_FILES));

	if (check->findings.count)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_DESCRIPTORS });
	ITEM_EACH(process, delta, SECTION_PROCESS)
		check_process(checker, &process);
}
