/* One run: open the counters, start the command, wait for the end, and gather. */
#include <sys/param.h>

#include "base/clock.h"
#include "cli/capability.h"
#include "sheets.h"

/* How often to look for the end of a task that gives no signal of it. */
#define END_POLL_NS (50 * NS_PER_MS)
/* The waits are looked at no more often than this, nor for more than 2% of the time. */
#define WAITS_POLL_NS (10 * NS_PER_MS)
#define WAITS_REST 50

struct run {
	struct pcount *self;
	struct workload workload;
	bool own; /* the command is what is counted, and no mere timer */
	struct counters *counters;
	string_list thread_names;
	struct tree_waits waits;
	struct idset interrupted;
	bool counting;
	int64_t launched_ns, started_ns, read_ns; /* the run, the counting, and the last reading */
	int64_t next_report_ns, next_look_ns;
};

/* A thread that starts while counters are being opened may or may not have inherited one, so the
 * opening starts again. */
static void open_counters(struct run *run)
{
	struct pcount *self = run->self;
	struct target *target = &self->target;
	struct counting how = { .inherit = !target->no_inherit,
				.at_exec = run->own && !self->delay_ns };
	int attempts = target->pids.word_count ? 5 : 1;

	do {
		counters_close(run->counters);
		if (run->own)
			run->counters = counters_open(&self->events,
						      &(struct place){ .tid = run->workload.pid,
								       .cpu = -1,
								       .cgroup_fd = -1 },
						      1, how);
		else
			run->counters = counters_open(&self->events, target->places.items,
						      target->places.count, how);
	} while (--attempts && target_relist(target));
}

/* The refusal that says most: one that has a remedy in our hands. NULL if there was none. */
static const struct refusal *any_refusal(const struct run *run, bool *all_refused)
{
	const struct refusal *found = NULL;

	*all_refused = true;
	for (size_t i = 0; i < run->self->events.events.count; i++) {
		const struct event_state *state = counters_state(run->counters, i);

		*all_refused &= state->refused;
		if (state->refused && (!found || found->unsupported))
			found = &state->refusal;
	}
	return found;
}

/* So that a run is worth something where the events that were asked for cannot be had. */
static void add_software_events(struct event_list *list, bool of_cpus)
{
	const struct {
		const char *name;
		uint64_t config;
	} basics[] = {
		{ of_cpus ? "cpu-clock" : "task-clock",
		  of_cpus ? PERF_COUNT_SW_CPU_CLOCK : PERF_COUNT_SW_TASK_CLOCK },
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

static bool prepare_counters(struct run *run, struct error *error)
{
	struct pcount *self = run->self;
	bool all_refused;

	open_counters(run);
	if (!self->settled && choose_smaller_groups(self, run->counters))
		open_counters(run);
	/* Scripts that use -x expect a line for each event that they named, and no more. */
	if (!self->settled && !self->default_events && !self->separator &&
	    any_refusal(run, &all_refused)) {
		counters_close(run->counters);
		run->counters = NULL;
		add_software_events(&self->events,
				    target_has_cpus(&self->target) && !self->target.by_thread);
		open_counters(run);
	}
	if (!self->settled && self->verbose && !report_forbids_notices(self))
		verbose_describe(self, run->counters);
	self->settled = true;
	sheets_locate_cpus(self);

	const struct refusal *refusal = any_refusal(run, &all_refused);

	if (!run->own && all_refused && refusal && !refusal->unsupported) {
		fail(error, "cannot count: %s", refusal->reason);
		return fail_remedy(error, "%s", refusal->remedy);
	}
	if (self->breakdown == BY_THREAD)
		LIST_EACH(place, &self->target.places)
			*LIST_ADD(&run->thread_names) = target_thread_name(place->tid);
	return true;
}

static void start_counting(struct run *run)
{
	if (!run->own || run->self->delay_ns)
		counters_enable(run->counters);
	run->counting = true;
	run->started_ns = run->read_ns = clock_monotonic_ns();
	if (run->self->interval_ns)
		run->next_report_ns = run->started_ns + run->self->interval_ns;
}

static void follow_hotplug(struct run *run)
{
	struct target *target = &run->self->target;
	struct idset arrived = { 0 };

	target_take_arrivals(target, &arrived);
	for (size_t i = 0; arrived.word_count && i < target->places.count; i++) {
		if (idset_has(&arrived, target->places.items[i].cpu)) {
			counters_reopen(run->counters, i);
			idset_add(&run->interrupted, target->places.items[i].cpu);
		}
	}
	if (arrived.word_count)
		sheets_locate_cpus(run->self);
	idset_free(&arrived);
}

static void note_offline_cpus(struct run *run)
{
	struct idset online = { 0 };

	if (!target_has_cpus(&run->self->target))
		return;
	topology_online_cpus(&online);
	LIST_EACH(place, &run->self->target.places)
		if (place->cpu >= 0 && !idset_has(&online, place->cpu))
			idset_add(&run->interrupted, place->cpu);
	idset_free(&online);
}

static void take_reading(struct run *run, int64_t at_ns, const struct rusage *usage,
			 struct results *results)
{
	struct measurement measurement = { .counters = run->counters,
					   .command = run->workload.argv,
					   .usage = usage,
					   .waits = &run->waits,
					   .interrupted = &run->interrupted,
					   .names = &run->thread_names };

	counters_read(run->counters);
	note_offline_cpus(run);
	results->elapsed_ns = run->counting ? (double)(at_ns - run->read_ns) : 0;
	results->since_start_ns = run->counting ? (double)(at_ns - run->started_ns) : 0;
	run->read_ns = at_ns;
	gather_results(run->self, &measurement, results);
	idset_free(&run->interrupted);
}

static void report_interval(struct run *run, int64_t at_ns)
{
	struct results results = { 0 };

	take_reading(run, at_ns, NULL, &results);
	report_results(run->self, &results);
	results_free(&results);
}

static void look_at_waits(struct run *run)
{
	int64_t before_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID);

	tree_waits_look(&run->waits, run->workload.pid);

	int64_t cost_ns = clock_now_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns;

	run->next_look_ns = clock_monotonic_ns() + MAX(WAITS_POLL_NS, cost_ns * WAITS_REST);
}

static int64_t next_deadline(const struct run *run)
{
	int64_t deadline_ns = MIN(run->next_report_ns, run->next_look_ns);

	if (!run->counting)
		deadline_ns = MIN(deadline_ns, run->launched_ns + run->self->delay_ns);
	if (!run->workload.pid && target_has_tasks(&run->self->target))
		deadline_ns = MIN(deadline_ns, clock_monotonic_ns() + END_POLL_NS);
	return deadline_ns;
}

/* A request to stop is the command's to answer, if there is one. */
static bool has_ended(struct run *run)
{
	struct stop_request stop = signals_take_stop();
	bool tasks_ended = target_has_ended(&run->self->target);

	run->self->interrupted |= stop.signal != 0;
	workload_forward(&run->workload, stop);
	if (run->workload.pid)
		return workload_has_ended(&run->workload);
	return stop.signal || tasks_ended || run->self->output.failure;
}

static void await_end(struct run *run)
{
	struct pcount *self = run->self;

	for (;;) {
		signals_sleep(next_deadline(run), self->target.watched.items,
			      self->target.watched.count);
		follow_hotplug(run);
		if (has_ended(run))
			return;
		if (!run->counting && clock_monotonic_ns() >= run->launched_ns + self->delay_ns)
			start_counting(run);
		if (clock_monotonic_ns() >= run->next_look_ns)
			look_at_waits(run);
		if (clock_monotonic_ns() >= run->next_report_ns) {
			run->next_report_ns =
				signals_next_deadline(run->next_report_ns, self->interval_ns);
			report_interval(run, clock_monotonic_ns());
		}
	}
}

static bool measure(struct run *run, struct results *results, struct error *error)
{
	struct pcount *self = run->self;
	struct workload *workload = &run->workload;

	if (self->rusage)
		look_at_waits(run);
	run->launched_ns = clock_monotonic_ns();
	if (!self->delay_ns)
		start_counting(run);
	self->its_fault = workload->pid && !workload_release(workload, error);
	if (self->its_fault)
		return false;
	await_end(run);

	int64_t end_ns = clock_monotonic_ns();

	if (!run->own)
		counters_disable(run->counters);
	if (self->rusage)
		look_at_waits(run);
	workload_reap(workload);
	if (workload->signal && !report_forbids_notices(self) && !self->compare)
		notice("%s was killed: %s", workload->argv[0], strsignal(workload->signal));
	if (self->interval_ns)
		report_interval(run, end_ns);
	else
		take_reading(run, end_ns, run->own ? &workload->usage : NULL, results);
	return true;
}

bool run_once(struct pcount *self, char *const *command, bool last, struct results *results,
	      struct error *error)
{
	struct run run = {
		.self = self,
		.workload = { .argv = command,
			      .signals = &self->signals,
			      .file_limit = &self->file_limit,
			      .quiet = self->compare },
		.own = target_is_empty(&self->target),
		.next_report_ns = SIGNALS_NO_DEADLINE,
		.next_look_ns = SIGNALS_NO_DEADLINE,
	};
	bool ok =
		(!command || workload_start(&run.workload, error)) && prepare_counters(&run, error);

	if (last)
		capabilities_drop();
	ok = ok && measure(&run, results, error);
	workload_reap(&run.workload);
	self->status = run.workload.status;
	counters_close(run.counters);
	string_list_free(&run.thread_names);
	tree_waits_free(&run.waits);
	idset_free(&run.interrupted);
	return ok;
}
