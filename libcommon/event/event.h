/* Events as users name them, turned into what perf_event_open takes. */
#pragma once

#include <linux/perf_event.h>

#include "base/error.h"
#include "base/idset.h"

#define EVENT_MAX_COUNT 4096

/* One thing to open. An event has several where several PMUs count it, as on a hybrid CPU. */
struct event_part {
	struct perf_event_attr attr;
	struct idset cpus; /* where its PMU counts; empty for everywhere */
	bool cpus_only;	   /* its PMU counts CPUs or packages, never a task */
};

/* What perf calls tool events: not counters, but times that the tool knows. */
enum event_clock {
	EVENT_COUNTER,
	EVENT_DURATION,
	EVENT_USER_TIME,
	EVENT_SYSTEM_TIME,
};

struct event {
	char *name;
	LIST(struct event_part) parts;
	enum event_clock clock;
	char *unit; /* NULL for a plain count */
	double scale;
	size_t leader;	  /* the index of the first event in its group; its own if it has none */
	bool has_levels;  /* u, k or h was given */
	char *probe_path; /* the binary of a uprobe */

	/* The generic event that it is, however it was named; the type is PERF_TYPE_MAX if none. */
	uint32_t generic_type;
	uint64_t generic_config;
};

struct event_list {
	LIST(struct event) events;
	const char *root; /* holds sys/; NULL for this machine's */
};

/* Appends the events of a comma-separated list. */
bool event_list_parse(struct event_list *list, const char *text, struct error *error);
void event_list_free(struct event_list *list);

static inline bool event_is(const struct event *event, uint32_t type, uint64_t config)
{
	return event->generic_type == type && event->generic_config == config;
}
