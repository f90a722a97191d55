#include "check/checklist.h"

#include <stdlib.h>

#include "check/checker.h"

/* Room for so many spares a small machine's list from growing, once for each interval. */
#define USUAL_CHECKS 32

static resource_checker *const checkers[RESOURCE_COUNT] = {
	[RESOURCE_CPU] = check_cpus,
	[RESOURCE_MEMORY] = check_memory,
	[RESOURCE_DISK] = check_disks,
	[RESOURCE_NETWORK] = check_network,
	[RESOURCE_FILESYSTEM] = check_filesystems,
	[RESOURCE_TASKS] = check_tasks,
	[RESOURCE_DESCRIPTORS] = check_descriptors,
	[RESOURCE_CGROUP] = check_cgroups,
};

const struct needs checklist_needs = {
	.sections = NEED(SECTION_CPU) | NEED(SECTION_LOAD) | NEED(SECTION_CAPACITY) |
		    NEED(SECTION_PRESSURE) | NEED(SECTION_HARDWARE) | NEED(SECTION_IRQ) |
		    NEED(SECTION_MEMORY) | NEED(SECTION_PAGING) | NEED(SECTION_DISK) |
		    NEED(SECTION_LINK) | NEED(SECTION_TCP) | NEED(SECTION_FILESYSTEM) |
		    NEED(SECTION_LIMITS) | NEED(SECTION_CGROUP) | NEED(SECTION_PROCESS) |
		    NEED(SECTION_UDP) | NEED(SECTION_UDP6) | NEED(SECTION_SOFTNET) |
		    NEED(SECTION_SOCKETS) | NEED(SECTION_VICTIM) | NEED(SECTION_FILE_USE) |
		    NEED(SECTION_CONNECTION) | NEED(SECTION_LISTENER) | NEED(SECTION_DESTINATION) |
		    NEED(SECTION_CGROUP_NAME),
	.details = (DETAIL_CGROUP_ALL & ~DETAIL_CGROUP_IO) | DETAIL_TASK_IO |
		   DETAIL_TASK_DESCRIPTORS | DETAIL_DISK_ERRORS |
		   DETAIL_AS_LAST_RUN(DETAIL_TASK_MEMORY | DETAIL_TASK_CGROUP),
};

struct checklist checklist_make(const struct check_input *input)
{
	struct checklist checklist = { 0 };
	struct checker checker = { .delta = input->delta,
				   .thresholds = input->thresholds,
				   .evidence = input->evidence,
				   .trends = input->trends,
				   .checks = &checklist.checks };

	(void)LIST_RESERVE(&checklist.checks, USUAL_CHECKS);
	if (input->evidence)
		evidence_begin(input->evidence, input->delta, input->trends);
	for (checker.resource = 0; checker.resource < RESOURCE_COUNT; checker.resource++) {
		checkers[checker.resource](&checker);
		check_growth(&checker);
	}
	LIST_EACH(check, &checklist.checks)
		if (check->verdict > checklist.verdict &&
		    !(check->verdict == VERDICT_UNKNOWN && check->unrecorded))
			checklist.verdict = check->verdict;
	return checklist;
}

void checklist_free(struct checklist *checklist)
{
	LIST_EACH(check, &checklist->checks)
		check_free(check);
	free(checklist->checks.items);
	*checklist = (struct checklist){ 0 };
}
