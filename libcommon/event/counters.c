#include "event/counters.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/capability.h"

struct reading {
	uint64_t value, enabled_ns, running_ns;
};

/* One part of one event in one place. */
struct counter {
	int fd;
	bool leads; /* its group, or stands alone */
	struct reading total, change;
};

struct counted_event {
	struct event_state state;
	struct counter *counters; /* by place, then by part */
};

struct counters {
	const struct event_list *list;
	struct place *places;
	size_t place_count;
	struct counting how;
	struct counted_event *events;
	bool surveyed;
	struct access access;
};

static const struct event *event_at(const struct counters *all, size_t event)
{
	return &all->list->events.items[event];
}

static size_t counter_count(const struct counters *all, size_t event)
{
	return all->place_count * event_at(all, event)->parts.count;
}

static struct counter *counter_at(const struct counters *all, size_t event, size_t place,
				  size_t part)
{
	return &all->events[event].counters[place * event_at(all, event)->parts.count + part];
}

static const struct access *survey(struct counters *all)
{
	if (!all->surveyed)
		all->access = access_survey();
	all->surveyed = true;
	return &all->access;
}

static struct perf_event_attr attr_of(const struct counters *all, size_t event, size_t part,
				      struct place place, bool leads)
{
	struct perf_event_attr attr = event_at(all, event)->parts.items[part].attr;

	attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.inherit = all->how.inherit && place.tid >= 0;
	attr.disabled = leads;
	attr.enable_on_exec = leads && all->how.at_exec;
	if (all->events[event].state.user_only)
		attr.exclude_kernel = attr.exclude_hv = 1;
	return attr;
}

/* Returns 0 or an errno. */
static int open_counter(struct counters *all, size_t event, size_t place, size_t part)
{
	struct counter *counter = counter_at(all, event, place, part);
	struct perf_event_attr attr = attr_of(all, event, part, all->places[place], true);

	counter->leads = true;
	counter->fd = access_open(&attr, all->places[place], -1);
	return counter->fd < 0 ? errno : 0;
}

static void close_event(struct counters *all, size_t event)
{
	for (size_t i = 0; i < counter_count(all, event); i++)
		file_close(&all->events[event].counters[i].fd);
}

static void refuse_event(struct counters *all, size_t event, size_t place, size_t part, int code)
{
	struct event_state *state = &all->events[event].state;
	struct perf_event_attr attr = attr_of(all, event, part, all->places[place], true);

	close_event(all, event);
	*state = (struct event_state){
		.refused = true,
		.refusal = access_explain(survey(all), &attr, all->places[place], code),
		.code = code,
	};
}

static bool open_everywhere(struct counters *all, size_t event)
{
	for (size_t place = 0; place < all->place_count; place++) {
		for (size_t part = 0; part < event_at(all, event)->parts.count; part++) {
			int code = open_counter(all, event, place, part);

			if (code) {
				refuse_event(all, event, place, part, code);
				return false;
			}
		}
	}
	return true;
}

/* Without its kernel part, such an event would read 0 whatever happened. */
static bool happens_in_kernel(const struct event *event)
{
	return event->parts.items[0].attr.type == PERF_TYPE_TRACEPOINT ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS) ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CGROUP_SWITCHES);
}

static void open_event(struct counters *all, size_t index)
{
	const struct event *event = event_at(all, index);
	struct event_state *state = &all->events[index].state;

	if (open_everywhere(all, index) || state->code != EACCES || event->has_levels ||
	    happens_in_kernel(event))
		return;
	*state = (struct event_state){ .user_only = true };
	if (!open_everywhere(all, index))
		return;
	state->refusal = access_explain_user_only(survey(all));
}

struct counters *counters_open(const struct event_list *list, const struct place *places,
			       size_t place_count, struct counting how)
{
	struct counters *all = mem_alloc(1, sizeof(*all));

	*all = (struct counters){ list, mem_alloc(place_count, sizeof(*places)), place_count, how,
				  mem_alloc(list->events.count, sizeof(*all->events)) };
	memcpy(all->places, places, place_count * sizeof(*places));
	capabilities_raise();
	for (size_t event = 0; event < list->events.count; event++) {
		all->events[event].counters =
			mem_alloc(counter_count(all, event), sizeof(struct counter));
		for (size_t i = 0; i < counter_count(all, event); i++)
			all->events[event].counters[i].fd = -1;
		open_event(all, event);
	}
	capabilities_lower();
	return all;
}

void counters_close(struct counters *all)
{
	if (!all)
		return;
	for (size_t event = 0; event < all->list->events.count; event++) {
		close_event(all, event);
		free(all->events[event].counters);
	}
	free(all->events);
	free(all->places);
	free(all);
}

const struct event_state *counters_state(const struct counters *all, size_t event)
{
	return &all->events[event].state;
}

static void tell_leaders(struct counters *all, unsigned long request)
{
	for (size_t event = 0; event < all->list->events.count; event++) {
		for (size_t i = 0; i < counter_count(all, event); i++) {
			const struct counter *counter = &all->events[event].counters[i];

			if (counter->fd >= 0 && counter->leads)
				ioctl(counter->fd, request, 0);
		}
	}
}

void counters_enable(struct counters *all)
{
	tell_leaders(all, PERF_EVENT_IOC_ENABLE);
}

void counters_disable(struct counters *all)
{
	tell_leaders(all, PERF_EVENT_IOC_DISABLE);
}

static void read_counter(struct counter *counter)
{
	struct reading now, before = counter->total;

	if (counter->fd < 0 || read(counter->fd, &now, sizeof(now)) != sizeof(now))
		now = before;
	counter->change =
		(struct reading){ now.value - before.value, now.enabled_ns - before.enabled_ns,
				  now.running_ns - before.running_ns };
	counter->total = now;
}

void counters_read(struct counters *all)
{
	for (size_t event = 0; event < all->list->events.count; event++)
		for (size_t i = 0; i < counter_count(all, event); i++)
			read_counter(&all->events[event].counters[i]);
}

struct tally counters_tally(const struct counters *all, size_t event, size_t place)
{
	const struct counter *counter = counter_at(all, event, place, 0);
	struct tally tally = { counter->fd >= 0, (double)counter->change.value,
			       (double)counter->change.enabled_ns,
			       (double)counter->change.running_ns };

	if (tally.running_ns > 0 && tally.running_ns < tally.enabled_ns)
		tally.count *= tally.enabled_ns / tally.running_ns;
	return tally;
}
