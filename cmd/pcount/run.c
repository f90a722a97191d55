/* One run: start the command, count from its exec to its end, and gather. */
#include "base/clock.h"
#include "cli/capability.h"
#include "pcount.h"

static bool any_refused(const struct pcount *self, const struct counters *counters)
{
	for (size_t i = 0; i < self->events.events.count; i++)
		if (counters_state(counters, i)->refused)
			return true;
	return false;
}

/* So that a run is worth something where the events that were asked for cannot be had. */
static void add_software_events(struct event_list *list)
{
	static const struct {
		const char *name;
		uint64_t config;
	} basics[] = {
		{ "task-clock", PERF_COUNT_SW_TASK_CLOCK },
		{ "context-switches", PERF_COUNT_SW_CONTEXT_SWITCHES },
		{ "cpu-migrations", PERF_COUNT_SW_CPU_MIGRATIONS },
		{ "page-faults", PERF_COUNT_SW_PAGE_FAULTS },
	};
	struct error never;

	for (size_t i = 0; i < ARRAY_LEN(basics); i++) {
		bool present = false;

		LIST_EACH(event, &list->events)
			present |= event_is(event, PERF_TYPE_SOFTWARE, basics[i].config);
		if (!present)
			event_list_parse(list, basics[i].name, &never);
	}
}

static struct counters *open_counters(struct pcount *self, pid_t pid)
{
	struct place place = { pid, -1, -1 };
	struct counting how = { .inherit = true, .at_exec = true };
	struct counters *counters = counters_open(&self->events, &place, 1, how);

	if (self->default_events || !any_refused(self, counters))
		return counters;
	counters_close(counters);
	add_software_events(&self->events);
	return counters_open(&self->events, &place, 1, how);
}

bool run_once(struct pcount *self, char *const *command, struct results *results,
	      struct error *error)
{
	struct workload workload = { command, &self->signals };

	if (!workload_start(&workload, error))
		return false;

	struct counters *counters = open_counters(self, workload.pid);

	capabilities_drop();

	int64_t start_ns = clock_now_ns(CLOCK_MONOTONIC);

	self->never_ran = !workload_release(&workload, error);
	workload_reap(&workload);
	results->elapsed_ns = (double)(clock_now_ns(CLOCK_MONOTONIC) - start_ns);
	self->status = workload.status;
	counters_read(counters);
	gather_results(self, counters, command, &workload.usage, results);
	counters_close(counters);
	if (workload.signal && !report_forbids_notices(self))
		notice("%s was killed: %s", command[0], strsignal(workload.signal));
	return !self->never_ran;
}
