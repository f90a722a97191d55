/* From counters' tallies to figures. */
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "pcount.h"

static double timeval_ns(struct timeval time)
{
	return (double)time.tv_sec * 1e9 + (double)time.tv_usec * 1e3;
}

/* What the kernel's accounts of an ended command say of a software event, or NaN. */
static double accounted(const struct event *event, const struct rusage *usage)
{
	if (!usage || event->generic_type != PERF_TYPE_SOFTWARE || event->has_levels)
		return NAN;
	switch (event->generic_config) {
	case PERF_COUNT_SW_TASK_CLOCK:
		return (timeval_ns(usage->ru_utime) + timeval_ns(usage->ru_stime)) * event->scale;
	case PERF_COUNT_SW_CONTEXT_SWITCHES:
		return (double)(usage->ru_nvcsw + usage->ru_nivcsw);
	case PERF_COUNT_SW_PAGE_FAULTS:
		return (double)(usage->ru_minflt + usage->ru_majflt);
	case PERF_COUNT_SW_PAGE_FAULTS_MIN:
		return (double)usage->ru_minflt;
	case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
		return (double)usage->ru_majflt;
	default:
		return NAN;
	}
}

static void mark_missing(struct figure *figure, enum status status, const char *reason)
{
	figure->status = status;
	figure->count = figure->running_pct = NAN;
	if (reason)
		snprintf(figure->why.reason, sizeof(figure->why.reason), "%s", reason);
}

static void fill_refused(struct figure *figure, const struct rusage *usage)
{
	figure->count = accounted(figure->event, usage);
	figure->substitute = !isnan(figure->count);
	if (!figure->substitute)
		mark_missing(figure, figure->why.unsupported ? NOT_SUPPORTED : NOT_COUNTED, NULL);
}

/* A task that never ran had nothing to count, and its zero is true. */
static void fill_counted(struct figure *figure, struct tally tally)
{
	figure->count = tally.count * figure->event->scale;
	figure->running_ns = tally.running_ns;
	if (tally.running_ns < tally.enabled_ns)
		figure->running_pct = tally.running_ns / tally.enabled_ns * 100;
	if (tally.enabled_ns > 0 && tally.running_ns == 0) {
		mark_missing(figure, NOT_COUNTED, "no counter was free while it ran");
		snprintf(figure->why.remedy, sizeof(figure->why.remedy),
			 "count fewer events, make groups smaller, or run for longer");
	}
}

/* The clocks run on in the kernel even when told to leave it out. */
static void label_user_only(struct figure *figure)
{
	char *name = figure->name;

	if (event_is(figure->event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) ||
	    event_is(figure->event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK)) {
		figure->why = (struct refusal){ 0 };
		return;
	}
	figure->user_only = true;
	figure->name = mem_format("%s%su", name, name[strlen(name) - 1] == '/' ? "" : ":");
	free(name);
}

static void fill_clock(struct figure *figure, enum event_clock clock, const struct results *results)
{
	if (clock == EVENT_DURATION)
		figure->count = results->elapsed_ns;
	else
		figure->count = clock == EVENT_USER_TIME ? results->user_ns : results->system_ns;
	if (isnan(figure->count))
		mark_missing(figure, NOT_COUNTED, "it is known only of a command that has ended");
}

/* As in perf, the default list has these only where they exist. */
static bool is_bonus(const struct event *event)
{
	return event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND) ||
	       event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND);
}

static char *join_words(char *const *words)
{
	struct buf line = { 0 };

	for (; *words; words++)
		buf_printf(&line, "%s%s", *words, words[1] ? " " : "");
	return buf_string(&line);
}

void gather_results(const struct pcount *self, const struct counters *counters,
		    char *const *command, const struct rusage *usage, struct results *results)
{
	struct sheet *sheet = LIST_ADD(&results->sheets);

	*sheet = (struct sheet){ "command", join_words(command) };
	results->end_wall_ns = clock_now_ns(CLOCK_REALTIME);
	results->user_ns = usage ? timeval_ns(usage->ru_utime) : NAN;
	results->system_ns = usage ? timeval_ns(usage->ru_stime) : NAN;
	for (size_t i = 0; i < self->events.events.count; i++) {
		const struct event *event = &self->events.events.items[i];
		const struct event_state *state = counters_state(counters, i);

		if (self->default_events && state->refused && is_bonus(event))
			continue;

		struct figure *figure = sheet_add(sheet, event->name, event->unit, NAN);

		figure->event = event;
		figure->why = state->refusal;
		if (event->clock)
			fill_clock(figure, event->clock, results);
		else if (state->refused)
			fill_refused(figure, usage);
		else
			fill_counted(figure, counters_tally(counters, i, 0));
		if (state->user_only)
			label_user_only(figure);
	}
	if (self->tabular && self->default_events) {
		sheet_add(sheet, "duration_time", "ns", results->elapsed_ns);
		sheet_add(sheet, "user_time", "ns", results->user_ns);
		sheet_add(sheet, "system_time", "ns", results->system_ns);
	}
}
