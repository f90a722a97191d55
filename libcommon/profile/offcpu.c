/* A sample of each switch says where a thread left the CPU, and a later record when it came back.
 * The time between is the event off-cpu; with the time on the CPU it is wall-clock. */
#include <sys/param.h>

#include "profile/machine.h"

#define OFF_CPU "off-cpu"
#define WALL_CLOCK "wall-clock"

bool offcpu_is_leaving(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES &&
	       !attr->freq && attr->sample_period == 1;
}

static bool is_on_cpu_time(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

/* The first clock of a recording that has both halves; none if there is none or it is not
 * wanted. */
static const struct recorded_event *wall_clock_source(const struct machine *machine)
{
	const struct recorded_event *clock = NULL;
	bool leaving = false;

	if (!machine->reading->source->all_events &&
	    !reading_names_event(machine->reading, WALL_CLOCK))
		return NULL;
	LIST_EACH(event, &machine->file.events) {
		clock = !clock && is_on_cpu_time(&event->attr) ? event : clock;
		leaving |= offcpu_is_leaving(&event->attr);
	}
	return leaving ? clock : NULL;
}

static bool offer_as(struct machine *machine, const char *name, struct sample sample)
{
	sample.event = profile_event(machine->profile, name);
	sample.file = NULL;
	return reading_offer(machine->reading, &sample);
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
	struct thread *thread = machine_thread(machine, sample->tid);

	if (sample->tid <= 0 || sample->time_ns == GAP)
		return true;
	/* The default is off-cpu, but for a tool that looks into code. */
	if (machine->reading->source->code && is_on_cpu_time(&event->attr))
		machine->profile->default_event = sample->event;
	if (!offcpu_is_leaving(&event->attr))
		return event != wall_clock_source(machine) ||
		       offer_as(machine, WALL_CLOCK, *sample);
	machine->profile->events.items[sample->event].minor = true;
	if (!thread->ended)
		*thread = (struct thread){ thread->comm,
					   thread->named,
					   .stack = sample->stack,
					   .pid = sample->pid,
					   .tid = sample->tid,
					   .cpu = sample->cpu,
					   .left_ns = sample->time_ns };
	return true;
}

static uint32_t push_mark(struct machine *machine, uint32_t stack, const char *name)
{
	struct frame frame = { .function = profile_function(machine->profile,
							    machine->kernel_object, name) };

	return profile_push(machine->profile, stack, profile_frame(machine->profile, &frame));
}

/* The part of its sleep up to then, as far as that lies in --time. Only the first part counts as a
 * sample. */
static bool offer_sleep(struct machine *machine, struct thread *thread, int64_t time_ns)
{
	const struct window *window = &machine->reading->source->window;
	struct profile *profile = machine->profile;
	int64_t from_ns =
			MAX(thread->left_ns, window_bound_ns(&window->start, profile->first_ns, 0)),
		to_ns = MIN(time_ns, window_bound_ns(&window->end, profile->first_ns, time_ns));

	if (!thread->left_ns || to_ns <= from_ns)
		return true;

	struct sample sample = { 0,
				 without_scheduler(profile, thread->stack),
				 thread->comm,
				 thread->pid,
				 thread->tid,
				 thread->cpu,
				 to_ns,
				 !thread->counted,
				 (uint64_t)(to_ns - from_ns),
				 true };

	if (thread->preempted)
		sample.stack = push_mark(machine, sample.stack, CODE_PREEMPTED);
	thread->left_ns = time_ns;
	thread->counted = true;
	if (!machine->reading->source->code)
		profile->default_event = profile_event(profile, OFF_CPU);
	if (!offer_as(machine, OFF_CPU, sample))
		return false;
	if (!wall_clock_source(machine))
		return true;
	/* Beside time on the CPU, a sleep must not pass for the kernel's work. */
	if (!thread->preempted)
		sample.stack = push_mark(machine, sample.stack, CODE_ASLEEP);
	return offer_as(machine, WALL_CLOCK, sample);
}

bool offcpu_take_switch(struct machine *machine, const struct record *record)
{
	struct thread *thread =
		machine_thread(machine, perfdata_switched_thread(&machine->file, record));

	if (record->misc & PERF_RECORD_MISC_SWITCH_OUT) {
		thread->preempted = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;
		return true;
	}

	bool wanted = offer_sleep(machine, thread, record->time_ns);

	thread->left_ns = 0;
	return wanted;
}

void offcpu_catch_up(struct machine *machine)
{
	LIST_EACH(thread, &machine->threads)
		offer_sleep(machine, thread, machine->now_ns);
}
