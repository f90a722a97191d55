/* A sample of each switch says where a thread left the CPU, and a later record when it came back.
 * The time between is the event off-cpu; with the time on the CPU it is wall-clock. */
#include <sys/param.h>

#include "event/event.h"
#include "profile/machine.h"

#define OFF_CPU "off-cpu"
#define WALL_CLOCK "wall-clock"

/* The `data` of a thread that has been seen to switch. */
struct sleep {
	struct sample leaving; /* of the last time that it left the CPU */
	int64_t since_ns;      /* what has not been offered yet; 0 while it is on a CPU */
	bool preempted, counted;
};

static struct sleep *sleep_of(struct space_thread *thread)
{
	if (!thread->data)
		thread->data = mem_alloc(1, sizeof(struct sleep));
	return thread->data;
}

bool offcpu_is_leaving(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES &&
	       !attr->freq && attr->sample_period == 1;
}

/* Whether it was made with --wall. A tool that looks into code has no use for time off the CPU. */
static bool is_for_wall_clock(const struct machine *machine)
{
	LIST_EACH(event, &machine->file.events)
		if (offcpu_is_leaving(&event->attr) &&
		    event->attr.config2 == SWITCHES_FOR_WALL_CLOCK)
			return !machine->import->options->code;
	return false;
}

/* The first clock of a recording that has both halves; none if there is none or it is not
 * wanted. */
static const struct recorded_event *wall_clock_source(const struct machine *machine)
{
	const struct recorded_event *clock = NULL;
	bool leaving = false;

	if (!machine->import->options->all_events && !is_for_wall_clock(machine) &&
	    !import_names_event(machine->import, WALL_CLOCK))
		return NULL;
	LIST_EACH(event, &machine->file.events) {
		clock = !clock && event_is_cpu_time(event->attr.type, event->attr.config) ? event
											  : clock;
		leaving |= offcpu_is_leaving(&event->attr);
	}
	return leaving ? clock : NULL;
}

static bool offer_as(struct machine *machine, const char *name, struct sample sample)
{
	struct profile *profile = machine->profile;
	uint32_t source = sample.event;

	sample.event = profile_event(profile, name);
	sample.file = NULL;
	if (strcmp(name, WALL_CLOCK) == 0 && is_for_wall_clock(machine)) {
		profile->events.items[source].minor = true;
		profile->default_event = sample.event;
	}
	return import_offer(machine->import, &sample);
}

/* Every such stack ends in the scheduler, and what is above that tells why. */
static uint32_t without_scheduler(const struct profile *profile, uint32_t stack)
{
	static const char *const names[] = { "__schedule", "schedule", "schedule_timeout",
					     "preempt_schedule_common", "preempt_schedule_irq" };

	for (size_t i = 0; i < ARRAY_LEN(names) && profile->stacks.items[stack].caller; i++) {
		uint32_t function = profile_top(profile, stack)->function;

		if (profile->objects.items[profile->functions.items[function].object].kind ==
			    OBJECT_KERNEL &&
		    strcmp(profile_function_name(profile, function), names[i]) == 0)
			stack = profile->stacks.items[stack].caller;
	}
	return stack;
}

bool offcpu_take_sample(struct machine *machine, const struct sample *sample)
{
	const struct recorded_event *event = &machine->file.events.items[sample->file_event];
	struct space_thread *thread = space_thread(&machine->space, sample->pid, sample->tid);

	if (sample->tid <= 0 || sample->time_ns == GAP)
		return true;
	/* The default is off-cpu, but for a tool that looks into code. */
	if (machine->import->options->code &&
	    event_is_cpu_time(event->attr.type, event->attr.config))
		machine->profile->default_event = sample->event;
	if (!offcpu_is_leaving(&event->attr))
		return event != wall_clock_source(machine) ||
		       offer_as(machine, WALL_CLOCK, *sample);
	machine->profile->events.items[sample->event].minor = true;
	if (!thread->ended)
		*sleep_of(thread) =
			(struct sleep){ .leaving = *sample, .since_ns = sample->time_ns };
	return true;
}

static uint32_t push_mark(struct machine *machine, uint32_t stack, const char *name)
{
	struct profile_frame frame = { .function = profile_function(machine->profile,
								    machine->kernel_object, name) };

	return profile_push(machine->profile, stack, profile_frame(machine->profile, &frame));
}

/* The part of its sleep up to then, as far as that lies in --time. Only the first part counts as a
 * sample. */
static bool offer_sleep(struct machine *machine, struct space_thread *thread, int64_t time_ns)
{
	const struct window *window = &machine->import->options->window;
	struct profile *profile = machine->profile;
	struct sleep *sleep = thread->data;

	if (!sleep || !sleep->since_ns || thread->ended)
		return true;

	int64_t from_ns =
		MAX(sleep->since_ns, window_bound_ns(&window->start, profile->first_ns, 0));
	int64_t to_ns = MIN(time_ns, window_bound_ns(&window->end, profile->first_ns, time_ns));

	if (to_ns <= from_ns)
		return true;

	uint32_t stack = sleep->leaving.stack;
	bool has_label = code_is_waiting(
		profile_function_name(profile, profile_top(profile, stack)->function));
	struct sample sample = {
		.event = profile_event(profile, OFF_CPU),
		.stack = without_scheduler(profile,
					   has_label ? profile->stacks.items[stack].caller : stack),
		.comm = machine_comm(machine, thread),
		.pid = sleep->leaving.pid,
		.tid = sleep->leaving.tid,
		.cpu = sleep->leaving.cpu,
		.time_ns = to_ns,
		.count = !sleep->counted,
		.period = (uint64_t)(to_ns - from_ns),
		.has_chain = true,
	};

	if (sleep->preempted)
		sample.stack = push_mark(machine, sample.stack, CODE_PREEMPTED);
	else if (has_label)
		sample.stack =
			profile_push(profile, sample.stack, profile->stacks.items[stack].frame);
	sleep->since_ns = time_ns;
	sleep->counted = true;
	if (!machine->import->options->code)
		profile->default_event = sample.event;
	if (!offer_as(machine, OFF_CPU, sample))
		return false;
	if (!wall_clock_source(machine))
		return true;
	/* Beside time on the CPU, a sleep must not pass for the kernel's work. */
	if (!sleep->preempted && !has_label)
		sample.stack = push_mark(machine, sample.stack, CODE_ASLEEP);
	return offer_as(machine, WALL_CLOCK, sample);
}

bool offcpu_take_switch(struct machine *machine, const struct record *record)
{
	struct space_thread *thread = space_thread(
		&machine->space, GAP, perfdata_switched_thread(&machine->file, record));

	if (record->misc & PERF_RECORD_MISC_SWITCH_OUT) {
		sleep_of(thread)->preempted = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
		return true;
	}

	bool wanted = offer_sleep(machine, thread, record->time_ns);

	sleep_of(thread)->since_ns = 0;
	return wanted;
}

void offcpu_catch_up(struct machine *machine)
{
	LIST_EACH(thread, &machine->space.threads.items)
		offer_sleep(machine, *thread, machine->space.now_ns);
}
