/* For tools that can sample by themselves as well as read: the options that then apply. */
#include "profile/options.h"
#include "record/plan.h"

const struct option_spec sampling_options[] = {
	SHARED("sampling"),
	OPTION('a', "all-cpus", NULL, "sample the whole machine"),
	OPTION('p', NULL, "PIDS", "sample these running processes"),
	OPTION(OPT_TARGET_CHILDREN, "with-children", NULL, WITH_CHILDREN_HELP),
	OPTION('t', NULL, "TIDS", "sample these running threads"),
	OPTION('G', "cgroup", "CGROUPS", "sample the tasks in these cgroups"),
	OPTION('e', NULL, "EVENTS", "sample these events"),
	OPTION('F', "freq", "HZ", "take HZ samples a second"),
	OPTION('c', "count", "PERIOD", "take a sample after every PERIOD events, not at a rate"),
	OPTION(OPT_CALL_GRAPH, "call-graph", CALL_GRAPHS,
	       "find callers by unwinding while recording (the default), by frame pointers, from stored copies of the stack, or from the CPU's branch records"),
	OPTION(OPT_OFF_CPU, "off-cpu", NULL, "also record where threads block, and for how long"),
	OPTION(OPT_WALL, "wall", NULL, WALL_HELP),
	OPTION(OPT_WAITS, "waits", NULL, WAITS_HELP),
	OPTION(OPT_DURATION, "duration", "LENGTH", "stop sampling after this many seconds"),
	OPTION('g', NULL, NULL, NULL),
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
	if (!command && target_is_empty(target)) {
		SWAP(target->pids, options->pids);
		SWAP(target->tids, options->tids);
		if (!target_has_tasks(target))
			SWAP(target->cpus, options->cpus);
		target->all_cpus = everything && !target_has_tasks(target);
	}
	return plan_settle(plan, error);
}
