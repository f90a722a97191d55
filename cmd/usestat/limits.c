/* What can run out: space, inodes, tasks and descriptors. */
#include <inttypes.h>
#include <stdlib.h>

#include "culprits.h"

enum verdict verdict_of_fullness(const struct survey *survey, double pct)
{
	if (reaches(survey, pct, FULL_SATURATED_PCT))
		return VERDICT_SATURATED;
	return reaches(survey, pct, FULL_BUSY_PCT) ? VERDICT_BUSY : VERDICT_OK;
}

/* As df has it: what is reserved for root counts neither as used nor as free. */
static void check_filesystem(struct survey *survey, const struct item *filesystem)
{
	struct check *check =
		check_add(survey, "filesystem", item_string(filesystem, FILESYSTEM_PATH));
	double used = item_value(filesystem, FILESYSTEM_USED_KIB),
	       available = item_value(filesystem, FILESYSTEM_AVAILABLE_KIB);
	double free_inodes = item_value(filesystem, FILESYSTEM_FREE_INODES);
	double space_pct = used / (used + available) * 100;
	double inodes_pct = 100 - free_inodes / item_value(filesystem, FILESYSTEM_INODES) * 100;

	check->utilization_pct = greater_known(space_pct, inodes_pct);
	if (isnan(used)) {
		check_find(check, VERDICT_UNKNOWN, "File system %s does not answer", check->name);
		check_suggest(
			survey, check,
			"pstat -p ALL --columns pid,state,wchan,command --sort state --limit 10",
			NULL, false);
	}
	if (verdict_of_fullness(survey, space_pct)) {
		check_find(check, verdict_of_fullness(survey, space_pct),
			   "File system %s is %.0f%% full, with %.0f MiB left", check->name,
			   space_pct, available / 1024);
		check_suggest(survey, check, "du -xhd1 ", check->name, false);
	}
	if (verdict_of_fullness(survey, inodes_pct)) {
		check_find(check, verdict_of_fullness(survey, inodes_pct),
			   "File system %s has used %.0f%% of its inodes, with %.0f left",
			   check->name, inodes_pct, free_inodes);
		check_suggest(survey, check, "du --inodes -xd1 ", check->name, false);
	}
	if (check->verdict > VERDICT_UNKNOWN)
		check_blame(survey, check, "Writing most, to any disk:", weigh_writes, NULL);
}

void check_filesystems(struct survey *survey)
{
	const struct delta *delta = survey->delta;

	if (!survey_sees(survey, SECTION_FILESYSTEM, "filesystem", true))
		return;
	ITEM_EACH(each, delta, SECTION_FILESYSTEM)
		check_filesystem(survey, &each);
}

static struct check *check_count(struct survey *survey, const char *resource, const char *name,
				 double count, double limit)
{
	struct check *check = check_add(survey, resource, name);

	check->utilization_pct = count / limit * 100;
	check->verdict = isfinite(check->utilization_pct)
				 ? verdict_of_fullness(survey, check->utilization_pct)
				 : VERDICT_UNKNOWN;
	check->excusable = !survey->live;
	return check;
}

static void check_tasks(struct survey *survey)
{
	const struct delta *delta = survey->delta;
	double tasks = delta_system_value(delta, SECTION_LOAD, LOAD_TASKS);
	double threads = delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_THREADS);
	double pids = delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_PID),
	       limit = least_known(threads, pids);
	struct check *check = check_count(survey, "tasks", "all", tasks, limit);

	if (check->verdict <= VERDICT_UNKNOWN)
		return;
	check_find(check, check->verdict,
		   "Tasks are running out: %.0f of the %.0f that kernel.%s allows", tasks, limit,
		   limit == pids ? "pid_max" : "threads-max");
	check_blame(survey, check, "Mostly", weigh_threads, NULL);
	check_suggest(survey, check,
		      "pstat -p ALL --by command --columns +threads --sort threads --limit 10",
		      NULL, true);
}

static double weigh_descriptors(const struct item *process, const void *unused)
{
	(void)unused;
	return item_value(process, TASK_DESCRIPTORS);
}

/* Only those that are near their own limit get a check. */
static void check_process_descriptors(struct survey *survey, const struct item *process)
{
	double count = item_value(process, TASK_DESCRIPTORS),
	       limit = item_value(process, TASK_DESCRIPTOR_LIMIT);

	if (!item_string(process, TASK_NAME) || !(limit > 0) ||
	    !verdict_of_fullness(survey, count / limit * 100))
		return;

	char *pid = mem_format("%" PRId64, section_get(process->section, process->row, TASK_PID));
	struct check *check = check_count(survey, "descriptors", pid, count, limit);

	check_find(check, check->verdict,
		   "A process is running out of descriptors: %.0f of its %.0f are open", count,
		   limit);
	check_blame_process(check, process);
	check_suggest(survey, check, "pstat --columns +descriptors,descriptor_limit -p ", pid,
		      true);
	free(pid);
}

void check_limits(struct survey *survey)
{
	const struct delta *delta = survey->delta;
	double files = delta_system_value(delta, SECTION_LIMITS, LIMITS_FILES);
	double limit = delta_system_value(delta, SECTION_LIMITS, LIMITS_MAX_FILES);

	check_tasks(survey);

	struct check *check = check_count(survey, "descriptors", "all", files, limit);

	if (check->verdict > VERDICT_UNKNOWN) {
		check_find(check, check->verdict,
			   "Open files are running out: %.0f of the %.0f that fs.file-max allows",
			   files, limit);
		check_blame(survey, check, "Mostly", weigh_descriptors, NULL);
		check_suggest(survey, check,
			      "pstat -p ALL --columns +descriptors --sort descriptors --limit 10",
			      NULL, true);
	}
	ITEM_EACH(process, delta, SECTION_PROCESS)
		check_process_descriptors(survey, &process);
}
