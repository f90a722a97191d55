/* The kernel's limits on tasks and on open files, and each process's own limit on descriptors. */
#include <inttypes.h>
#include <stdio.h>

#include "check/checker.h"

static struct check *check_count(struct checker *checker, const char *name, enum finding_kind kind,
				 double count, double limit)
{
	struct check *check = checker_add(checker, name);

	check->utilization_pct = count / limit * 100;
	check->unrecorded = !checker->live;
	if (isfinite(check->utilization_pct))
		checker_grade_fullness(checker, check,
				       (struct finding){ .kind = kind,
							 .figure = check->utilization_pct,
							 .stock = { .used = count,
								    .available = limit - count,
								    .total = limit } });
	else
		check_doubt(check);
	return check;
}

void check_tasks(struct checker *checker)
{
	const struct delta *delta = checker->delta;
	double max_pid = delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_PID);
	double limit =
		least_known(delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_THREADS), max_pid);
	struct check *check = check_count(
		checker, CHECK_ALL, limit == max_pid ? FINDING_PIDS_FULL : FINDING_THREADS_FULL,
		delta_system_value(delta, SECTION_LOAD, LOAD_TASKS), limit);

	if (check->findings.count)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_THREADS });
}

/* Only those that are near their own limit get a check. */
static void check_process(struct checker *checker, const struct item *process)
{
	double count = item_value(process, TASK_DESCRIPTORS);
	double limit = item_value(process, TASK_DESCRIPTOR_LIMIT);
	char pid[24];

	if (!item_string(process, TASK_NAME) || !(limit > 0) ||
	    !checker_is_full(checker, count / limit * 100))
		return;
	snprintf(pid, sizeof(pid), "%" PRId64,
		 section_get(process->section, process->row, TASK_PID));
	check_blame_subject(check_count(checker, pid, FINDING_DESCRIPTORS_FULL, count, limit),
			    process);
}

void check_descriptors(struct checker *checker)
{
	const struct delta *delta = checker->delta;
	struct check *check =
		check_count(checker, CHECK_ALL, FINDING_FILES_FULL,
			    delta_system_value(delta, SECTION_LIMITS, LIMITS_FILES),
			    delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_FILES));

	if (check->findings.count)
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_DESCRIPTORS });
	ITEM_EACH(process, delta, SECTION_PROCESS)
		check_process(checker, &process);
}
