#include "record/sampler.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/scan.h"
#include "base/strings.h"
#include "cli/capability.h"
#include "proc/proc.h"
#include "proc/topology.h"

#define MAX_ATTEMPTS 5

const struct perf_event_attr perf_sampler_nothing = { .type = PERF_TYPE_SOFTWARE,
						      .config = PERF_COUNT_SW_DUMMY,
						      .disabled = 1,
						      .exclude_kernel = 1,
						      .exclude_hv = 1 };

static bool kernel_takes(struct perf_event_attr attr)
{
	return access_opens(&attr, (struct place){ .tid = 0, .cpu = -1, .cgroup_fd = -1 });
}

/* False with the headers of a Linux before 5.12, which has no such bit. */
static bool ask_for_build_ids(struct perf_event_attr *attr, bool wanted)
{
#ifdef PERF_RECORD_MISC_MMAP_BUILD_ID
	attr->build_id = wanted;
	return true;
#else
	(void)attr, (void)wanted;
	return false;
#endif
}

static void try_the_kernel(struct perf_sampler *sampler)
{
	struct perf_event_attr newer = perf_sampler_nothing, newest = perf_sampler_nothing;
	bool can_ask = ask_for_build_ids(&newer, true);

	newest.read_format = FORMAT_LOST;
	capabilities_raise();
	perf_sampler_open_owners(sampler, 0);
	sampler->has_build_ids = can_ask && kernel_takes(newer);
	sampler->counts_losses = kernel_takes(newest);
	capabilities_lower();
}

/* The kernel maps no buffer for an event that follows a task's heirs across CPUs. */
static void place_task(const struct perf_sampler *sampler, struct event_set *set, pid_t tid)
{
	for (size_t cpu = 0; cpu < sampler->rings.count; cpu++)
		if (sampler->rings.items[cpu].fd >= 0 || !cpu)
			*LIST_ADD(&set->places) =
				(struct place){ .tid = tid, .cpu = (int)cpu, .cgroup_fd = -1 };
}

static void open_set(struct perf_sampler *sampler, struct event_set *set,
		     const struct target *target, pid_t command)
{
	bool sampled = set == &sampler->sampled;

	counters_close(set->counters);
	set->places.count = 0;
	if (command)
		place_task(sampler, set, command);
	else if (!sampled && target_has_cpus(&sampler->plan->target))
		place_task(sampler, set, -1);
	LIST_EACH(place, &target->places) {
		if (place->tid < 0)
			*LIST_ADD(&set->places) = *place;
		else
			place_task(sampler, set, place->tid);
	}
	LIST_EACH(event, &set->list.events)
		LIST_EACH(part, &event->parts)
			part->attr.read_format = sampler->counts_losses ? FORMAT_LOST : 0;
	set->counters = counters_open(
		&set->list, set->places.items, set->places.count,
		(struct counting){ .inherit = !sampler->plan->target.no_inherit || !sampled,
				   .at_exec = sampled && sampler->at_exec });
}

static void close_set(struct event_set *set)
{
	counters_close(set->counters);
	event_list_free(&set->list);
	free(set->places.items);
	*set = (struct event_set){ 0 };
}

static const struct event_state *first_refusal(const struct event_set *set,
					       const struct event **event)
{
	for (size_t i = 0; i < set->list.events.count; i++) {
		*event = &set->list.events.items[i];
		if (counters_state(set->counters, i)->refused)
			return counters_state(set->counters, i);
	}
	return NULL;
}

/* Whether the event can be had without the hardware's stack of calls, or for counting alone. */
static bool opens_with_less(const struct event *event, bool counting)
{
	struct perf_event_attr attr = event->parts.items[0].attr;

	attr.sample_type &= counting ? 0 : ~(uint64_t)PERF_SAMPLE_BRANCH_STACK;
	attr.sample_period = counting ? 0 : attr.sample_period;
	attr.disabled = attr.exclude_kernel = attr.exclude_callchain_kernel = attr.exclude_hv = 1;
	attr.freq = attr.freq && !counting;
	return kernel_takes(attr);
}

static bool refuse(const struct plan *plan, const struct event *event,
		   const struct refusal *refusal, struct error *error)
{
	const struct perf_event_attr *attr = &event->parts.items[0].attr;
	bool lbr = plan->call_graph == CALL_GRAPH_LBR;

	fail(error, "cannot sample %s: %s",
	     attr->context_switch ? "context switches, for --off-cpu" : event->name,
	     refusal->reason);
	if (!refusal->unsupported)
		return fail_remedy(error, "%s", refusal->remedy);
	if (lbr && opens_with_less(event, false)) {
		fail(error, "cannot record callers by LBR: %s",
		     attr->type == PERF_TYPE_SOFTWARE || event->tracepoint
			     ? "that takes a hardware event on a CPU with a stack of last branches"
			     : "this CPU has no stack of last branches, or none for this event");
		return fail_remedy(error, "use -g");
	}
	if (!attr->precise_ip && opens_with_less(event, true))
		fail(error, "cannot sample %s: its PMU can count it, but not interrupt",
		     event->name);
	return fail_remedy(error, "%s%s%s",
			   attr->precise_ip && strstr(refusal->remedy, "modifier")
				   ? refusal->remedy
				   : "use -e cpu-clock",
			   lbr ? ", with " : "", lbr ? "-g" : "");
}

static bool open_events(struct perf_sampler *sampler, pid_t command, struct error *error)
{
	struct plan *plan = sampler->plan;
	struct event_set *set = &sampler->sampled;
	const struct event *event;

	/* Time off the CPU adds up with time on it, and not with cycles. */
	if (!plan_events(plan, plan->off_cpu ? "cpu-clock" : "cycles", &set->list, error))
		return false;
	open_set(sampler, set, &plan->target, command);

	const struct event_state *state = first_refusal(set, &event);

	if (state && state->refusal.unsupported && !plan->event_options.count &&
	    event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES) &&
	    !opens_with_less(event, false)) {
		struct refusal refusal = state->refusal;

		close_set(set);
		if (!plan_events(plan, "cpu-clock", &set->list, error))
			return false;
		open_set(sampler, set, &plan->target, command);
		if (!(state = first_refusal(set, &event)) && !plan->quiet)
			notice("sampling cpu-clock in place of cycles: %s", refusal.reason);
	}
	return !state || refuse(plan, event, &state->refusal, error);
}

static bool open_tracking(struct perf_sampler *sampler, pid_t command, struct error *error)
{
	struct event_set *set = &sampler->tracking;
	const struct event *event;

	if (!set->list.events.count && !event_list_parse(&set->list, "dummy:u", error))
		return false;

	struct perf_event_attr *attr = &set->list.events.items[0].parts.items[0].attr;

	*attr = plan_common_attr(sampler->plan, *attr);
	attr->sample_period = attr->mmap = attr->mmap2 = attr->comm = attr->comm_exec = attr->task =
		1;
	ask_for_build_ids(attr, sampler->has_build_ids);
	open_set(sampler, set, &sampler->tracked, command);

	const struct event_state *state = first_refusal(set, &event);

	if (!state)
		return true;
	fail(error, "cannot follow the target's mappings: %s", state->refusal.reason);
	return fail_remedy(error, "%s", state->refusal.remedy);
}

static bool connect_set(const struct perf_sampler *sampler, const struct event_set *set,
			struct error *error)
{
	for (size_t event = 0; event < set->list.events.count; event++) {
		bool anywhere = false;

		for (size_t place = 0; place < set->places.count; place++) {
			for (size_t part = 0; part < set->list.events.items[event].parts.count;
			     part++) {
				int fd = counters_fd(set->counters, event, place, part);

				anywhere |= fd >= 0;
				if (fd >= 0 &&
				    ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT,
					  sampler->rings.items[set->places.items[place].cpu].fd) !=
					    0)
					return fail_errno(error, errno, "cannot give %s a buffer",
							  set->list.events.items[event].name);
			}
		}
		if (!anywhere)
			return fail(error, "cannot sample %s: %s",
				    set->list.events.items[event].name,
				    target_has_cpus(&sampler->plan->target)
					    ? "none of these CPUs has it"
					    : "the target has ended");
	}
	return true;
}

/* Once for all of them. */
static void tell_of_limits(const struct perf_sampler *sampler)
{
	const struct event_set *set = &sampler->sampled;
	bool told = sampler->plan->quiet;

	for (size_t i = 0; i < set->list.events.count; i++) {
		const struct event_state *state = counters_state(set->counters, i);

		if (state->user_only && !told)
			notice("sampling user code only: %s; %s", state->refusal.reason,
			       state->refusal.remedy);
		told |= state->user_only;
		if (set->list.events.items[i].heirless)
			notice("%s misses threads and children that start later, for want of tracefs",
			       set->list.events.items[i].name);
	}
}

bool perf_sampler_open(struct perf_sampler *sampler, struct plan *plan, pid_t command,
		       struct error *error)
{
	struct target *target = &plan->target, *tracked = &sampler->tracked;
	bool unwinds = plan->call_graph == CALL_GRAPH_AUTO;
	const struct event *event;

	sampler->plan = plan;
	sampler->at_exec = command && !plan->delay_ns;
	proc_list_owners(&target->pids, &target->tids, &tracked->pids);
	target_relist(tracked);
	try_the_kernel(sampler);
	if ((unwinds && !perf_sampler_map_rings(sampler, error)) ||
	    !open_events(sampler, command, error) || !open_tracking(sampler, command, error))
		return false;
	/* A thread that starts meanwhile may or may not have inherited the events. */
	for (int attempt = 1; attempt < MAX_ATTEMPTS && target_relist(tracked); attempt++) {
		target_relist(target);
		open_set(sampler, &sampler->sampled, target, command);

		const struct event_state *state = first_refusal(&sampler->sampled, &event);

		if (state ? !refuse(plan, event, &state->refusal, error)
			  : !open_tracking(sampler, command, error))
			return false;
	}
	tell_of_limits(sampler);
	return (unwinds || perf_sampler_map_rings(sampler, error)) &&
	       connect_set(sampler, &sampler->sampled, error) &&
	       connect_set(sampler, &sampler->tracking, error);
}

void perf_sampler_close(struct perf_sampler *sampler)
{
	close_set(&sampler->sampled);
	close_set(&sampler->tracking);
	LIST_EACH(ring, &sampler->rings) {
		ring_unmap(ring);
		file_close(&ring->fd);
	}
	free(sampler->rings.items);
	target_free(&sampler->tracked);
}

/* A hybrid CPU's parts are events of one name, which our reader adds up. */
static void describe_part(const struct event_set *set, size_t event, size_t part,
			  struct description *description)
{
	const char *name = set->list.events.items[event].name;
	struct written_event written = { .attr = counters_attr(set->counters, event, part) };

	for (size_t place = 0; place < set->places.count; place++) {
		int fd = counters_fd(set->counters, event, place, part);

		if (fd >= 0)
			ioctl(fd, PERF_EVENT_IOC_ID, LIST_ADD(&written.ids));
	}
	if (!written.ids.count)
		return;
	written.attr.size = sizeof(written.attr);
	/* It changes nothing in the records, and would make older readers refuse them. */
	written.attr.read_format = PERF_FORMAT_ID;
	written.name = counters_state(set->counters, event)->user_only ? event_name_with(name, "u")
								       : mem_string(name);
	*LIST_ADD(&description->events) = written;
}

void perf_sampler_describe(const struct perf_sampler *sampler, struct description *description)
{
	const struct event_set *set = &sampler->sampled;

	for (size_t event = 0; event < set->list.events.count; event++)
		for (size_t part = 0; part < set->list.events.items[event].parts.count; part++)
			describe_part(set, event, part, description);
	describe_part(&sampler->tracking, 0, 0, description);
	formats_put(&description->features[FEATURE_TRACING_DATA], &set->list);
}

static uint64_t lost_in(const struct event_set *set)
{
	uint64_t lost = 0, words[4]; /* the count, two times, and the loss */

	for (size_t event = 0; event < set->list.events.count; event++)
		for (size_t place = 0; place < set->places.count; place++)
			for (size_t part = 0; part < set->list.events.items[event].parts.count;
			     part++)
				if (read(counters_fd(set->counters, event, place, part), words,
					 sizeof(words)) == sizeof(words))
					lost += words[3];
	return lost;
}

uint64_t perf_sampler_lost(const struct perf_sampler *sampler)
{
	return lost_in(&sampler->sampled) + lost_in(&sampler->tracking);
}
