/* The CPUs that we may use, together and one by one. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/idset.h"
#include "culprits.h"
#include "view/cpu.h"
#include "view/system.h"

#define SHARES_INTERRUPTS (SHARE(SHARE_IRQ) | SHARE(SHARE_SOFTIRQ))
#define MAX_HOT_CPUS 4

struct load {
	struct cpu_time time; /* of the allowed CPUs */
	double cpus, usable;
	double runnable;		     /* on them, as far as can be told */
	size_t hot_count, hot[MAX_HOT_CPUS]; /* the first of them */
};

static double busy_pct(struct cpu_time time)
{
	return cpu_time_pct(&time, SHARES_BUSY | SHARE(SHARE_STEAL));
}

/* The run queue is the whole machine's, so what runs on other CPUs is taken off. */
static struct load load_of(const struct survey *survey)
{
	const struct delta *delta = survey->delta;
	const struct section *cpus = &delta->sections[SECTION_CPU];
	const char *list = section_string(&delta->sections[SECTION_CAPACITY], 0, CAPACITY_CPU_LIST);
	struct load load = { .usable = cpu_usable(delta),
			     .runnable = delta_system_value(delta, SECTION_LOAD, LOAD_RUNNABLE) };
	struct idset allowed = { 0 };
	bool limited = list && idset_scan(&allowed, list, IDSET_MAX_CPU);

	for (size_t row = 0; row < cpus->rows; row++) {
		struct cpu_time time = cpu_time_of(delta, row);

		if (limited && !idset_has(&allowed, section_get(cpus, row, CPU_ID))) {
			load.runnable -= busy_pct(time) / 100;
			continue;
		}
		cpu_time_add(&load.time, delta, row);
		load.cpus++;
		if (reaches(survey, cpu_time_pct(&time, SHARES_BUSY), CPU_HOT_PCT) &&
		    load.hot_count++ < MAX_HOT_CPUS)
			load.hot[load.hot_count - 1] = row;
	}
	load.runnable = load.runnable < 0 ? 0 : load.runnable;
	idset_free(&allowed);
	return load;
}

static double interrupts_named(const struct delta *delta, const char *name)
{
	double count = NAN;

	ITEM_EACH(irq, delta, SECTION_IRQ)
		if (item_string(&irq, IRQ_NAME) && strcmp(item_string(&irq, IRQ_NAME), name) == 0)
			count = sum_known(count, item_value(&irq, IRQ_COUNT));
	return count;
}

static void find_faults(const struct survey *survey, struct check *check)
{
	double machine_checks = interrupts_named(survey->delta, "MCE");
	double throttles = greater_known(
		delta_system_value(survey->delta, SECTION_HARDWARE, HARDWARE_THERMAL_THROTTLES),
		interrupts_named(survey->delta, "TRM"));

	check->errors = sum_known(machine_checks, throttles);
	if (machine_checks > 0)
		check_find(check, VERDICT_ERRORS, "CPU errors: %.0f machine check exceptions",
			   machine_checks);
	if (throttles > 0)
		check_find(check, VERDICT_ERRORS, "CPUs too hot: slowed down %.0f times",
			   throttles);
	if (check->verdict == VERDICT_ERRORS)
		check_suggest(survey, check, "journalctl -k -g 'mce|thermal'", NULL, false);
}

static void suggest_waits(const struct survey *survey, struct check *check)
{
	check_suggest(survey, check,
		      survey->live ? "schedlat 5" : "pstat --sort wait_pct --limit 10", NULL,
		      !survey->live);
}

static void find_saturation(const struct survey *survey, struct check *check,
			    const struct load *load)
{
	struct buf stalled = { 0 };

	if (!isnan(check->pressure_pct))
		buf_printf(&stalled, ", stalled %.0f%% of the time", check->pressure_pct);
	if (isnan(load->runnable))
		check_find(check, VERDICT_SATURATED, "CPU saturated: %.0f%% busy%s",
			   check->utilization_pct, buf_string(&stalled));
	else
		check_find(check, VERDICT_SATURATED, "CPU saturated: %.0f runnable on %.3g CPU%s%s",
			   load->runnable, load->usable, load->usable == 1 ? "" : "s",
			   buf_string(&stalled));
	suggest_waits(survey, check);
	buf_free(&stalled);
}

/* Under a quota, it is the quota that is used up. The cgroup's own check then tells of it. */
static void check_together(struct survey *survey, const struct load *load)
{
	struct check *check = check_add(survey, "cpu", "all");
	struct item cgroup = own_cgroup(survey->delta);
	double busy = busy_pct(load->time), steal = cpu_time_pct(&load->time, SHARE(SHARE_STEAL));

	if (load->usable < load->cpus && isnan(cgroup_quota_used_pct(&cgroup)))
		busy = busy * load->cpus < 100 * load->usable ? busy * load->cpus / load->usable
							      : 100;
	check->utilization_pct = at_most_100(greater_known(busy, cgroup_quota_used_pct(&cgroup)));
	check->saturation = load->runnable < load->usable || !reaches(survey, busy, CPU_BUSY_PCT)
				    ? 0 * load->runnable
				    : load->runnable - load->usable;
	check->saturation_unit = "tasks";
	check->pressure_pct = system_stalled_pct(survey->delta, PRESSURE_CPU_SOME);
	find_faults(survey, check);
	if (reaches(survey, steal, CPU_STEAL_PCT)) {
		check_find(check, VERDICT_SATURATED,
			   "The host is short of CPUs: it held ours back %.0f%% of the time",
			   steal);
		check_suggest(survey, check, "cpustat -P ALL", NULL, true);
	}
	if (isnan(busy)) {
		check->verdict = check->verdict ? check->verdict : VERDICT_UNKNOWN;
	} else if (reaches(survey, busy, CPU_BUSY_PCT)) {
		if (reaches(survey, load->runnable / greater_known(load->usable, 1),
			    CPU_RUNNABLE) ||
		    reaches(survey, check->pressure_pct, CPU_PRESSURE_PCT))
			find_saturation(survey, check, load);
		else
			check_find(check, VERDICT_BUSY, "CPU busy: %.0f%% of %.3g CPU%s%s", busy,
				   load->usable, load->usable == 1 ? "" : "s",
				   isnan(load->runnable) && isnan(check->pressure_pct)
					   ? ""
					   : ", with little queueing");
		check_suggest(survey, check, "pstat --sort cpu_pct --limit 10", NULL, true);
		check_blame(survey, check, "Mostly", weigh_cpu, NULL);
	}
	if (reaches(survey, cgroup_throttled_pct(&cgroup), THROTTLED_PCT) &&
	    check->verdict < VERDICT_SATURATED)
		check->verdict = VERDICT_SATURATED;
	else if (reaches(survey, check->utilization_pct, CPU_BUSY_PCT) &&
		 check->verdict < VERDICT_BUSY)
		check_find(check, VERDICT_BUSY, "CPU busy: %.0f%% of our quota of %.3g CPUs",
			   check->utilization_pct, load->usable);
}

/* Of a process of several threads, only the first one's CPU is known. */
static double weigh_on_cpu(const struct item *process, const void *cpu)
{
	bool there = section_get(process->section, process->row, TASK_CPU) == *(const int64_t *)cpu;

	return there || item_value(process, TASK_THREADS) > 1 ? weigh_cpu(process, NULL) : 0;
}

static void suggest_threads(const struct survey *survey, struct check *check, int64_t pid)
{
	char command[48];

	snprintf(command, sizeof(command), "pstat -t -p %" PRId64, pid);
	check_suggest(survey, check, command, NULL, true);
}

static void check_hot_cpu(struct survey *survey, size_t row, const struct load *load)
{
	int64_t cpu = section_get(&survey->delta->sections[SECTION_CPU], row, CPU_ID);
	struct cpu_time time = cpu_time_of(survey->delta, row);
	char name[24];

	snprintf(name, sizeof(name), "%" PRId64, cpu);

	struct check *check = check_add(survey, "cpu", name);
	double pressure = system_stalled_pct(survey->delta, PRESSURE_CPU_SOME);

	check->utilization_pct = busy_pct(time);
	check_find(check, VERDICT_BUSY,
		   "One hot CPU: CPU %s is %.0f%% busy while the machine is %.0f%% busy", name,
		   check->utilization_pct, busy_pct(load->time));
	if (cpu_time_pct(&time, SHARES_INTERRUPTS) > check->utilization_pct / 2) {
		buf_puts(&check->culprits, "Mostly interrupts.");
		check_suggest(survey, check, "cpustat -I ALL -P ", name, true);
		return;
	}
	if (reaches(survey, pressure, CPU_PRESSURE_PCT) &&
	    load->runnable > (double)load->hot_count) {
		check_find(check, VERDICT_SATURATED,
			   "Tasks queue although other CPUs are idle, stalled %.0f%% of the time",
			   pressure);
		suggest_waits(survey, check);
	}

	share_list shares = shares_by(survey->delta, TASK_NAME, weigh_on_cpu, &cpu);

	if (shares.count)
		suggest_threads(survey, check, shares.items[0].pid);
	check_suggest(survey, check, "pstat -t --sort cpu_pct --limit 10", NULL, true);
	check_blame(survey, check, "Mostly", weigh_on_cpu, &cpu);
	free(shares.items);
}

/* One that is not pinned moves about, and no CPU shows it. Of a process of several threads, it is
 * the use of just one CPU that gives it away. */
static void check_hot_thread(struct survey *survey)
{
	const struct delta *delta = survey->delta;

	ITEM_EACH(process, delta, SECTION_PROCESS) {
		double pct = weigh_cpu(&process, NULL);

		if (!item_string(&process, TASK_NAME) || !reaches(survey, pct, CPU_HOT_PCT) ||
		    pct > 105)
			continue;

		struct check *check = check_add(survey, "cpu", "thread");

		check->utilization_pct = at_most_100(pct);
		check_find(
			check, VERDICT_BUSY,
			"%s hot thread: a process uses all of one CPU and no more, while others are idle",
			item_value(&process, TASK_THREADS) > 1 ? "Perhaps one" : "One");
		check_blame_process(check, &process);
		suggest_threads(survey, check, section_get(process.section, process.row, TASK_PID));
		return;
	}
}

void check_cpus(struct survey *survey)
{
	if (!survey_sees(survey, SECTION_CPU, "cpu", false))
		return;

	struct load load = load_of(survey);

	check_together(survey, &load);
	if (reaches(survey, busy_pct(load.time), CPU_BUSY_PCT) ||
	    2 * (double)load.hot_count > load.cpus)
		return;
	for (size_t i = 0; i < load.hot_count && i < MAX_HOT_CPUS; i++)
		check_hot_cpu(survey, load.hot[i], &load);
	if (!load.hot_count)
		check_hot_thread(survey);
}
