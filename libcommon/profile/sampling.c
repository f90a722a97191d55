/* For tools that can sample by themselves as well as read: the options that then apply. */
#include "profile/options.h"
#include "record/plan.h"

const struct option_spec sampling_options[] = {
	OPTION('a', "all-cpus", NULL, "sample the whole machine"),
	OPTION('p', NULL, "PIDS", "sample these processes"),
	OPTION('t', NULL, "TIDS", "sample these threads"),
	OPTION('G', "cgroup", "CGROUPS", "sample these cgroups"),
	OPTION('e', NULL, "EVENTS", "sample these events"),
	OPTION('F', "freq", "HZ", "so many times a second"),
	OPTION('c', "count", "PERIOD", "or after each so many"),
	OPTION('g', NULL, NULL, NULL),
	OPTION(OPT_CALL_GRAPH, "call-graph", "fp|dwarf|lbr", "how to find callers"),
	OPTION(OPT_OFF_CPU, "off-cpu", NULL, "also sample where threads block"),
	OPTION(OPT_DURATION, "duration", "LENGTH", "sample for so many seconds"),
	{ 0 },
};

bool sampling_settle(struct profile_options *options, struct plan *plan, char **command,
		     bool everything, struct error *error)
{
	struct target *target = &plan->target;

	if (options->has_path)
		return fail_usage(error,
				  "cannot use -i while sampling: read a recording, or make one");
	plan->command = command;
	if (!command && !target_has_tasks(target) && !target_has_cpus(target)) {
		SWAP(target->pids, options->pids);
		SWAP(target->tids, options->tids);
		if (!target_has_tasks(target))
			SWAP(target->cpus, options->cpus);
		target->all_cpus = everything && !target_has_tasks(target);
	}
	return plan_settle(plan, error);
}
