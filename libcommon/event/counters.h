/* Counting a list of events in a set of places. An event that the kernel refuses is noted with the
 * reason, and the others go on. */
#pragma once

#include "event/access.h"

struct counting {
	bool inherit; /* also in the threads and children that start later */
	bool at_exec; /* start when the task calls exec, and not at counters_enable */
};

struct event_state {
	bool refused;
	bool group_too_large;	/* that is why */
	bool user_only;		/* it was let in without the kernel's part */
	struct refusal refusal; /* says why, for either */
	int code;		/* the errno of a refusal, or 0 */
};

/* What one event did in one place between two readings. */
struct counter_delta {
	bool present; /* a counter was open there */
	double count; /* scaled up, if it shared its counter with other events */
	double enabled_ns, running_ns;
};

struct counters;

/* Borrows the list and copies the places. A thread that has gone and a CPU that is offline are
 * passed over. Capabilities are raised for the time that it takes. */
struct counters *counters_open(const struct event_list *list, const struct place *places,
			       size_t place_count, struct counting how);
void counters_close(struct counters *counters);

const struct event_state *counters_state(const struct counters *counters, size_t event);

/* -1 where it is not open. */
int counters_fd(const struct counters *counters, size_t event, size_t place, size_t part);
/* As it was opened. */
struct perf_event_attr counters_attr(const struct counters *counters, size_t event, size_t part);

void counters_enable(struct counters *counters);
void counters_disable(struct counters *counters);
/* Replaces the counters of a CPU that has been offline, and keeps what they had counted. */
void counters_reopen(struct counters *counters, size_t place);

/* Reads every counter. Each delta is then the change since the reading before. */
void counters_read(struct counters *counters);
struct counter_delta counters_delta(const struct counters *counters, size_t event, size_t place);
