/* The CPUs that we may use, together and one by one. */
#include <inttypes.h>
#include <stdio.h>

#include "base/idset.h"
#include "check/checker.h"
#include "figure/cgroup.h"
#include "figure/cpu.h"
#include "figure/system.h"
#include "figure/task.h"

#define SHARES_INTERRUPTS (SHARE(SHARE_IRQ) | SHARE(SHARE_SOFTIRQ))
#define MAX_HOT_CPUS 4
/* Ticks are coarse, so one thread can seem to use a little more than one CPU. */
#define ONE_THREAD_MAX_PCT 105

/* Those in the observer's affinity and cpuset. */
struct allowed_cpus {
	struct cpu_time time;
	double count;
	double usable;	 /* fewer under a quota */
	double runnable; /* tasks on them, as far as can be told */
	size_t hot_count, hot_rows[MAX_HOT_CPUS];
};

static double busy_pct(struct cpu_time time)
{
	double busy = cpu_time_pct(&time, SHARES_BUSY);

	return isnan(busy) ? busy : sum_known(busy, cpu_time_pct(&time, SHARE(SHARE_STEAL)));
}

/* The run queue is the whole machine's, so what runs on other CPUs is taken off. */
static struct allowed_cpus allowed_cpus_of(const struct checker *checker)
{
	const struct delta *delta = checker->delta;
	const struct section *section = &delta->sections[SECTION_CPU];
	const char *list = section_string(&delta->sections[SECTION_CAPACITY], 0, CAPACITY_CPU_LIST);
	struct allowed_cpus cpus = { .usable = cpu_usable(delta),
				     .runnable = delta_system_value(delta, SECTION_LOAD,
								    LOAD_RUNNABLE) };
	struct idset ids = { 0 };
	bool limited = list && idset_scan(&ids, list, IDSET_MAX_CPU);

	for (size_t row = 0; row < section->rows; row++) {
		struct cpu_time time = cpu_time_of(delta, row);

		if (limited && !idset_has(&ids, section_get(section, row, CPU_ID))) {
			cpus.runnable -= busy_pct(time) / 100;
			continue;
		}
		cpu_time_join(&cpus.time, &time);
		cpus.count++;
		if (checker_reaches(checker, cpu_time_pct(&time, SHARES_BUSY),
				    THRESHOLD_CPU_HOT_PCT) &&
		    cpus.hot_count++ < MAX_HOT_CPUS)
			cpus.hot_rows[cpus.hot_count - 1] = row;
	}
	cpus.runnable = cpus.runnable < 0 ? 0 : cpus.runnable;
	idset_free(&ids);
	return cpus;
}

/* The cgroup whose quota binds the observer most. Its row is NO_ROW if there is none. */
static struct item own_quota(const struct delta *delta)
{
	struct item tightest = item_at(delta, SECTION_CGROUP, NO_ROW);

	ITEM_EACH(cgroup, delta, SECTION_CGROUP)
		if (cgroup_quota_cpus(&cgroup) > 0 && cgroup_holds_observer(&cgroup) &&
		    !(cgroup_quota_cpus(&cgroup) > cgroup_quota_cpus(&tightest)))
			tightest = cgroup;
	return tightest;
}

static double interrupts_named(const struct delta *delta, const char *name)
{
	double count = NAN;

	ITEM_EACH(irq, delta, SECTION_IRQ)
		if (item_string(&irq, IRQ_NAME) && strcmp(item_string(&irq, IRQ_NAME), name) == 0)
			count = sum_known(count, item_value(&irq, IRQ_COUNT));
	return count;
}

static void find_errors(const struct checker *checker, struct check *check)
{
	double machine_checks = interrupts_named(checker->delta, "MCE");
	/* Thermal interrupts are no sign: they also come as a CPU passes a harmless threshold. */
	double throttles =
		delta_system_value(checker->delta, SECTION_HARDWARE, HARDWARE_THERMAL_THROTTLES);

	check->errors = sum_known(machine_checks, throttles);
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_MACHINE_CHECKS,
					.verdict = VERDICT_ERRORS,
					.figure = machine_checks });
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_THERMAL_THROTTLES,
					.verdict = VERDICT_ERRORS,
					.figure = throttles });
}

/* Busy CPUs are saturated if either the run queue or the pressure says that tasks wait. */
static void grade_busy(const struct checker *checker, struct check *check,
		       const struct allowed_cpus *cpus, double busy)
{
	struct finding finding = { .kind = FINDING_CPU_SATURATED,
				   .verdict = VERDICT_SATURATED,
				   .figure = cpus->runnable / greater_known(cpus->usable, 1),
				   .threshold = THRESHOLD_CPU_RUNNABLE,
				   .cpus = { .usable = cpus->usable, .runnable = cpus->runnable } };

	if (checker_judge(checker, check, finding))
		return;
	finding.figure = check->pressure_pct;
	finding.threshold = THRESHOLD_CPU_PRESSURE_PCT;
	if (checker_judge(checker, check, finding))
		return;
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_CPU_BUSY,
					.verdict = VERDICT_BUSY,
					.figure = busy,
					.threshold = THRESHOLD_CPU_BUSY_PCT,
					.cpus = finding.cpus });
}

/* The cgroup's own check has the details and the culprits. */
static void find_quota_trouble(const struct checker *checker, struct check *check,
			       const struct allowed_cpus *cpus, const struct item *quota)
{
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_QUOTA_THROTTLED,
					.verdict = VERDICT_SATURATED,
					.figure = cgroup_throttled_pct(quota),
					.threshold = THRESHOLD_THROTTLED_PCT });
	if (check->verdict < VERDICT_BUSY)
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_QUOTA_BUSY,
						.verdict = VERDICT_BUSY,
						.figure = check->utilization_pct,
						.threshold = THRESHOLD_CPU_BUSY_PCT,
						.cpus = { .usable = cpus->usable,
							  .runnable = cpus->runnable } });
}

/* Where there is a quota but no count of its use, all the CPUs' work is held against it. */
static double usable_busy_pct(const struct allowed_cpus *cpus, const struct item *quota)
{
	double busy = busy_pct(cpus->time);

	if (!(cpus->usable < cpus->count) || !isnan(cgroup_quota_used_pct(quota)))
		return busy;
	return busy * cpus->count < 100 * cpus->usable ? busy * cpus->count / cpus->usable : 100;
}

static void check_together(struct checker *checker, const struct allowed_cpus *cpus)
{
	struct check *check = checker_add(checker, CHECK_ALL);
	struct item quota = own_quota(checker->delta);
	double busy = usable_busy_pct(cpus, &quota);
	bool is_busy = checker_reaches(checker, busy, THRESHOLD_CPU_BUSY_PCT);

	check->utilization_pct = at_most_100(greater_known(busy, cgroup_quota_used_pct(&quota)));
	if (!isnan(cpus->runnable))
		check->saturation = !is_busy || cpus->runnable < cpus->usable
					    ? 0
					    : cpus->runnable - cpus->usable;
	check->saturation_unit = "tasks";
	check->pressure_pct = system_stalled_pct(checker->delta, PRESSURE_CPU_SOME);
	find_errors(checker, check);
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_CPU_STEAL,
					.verdict = VERDICT_SATURATED,
					.figure = cpu_time_pct(&cpus->time, SHARE(SHARE_STEAL)),
					.threshold = THRESHOLD_CPU_STEAL_PCT });
	if (is_busy) {
		grade_busy(checker, check, cpus, busy);
		checker_blame(checker, check, (struct suspects){ .blame = BLAME_CPU });
	}
	find_quota_trouble(checker, check, cpus, &quota);
	if (isnan(busy))
		check_doubt(check);
}

/* Of a process of several threads, only the first one's CPU is known. */
static bool may_be_on_cpu(const struct item *process, const void *cpu)
{
	return item_integer(process, TASK_CPU) == *(const int64_t *)cpu ||
	       item_value(process, TASK_THREADS) > 1;
}

static void check_hot_cpu(struct checker *checker, size_t row, const struct allowed_cpus *cpus)
{
	int64_t cpu = section_get(&checker->delta->sections[SECTION_CPU], row, CPU_ID);
	struct cpu_time time = cpu_time_of(checker->delta, row);
	char name[24];

	snprintf(name, sizeof(name), "%" PRId64, cpu);

	struct check *check = checker_add(checker, name);

	check->utilization_pct = busy_pct(time);
	checker_judge(checker, check,
		      (struct finding){ .kind = FINDING_HOT_CPU,
					.verdict = VERDICT_BUSY,
					.figure = cpu_time_pct(&time, SHARES_BUSY),
					.threshold = THRESHOLD_CPU_HOT_PCT,
					.machine_busy_pct = busy_pct(cpus->time) });
	if (cpu_time_pct(&time, SHARES_INTERRUPTS) > check->utilization_pct / 2) {
		check->culprits.blame = BLAME_INTERRUPTS;
		return;
	}
	if (cpus->runnable > (double)cpus->hot_count)
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_QUEUE_BESIDE_IDLE,
						.verdict = VERDICT_SATURATED,
						.figure = system_stalled_pct(checker->delta,
									     PRESSURE_CPU_SOME),
						.threshold = THRESHOLD_CPU_PRESSURE_PCT });
	checker_blame(
		checker, check,
		(struct suspects){ .blame = BLAME_CPU, .filter = may_be_on_cpu, .context = &cpu });
}

/* One that is not pinned moves about, and no CPU shows it. Of a process of several threads, it is
 * the use of just one CPU that gives it away. */
static void check_hot_thread(struct checker *checker)
{
	ITEM_EACH(process, checker->delta, SECTION_PROCESS) {
		double pct = item_string(&process, TASK_NAME) ? task_cpu_pct(&process) : NAN;

		if (!checker_reaches(checker, pct, THRESHOLD_CPU_HOT_PCT) ||
		    pct > ONE_THREAD_MAX_PCT)
			continue;

		struct check *check = checker_add(checker, "thread");

		check->utilization_pct = at_most_100(pct);
		checker_judge(checker, check,
			      (struct finding){ .kind = FINDING_HOT_THREAD,
						.verdict = VERDICT_BUSY,
						.figure = pct,
						.threshold = THRESHOLD_CPU_HOT_PCT,
						.threads = item_value(&process, TASK_THREADS) });
		check_blame_subject(check, &process);
		return;
	}
}

void check_cpus(struct checker *checker)
{
	if (!checker_requires(checker, SECTION_CPU))
		return;

	struct allowed_cpus cpus = allowed_cpus_of(checker);

	check_together(checker, &cpus);
	if (checker->delta->sections[SECTION_PROCESS].collected)
		check_unseen(checker);
	if (checker_reaches(checker, busy_pct(cpus.time), THRESHOLD_CPU_BUSY_PCT) ||
	    2 * (double)cpus.hot_count > cpus.count)
		return;
	for (size_t i = 0; i < cpus.hot_count && i < MAX_HOT_CPUS; i++)
		check_hot_cpu(checker, cpus.hot_rows[i], &cpus);
	if (!cpus.hot_count)
		check_hot_thread(checker);
}
