/* CPU time that no process accounts for, since those that used it ended between two samples. */
#include "check/checker.h"
#include "figure/cpu.h"
#include "figure/task.h"
#include "proc/proc.h"

/* Without parents to vouch for it, it has to stand out from the error of sampling ticks. */
#define LEAST_FORKS_PER_S 10
#define LEAST_SHARE 0.1

/* In a container, or with hidepid, the CPUs' time has that of processes which we may not see. */
static bool sees_every_process(const struct delta *delta)
{
	struct item first = item_at(delta, SECTION_PROCESS,
				    section_find(&delta->sections[SECTION_PROCESS], KTHREADD_PID));

	return item_value(&first, TASK_KERNEL) == 1 &&
	       delta_present_ns(delta, first.section, first.row) == delta->covered_ns;
}

void check_unseen(struct checker *checker)
{
	const struct delta *delta = checker->delta;
	struct cpu_time time = cpu_time_of_all(delta);
	double cpus = (double)delta->sections[SECTION_CPU].rows;
	double busy_pct =
		cpu_time_pct(&time, SHARES_USER | SHARES_GUEST | SHARE(SHARE_SYSTEM)) * cpus;

	if (delta->since_boot || !checker_reaches(checker, busy_pct, THRESHOLD_CPU_UNSEEN_PCT))
		return;

	double unaccounted_pct = busy_pct, parents_pct = tasks_unseen_pct(delta);
	struct finding finding = { .kind = FINDING_CPU_UNSEEN,
				   .verdict = VERDICT_BUSY,
				   .threshold = THRESHOLD_CPU_UNSEEN_PCT,
				   .forks_per_s =
					   delta_system_rate(delta, SECTION_SYSTEM, SYSTEM_FORKS) };

	ITEM_EACH(process, delta, SECTION_PROCESS)
		unaccounted_pct -= known_or_zero(task_cpu_pct(&process));

	/* A parent that ignores SIGCHLD inherits nothing. */
	bool stands_out = sees_every_process(delta) && finding.forks_per_s >= LEAST_FORKS_PER_S &&
			  unaccounted_pct >= busy_pct * LEAST_SHARE;

	finding.figure = stands_out	   ? unaccounted_pct
			 : parents_pct > 0 ? fmin(parents_pct, unaccounted_pct)
					   : 0;
	if (!checker_reaches(checker, finding.figure, finding.threshold))
		return;

	struct check *check = checker_add(checker, "unseen");

	check->utilization_pct = at_most_100(finding.figure / cpus);
	check_add_finding(check, finding);
	checker_blame(checker, check,
		      (struct suspects){ .blame = parents_pct >= finding.figure / 4
							  ? BLAME_UNSEEN_CPU
							  : BLAME_FORKS });
}
