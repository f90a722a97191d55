/* From counters' deltas to figures. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "sheets.h"

static const struct refusal crowded_out = {
	.unsupported = false,
	.reason = "no counter was free for it",
	.remedy = "count fewer events, make groups smaller, or run for longer"
};
static const struct refusal cpu_offline = { .unsupported = false,
					    .reason = "a CPU was offline for some of the time" };
static const struct refusal never_started = { .unsupported = false,
					      .reason = "the run ended before the delay did" };
static const struct refusal no_usage = { .unsupported = false,
					 .reason = "it is known only of a command that has ended" };
static const struct refusal gone = { .unsupported = false,
				     .reason = "the task had ended before it could be counted" };
static const struct refusal other_cores = { .unsupported = false,
					    .reason = "its PMU does not count on these CPUs" };
static const struct refusal heirless = {
	.unsupported = false,
	.reason = "threads and children that started later are not included",
	.remedy =
		"to include them, run as root with tracefs mounted: mount -t tracefs nodev /sys/kernel/tracing"
};

static const struct refusal detached = {
	.unsupported = false,
	.reason = "the kernel stopped counting, as it does when a set-user-ID program starts",
	.remedy = "count whole CPUs with -a, or run as the program's owner"
};
static const struct refusal every_mode = {
	.unsupported = false, .reason = "it counts in every mode, whatever the modifiers say"
};
static const struct refusal whole_life = {
	.unsupported = false, .reason = "it is of the command's whole life, whatever -D and -i say"
};

struct gathering {
	const struct pcount *self;
	const struct measurement *measurement;
	struct results *results;
};

/* Whether the kernel's accounts cover just what the counters were to. */
static bool same_span(const struct gathering *g)
{
	return g->measurement->usage && !g->self->delay_ns && !g->self->target.no_inherit;
}

static void fill_refused(const struct gathering *g, struct figure *figure,
			 const struct refusal *why)
{

	figure->why = results_reason(g->results, why);
	figure->count =
		same_span(g) ? rusage_substitute(figure->event, g->measurement->usage) : NAN;
	figure->substitute = !isnan(figure->count);
	if (!figure->substitute)
		figure_mark_missing(figure, figure->why);
}

/* The accounts also hold each exec and exit, so only a large difference tells. */
static void check_detached(const struct gathering *g, struct figure *figure, double enabled_ns)
{
	double cpu_ns = g->results->user_ns + g->results->system_ns;

	if (!same_span(g) || figure->event->heirless || figure->status != COUNTED)
		return;
	if (enabled_ns < cpu_ns / 10 && (enabled_ns < 2e5 || cpu_ns > 5e7)) {
		fill_refused(g, figure, &detached);
	} else if (enabled_ns < cpu_ns / 2 && cpu_ns > 1e8) {
		figure->why = &detached;
		figure->running_pct *= enabled_ns / cpu_ns;
	}
}

/* A task that never ran had nothing to count, and its zero is true. The time that a CPU was offline
 * lowers the running share, but nothing is made up for it. */
static void fill_counted(const struct gathering *g, struct figure *figure, size_t event,
			 const place_list *places)
{
	const struct target *target = &g->self->target;
	struct counter_delta sum = { 0 };
	double due_ns = 0;

	LIST_EACH(place, places) {
		struct counter_delta delta =
			counters_delta(g->measurement->counters, event, *place);
		bool interrupted =
			target->places.count && delta.enabled_ns > 0 && !target->cgroups.count &&
			idset_has(g->measurement->interrupted, target->places.items[*place].cpu);

		sum.present |= delta.present;
		sum.count += delta.count;
		sum.enabled_ns += delta.enabled_ns;
		sum.running_ns += delta.running_ns;
		due_ns += interrupted ? g->results->elapsed_ns : delta.enabled_ns;
		figure->why = interrupted ? &cpu_offline : figure->why;
	}
	figure->count = sum.count * figure->event->scale;
	figure->running_ns = sum.running_ns;
	if (sum.running_ns < due_ns)
		figure->running_pct = sum.running_ns / due_ns * 100;
	if (figure->event->heirless)
		figure->why = &heirless;
	if (g->results->elapsed_ns == 0)
		figure_mark_missing(figure, &never_started);
	else if (!sum.present)
		figure_mark_missing(figure, target_has_cpus(target) && !target->by_thread
						    ? &other_cores
						    : &gone);
	else if (due_ns > 0 && sum.running_ns == 0)
		figure_mark_missing(figure, figure->event->one_kind ? &other_cores : &crowded_out);
	check_detached(g, figure, sum.enabled_ns);
}

/* The clocks run on in the kernel even when told to leave it out. */
static bool ignores_modes(const struct event *event)
{
	return event_is_cpu_time(event->generic_type, event->generic_config) || event->probe_path;
}

static void label_user_only(const struct gathering *g, struct figure *figure,
			    const struct refusal *why)
{
	char *name = figure->name;

	if (ignores_modes(figure->event) || figure->substitute)
		return;
	figure->user_only = true;
	figure->why = figure->why ? figure->why : results_reason(g->results, why);
	figure->name = event_name_with(name, "u");
	free(name);
}

static double time_of(const struct results *results, enum event_clock clock)
{
	if (clock == EVENT_DURATION)
		return results->elapsed_ns;
	return clock == EVENT_USER_TIME ? results->user_ns : results->system_ns;
}

/* As in perf, the default list has these only where they exist. */
static bool is_bonus(const struct event *event)
{
	return event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND) ||
	       event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND);
}

static void add_event(const struct gathering *g, struct sheet *sheet, size_t index,
		      const place_list *places)
{
	const struct event *event = &g->self->events.events.items[index];
	const struct event_state *state = counters_state(g->measurement->counters, index);

	if (g->self->default_events && state->refused && is_bonus(event))
		return;

	struct figure *figure = sheet_add(sheet, event->name, event->unit, NAN);

	figure->event = event;
	if (event->clock) {
		figure->count = figure->running_ns = time_of(g->results, event->clock);
		if (isnan(figure->count))
			figure_mark_missing(figure, &no_usage);
		else if (event->clock != EVENT_DURATION && !same_span(g))
			figure->why = &whole_life;
	} else if (state->refused) {
		fill_refused(g, figure, &state->refusal);
	} else {
		fill_counted(g, figure, index, places);
	}
	if (event->has_levels && ignores_modes(event) && !figure->why)
		figure->why = &every_mode;
	if (state->user_only)
		label_user_only(g, figure, &state->refusal);
}

static bool is_input(const struct pcount *self, size_t event)
{
	LIST_EACH(serving, &self->servings)
		if (event >= serving->first_event && event < serving->end_event)
			return true;
	return false;
}

static void add_formulas(const struct gathering *g, struct sheet *sheet,
			 const struct serving *serving, const place_list *places)
{
	struct sheet inputs = { 0 };

	for (size_t event = serving->first_event; event < serving->end_event; event++)
		add_event(g, &inputs, event, places);
	evaluate_serving(serving, inputs.figures.items, sheet);
	sheet_free(&inputs);
}

static bool has_clock(const struct event_list *list, enum event_clock clock)
{
	LIST_EACH(event, &list->events)
		if (event->clock == clock)
			return true;
	return false;
}

/* Perf's text has the times at its foot; elsewhere they are figures, unless -e chose others. */
static void add_accounts(const struct gathering *g, struct sheet *sheet)
{
	static const char *const names[] = { NULL, "duration_time", "user_time", "system_time" };
	const struct pcount *self = g->self;
	const struct rusage *usage = g->measurement->usage;
	bool with_times = self->compare || (self->rusage && self->separator) ||
			  (self->tabular && (self->rusage || !self->event_options.count));

	for (int clock = EVENT_DURATION; with_times && clock <= EVENT_SYSTEM_TIME; clock++)
		if (!has_clock(&self->events, clock))
			sheet_add(sheet, names[clock], "ns", time_of(g->results, clock));
	if (self->rusage || self->compare)
		sheet_add(sheet, "peak_memory", "KiB", (double)usage->ru_maxrss);
	if (self->rusage)
		rusage_add_figures(sheet, usage, g->measurement->waits);
}

void gather_results(const struct pcount *self, const struct measurement *measurement,
		    struct results *results)
{
	struct gathering gathering = { .self = self,
				       .measurement = measurement,
				       .results = results };
	place_list *places = sheets_arrange(self, measurement, results);

	results->end_wall_ns = clock_now_ns(CLOCK_REALTIME);
	results->user_ns = measurement->usage ? rusage_ns(measurement->usage->ru_utime) : NAN;
	results->system_ns = measurement->usage ? rusage_ns(measurement->usage->ru_stime) : NAN;
	for (size_t i = 0; i < results->sheets.count; i++) {
		for (size_t event = 0; event < self->events.events.count; event++)
			if (self->verbose || !is_input(self, event))
				add_event(&gathering, &results->sheets.items[i], event, &places[i]);
		LIST_EACH(serving, &self->servings)
			add_formulas(&gathering, &results->sheets.items[i], serving, &places[i]);
		if (measurement->usage)
			add_accounts(&gathering, &results->sheets.items[i]);
		free(places[i].items);
	}
	free(places);
}
