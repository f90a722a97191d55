/* Events as users name them, turned into what perf_event_open takes. pcount(1) has the syntax. */
#pragma once

#include <linux/perf_event.h>

#include "base/buf.h"
#include "base/error.h"
#include "base/idset.h"
#include "base/strings.h"

#define EVENT_MAX_COUNT 4096
/* Headers before Linux 5.13 lack it. */
#define PERF_COUNT_SW_CGROUP_SWITCHES 11

/* One thing to open. An event has several where several PMUs count it, as on a hybrid CPU. */
struct event_part {
	struct perf_event_attr attr;
	const struct pmu *pmu; /* NULL unless it counts only on some CPUs */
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
	size_t leader; /* the index of the first event in its group; its own if it has none */
	bool read_with_group; /* for counting: its group is read at once, and all have the same
				 parts */
	bool has_levels;      /* u, k or h was given */
	bool one_kind;	      /* of a hybrid CPU's cores, so the time on the others is no loss */

	char *tracepoint;      /* SYSTEM/NAME in tracefs, if it is there */
	char *probe_path;      /* the binary of a uprobe */
	char *kernel_function; /* of a kprobe */
	bool on_return;	       /* it is a kretprobe */
	bool heirless;	       /* a probe that new threads and children cannot inherit */

	/* The generic event that it is, however it was named; the type is PERF_TYPE_MAX if none. */
	uint32_t generic_type;
	uint64_t generic_config;
};

/* A source of events, as sysfs describes it. */
struct pmu {
	char *name;
	char *folder;
	uint32_t type;
	bool core;	   /* it is in the CPUs' cores; a hybrid CPU has several such */
	bool uncore;	   /* it counts for packages, through `cpus`, and never for a task */
	struct idset cpus; /* empty for all */
};

/* All zero is an empty list. What names can refer to is looked up when one first needs it. */
struct event_list {
	LIST(struct event) events;
	const char *root; /* holds sys/ and proc/; NULL for this machine's */

	bool pmus_known;
	LIST(struct pmu) pmus;
	size_t core_pmus;
	char *tracefs;
	struct buf kallsyms;
	struct vendor *vendor;
	string_list probes;	 /* defined in tracefs by us, as SYSTEM/NAME */
	struct sweeper *sweeper; /* removes them if we are killed */
};

/* Appends the events of a comma-separated list. */
bool event_list_parse(struct event_list *list, const char *text, struct error *error);
/* Call it after the events' counters are closed. */
void event_list_free(struct event_list *list);
/* Drops the events from `count` on. */
void event_list_truncate(struct event_list *list, size_t count);

/* Makes uprobes and kprobes fit to be inherited where it can, and marks the others as heirless.
 * That may start a child process, which lasts until the list is freed. */
void event_list_make_heritable(struct event_list *list);

/* A name that event_list_parse takes. Strings last for the call. */
struct event_offer {
	const char *name, *alias;
	const char *kind; /* hardware, software, cache, tool, pmu, vendor or tracepoint */
	const char *help;
};

typedef void event_visitor(void *context, const struct event_offer *offer);

void event_list_offers(struct event_list *list, event_visitor *visit, void *context);
/* Fails with the reason if no tracepoint can be named. */
bool event_list_has_tracepoints(struct event_list *list, struct error *error);

/* The name with more modifiers; the caller frees it. */
char *event_name_with(const char *name, const char *letters);

/* Without its kernel part, such an event would read 0 whatever happened. */
bool event_happens_in_kernel(const struct event *event);

/* Whether it counts the time on a CPU, in ns: cpu-clock or task-clock. */
static inline bool event_is_cpu_time(uint32_t type, uint64_t config)
{
	return type == PERF_TYPE_SOFTWARE &&
	       (config == PERF_COUNT_SW_CPU_CLOCK || config == PERF_COUNT_SW_TASK_CLOCK);
}

static inline bool event_is(const struct event *event, uint32_t type, uint64_t config)
{
	return event->generic_type == type && event->generic_config == config;
}
