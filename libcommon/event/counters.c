#include "event/counters.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/capability.h"

#define RETRY_US 1000
#define MAX_RETRIES 20

struct counter_reading {
	uint64_t value, enabled_ns, running_ns;
};

/* One part of one event in one place. */
struct counter {
	int fd;
	bool leads;				/* its group, or stands alone */
	struct counter_reading total;		/* as last read from this descriptor */
	struct counter_reading pending, change; /* since the last counters_read, and up to it */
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
	bool enabled;
	bool listed;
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

static const struct access *access_of(struct counters *all)
{
	if (!all->listed)
		all->access = access_inspect(all->list);
	all->listed = true;
	return &all->access;
}

static struct perf_event_attr attr_of(const struct counters *all, size_t event, size_t part,
				      struct place place, bool leads)
{
	struct perf_event_attr attr = event_at(all, event)->parts.items[part].attr;

	attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	attr.read_format |= event_at(all, event)->read_with_group ? PERF_FORMAT_GROUP : 0;
	attr.inherit = all->how.inherit && place.tid >= 0 && !event_at(all, event)->heirless;
	attr.disabled = leads;
	attr.enable_on_exec = leads && all->how.at_exec;
	if (all->events[event].state.user_only)
		attr.exclude_kernel = attr.exclude_hv = 1;
	/* Later kernels refuse an ordinary user who so much as asks for the kernel's callers. */
	attr.exclude_callchain_kernel =
		attr.exclude_kernel && attr.sample_type & PERF_SAMPLE_CALLCHAIN;
	return attr;
}

/* The first counter that is open in the same group, place and kind of core; -1 if there is none. */
static int group_fd(const struct counters *all, size_t event, size_t place, size_t part)
{
	const struct pmu *pmu = event_at(all, event)->parts.items[part].pmu;

	for (size_t other = event_at(all, event)->leader; other < event; other++)
		for (size_t i = 0; i < event_at(all, other)->parts.count; i++)
			if (event_at(all, other)->parts.items[i].pmu == pmu &&
			    event_at(all, other)->heirless == event_at(all, event)->heirless &&
			    counter_at(all, other, place, i)->fd >= 0)
				return counter_at(all, other, place, i)->fd;
	return -1;
}

static bool is_offline(int cpu)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/online", cpu);
	return cpu >= 0 && file_read_number(AT_FDCWD, path) == 0;
}

/* Returns an errno, or 0 also where there is nothing to count. */
static int open_counter(struct counters *all, size_t event, size_t index, size_t part)
{
	const struct pmu *pmu = event_at(all, event)->parts.items[part].pmu;
	struct counter *counter = counter_at(all, event, index, part);
	struct place place = all->places[index];
	int group = group_fd(all, event, index, part);
	struct perf_event_attr attr = attr_of(all, event, part, place, group < 0);

	if (pmu && place.cpu >= 0 && !idset_has(&pmu->cpus, place.cpu))
		return 0;
	counter->leads = group < 0;
	counter->total = (struct counter_reading){ 0 };
	counter->fd = access_open(&attr, place, group);

	int code = counter->fd < 0 ? errno : 0;

	return code == ESRCH || (code == ENODEV && is_offline(place.cpu)) ? 0 : code;
}

static void close_event(struct counters *all, size_t event)
{
	for (size_t i = 0; i < counter_count(all, event); i++)
		file_close(&all->events[event].counters[i].fd);
}

static void refuse_with(struct counters *all, size_t event, int code, struct refusal refusal)
{
	close_event(all, event);
	all->events[event].state =
		(struct event_state){ .refused = true, .refusal = refusal, .code = code };
}

/* A group is counted all at once or not at all, so a part of it would mislead. */
static void refuse_group(struct counters *all, size_t event, int code)
{
	size_t leader = event_at(all, event)->leader, end = event;
	struct refusal refusal = {
		.remedy = "split the group, or drop its braces so that the events take turns"
	};

	while (end < all->list->events.count && event_at(all, end)->leader == leader)
		end++;
	snprintf(
		refusal.reason, sizeof(refusal.reason),
		"the group is too large: only %zu of its %zu events fit the PMU's counters at once",
		event - leader, end - leader);
	for (size_t member = leader; member < end; member++) {
		if (all->events[member].state.refused)
			continue;
		refuse_with(all, member, code, refusal);
		all->events[member].state.group_too_large = true;
	}
}

static void refuse_event(struct counters *all, size_t event, size_t index, size_t part, int code)
{
	const struct pmu *pmu = event_at(all, event)->parts.items[part].pmu;
	struct place place = all->places[index];
	struct perf_event_attr attr = attr_of(all, event, part, place, true);

	if (pmu && pmu->uncore && place.cpu < 0)
		refuse_with(all, event, code,
			    (struct refusal){
				    .unsupported = false,
				    .reason = "its PMU counts for whole packages, not for tasks",
				    .remedy = "add -a" });
	else if (code != EMFILE && group_fd(all, event, index, part) >= 0 &&
		 access_opens(&attr, place))
		refuse_group(all, event, code);
	else
		refuse_with(all, event, code, access_explain(access_of(all), &attr, place, code));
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

static void open_event(struct counters *all, size_t index)
{
	const struct event *event = event_at(all, index);
	struct event_state *state = &all->events[index].state;

	if (state->refused || open_everywhere(all, index) || state->code != EACCES ||
	    event->has_levels || event_happens_in_kernel(event))
		return;

	struct event_state denied = *state;

	*state = (struct event_state){ .user_only = true };
	if (open_everywhere(all, index))
		state->refusal = access_explain_user_only(access_of(all));
	else if (state->refusal.unsupported && event->parts.items[0].attr.type >= PERF_TYPE_MAX &&
		 state->code != ENOENT)
		/* Its PMU cannot tell the modes apart, so privilege is what it lacks. */
		*state = denied;
}

struct counters *counters_open(const struct event_list *list, const struct place *places,
			       size_t place_count, struct counting how)
{
	struct counters *all = mem_alloc(1, sizeof(*all));

	*all = (struct counters){ .list = list,
				  .places = mem_alloc(place_count, sizeof(*places)),
				  .place_count = place_count,
				  .how = how,
				  .events = mem_alloc(list->events.count, sizeof(*all->events)) };
	memcpy(all->places, places, place_count * sizeof(*places));
	for (size_t event = 0; event < list->events.count; event++) {
		all->events[event].counters =
			mem_alloc(counter_count(all, event), sizeof(struct counter));
		for (size_t i = 0; i < counter_count(all, event); i++)
			all->events[event].counters[i].fd = -1;
	}
	capabilities_raise();
	for (size_t event = 0; event < list->events.count; event++)
		open_event(all, event);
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

int counters_fd(const struct counters *all, size_t event, size_t place, size_t part)
{
	return counter_at(all, event, place, part)->fd;
}

struct perf_event_attr counters_attr(const struct counters *all, size_t event, size_t part)
{
	return attr_of(all, event, part, all->places[0], event_at(all, event)->leader == event);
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
	all->enabled = true;
	tell_leaders(all, PERF_EVENT_IOC_ENABLE);
}

void counters_disable(struct counters *all)
{
	all->enabled = false;
	tell_leaders(all, PERF_EVENT_IOC_DISABLE);
}

static void take_reading(struct counter *counter, struct counter_reading now)
{
	counter->pending.value += now.value - counter->total.value;
	counter->pending.enabled_ns += now.enabled_ns - counter->total.enabled_ns;
	counter->pending.running_ns += now.running_ns - counter->total.running_ns;
	counter->total = now;
}

/* The kernel refuses to read a group while an heir's copy of it is being built or taken apart. */
static bool read_whole(int fd, void *into, size_t bytes)
{
	ssize_t got;

	for (int retry = 0;
	     (got = read(fd, into, bytes)) < 0 && errno == ECHILD && retry < MAX_RETRIES; retry++)
		usleep(RETRY_US);
	return got == (ssize_t)bytes;
}

/* A group's reading is its size, its two times, and a value for each member that is open. */
static void read_group(struct counters *all, size_t first, size_t place, size_t part)
{
	LIST(struct counter *) members = { 0 };

	for (size_t event = first; event < all->list->events.count &&
				   event_at(all, event)->leader == event_at(all, first)->leader;
	     event++)
		if (counter_at(all, event, place, part)->fd >= 0)
			*LIST_ADD(&members) = counter_at(all, event, place, part);

	uint64_t *words = mem_alloc(3 + members.count, sizeof(*words));

	if (read_whole(counter_at(all, first, place, part)->fd, words,
		       (3 + members.count) * sizeof(*words)))
		for (size_t i = 0; i < members.count; i++)
			take_reading(members.items[i],
				     (struct counter_reading){ .value = words[3 + i],
							       .enabled_ns = words[1],
							       .running_ns = words[2] });
	free(words);
	free(members.items);
}

static void read_counter(struct counters *all, size_t event, size_t place, size_t part)
{
	struct counter *counter = counter_at(all, event, place, part);
	bool with_group = event_at(all, event)->read_with_group;
	struct counter_reading now;

	if (counter->fd < 0)
		return;
	if (with_group && counter->leads)
		read_group(all, event, place, part);
	else if (!with_group && read_whole(counter->fd, &now, sizeof(now)))
		take_reading(counter, now);
}

typedef void counter_action(struct counters *all, size_t event, size_t place, size_t part);

static void in_place(struct counters *all, size_t place, counter_action *act)
{
	for (size_t event = 0; event < all->list->events.count; event++)
		for (size_t part = 0; part < event_at(all, event)->parts.count; part++)
			if (!all->events[event].state.refused)
				act(all, event, place, part);
}

static void retire(struct counters *all, size_t event, size_t place, size_t part)
{
	read_counter(all, event, place, part);
	file_close(&counter_at(all, event, place, part)->fd);
}

static void replace(struct counters *all, size_t event, size_t place, size_t part)
{
	open_counter(all, event, place, part);
}

static void resume(struct counters *all, size_t event, size_t place, size_t part)
{
	if (all->enabled && counter_at(all, event, place, part)->fd >= 0)
		ioctl(counter_at(all, event, place, part)->fd, PERF_EVENT_IOC_ENABLE, 0);
}

void counters_reopen(struct counters *all, size_t place)
{
	in_place(all, place, retire);
	in_place(all, place, replace);
	in_place(all, place, resume);
}

void counters_read(struct counters *all)
{
	for (size_t place = 0; place < all->place_count; place++)
		in_place(all, place, read_counter);
	for (size_t event = 0; event < all->list->events.count; event++) {
		for (size_t i = 0; i < counter_count(all, event); i++) {
			struct counter *counter = &all->events[event].counters[i];

			counter->change = counter->pending;
			counter->pending = (struct counter_reading){ 0 };
		}
	}
}

static double scaled(double count, double enabled_ns, double running_ns)
{
	return running_ns > 0 && running_ns < enabled_ns ? count * (enabled_ns / running_ns)
							 : count;
}

/* The parts for a hybrid CPU's cores take turns as a task moves, so their running times add up and
 * the sum is scaled. Any others run side by side, and each is scaled by itself. */
struct counter_delta counters_delta(const struct counters *all, size_t index, size_t place)
{
	const struct event *event = event_at(all, index);
	struct counter_delta delta = { 0 };
	bool by_turns = false;

	for (size_t part = 0; part < event->parts.count; part++) {
		const struct counter *counter = counter_at(all, index, place, part);
		double count = (double)counter->change.value;
		double enabled_ns = (double)counter->change.enabled_ns;
		double running_ns = (double)counter->change.running_ns;

		by_turns = event->parts.items[part].pmu && event->parts.items[part].pmu->core &&
			   all->places[place].cpu < 0;
		delta.present |= counter->fd >= 0 || enabled_ns > 0;
		delta.count += by_turns ? count : scaled(count, enabled_ns, running_ns);
		delta.enabled_ns = MAX(delta.enabled_ns, enabled_ns);
		delta.running_ns = by_turns ? delta.running_ns + running_ns
					    : MAX(delta.running_ns, running_ns);
	}
	if (by_turns && !event->one_kind)
		delta.count = scaled(delta.count, delta.enabled_ns, delta.running_ns);
	return delta;
}
