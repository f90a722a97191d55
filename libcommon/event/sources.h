/* The sources of event names. Private to this folder. Each `find` appends to the list the events
 * that the name means, without modifiers. */
#pragma once

#include "event/event.h"

enum lookup {
	LOOKUP_UNKNOWN, /* the name is not this source's */
	LOOKUP_FOUND,
	LOOKUP_FAILED, /* it is, but the error says what is wrong with it */
};

typedef enum lookup event_finder(struct event_list *list, const char *name, struct error *error);
typedef void event_lister(struct event_list *list, event_visitor *visit, void *context);

event_finder generic_find, raw_find, pmu_find_terms, pmu_find_alias, uprobe_find, kprobe_find,
	breakpoint_find, tracepoint_find, vendor_find;
event_lister generic_list, pmu_list, tracepoint_list, vendor_list;

/* event.c: a new event without parts, good until the list next grows. */
struct event *event_add(struct event_list *list, const char *name);
void event_add_part(struct event *event, uint32_t type, uint64_t config, const struct pmu *pmu);

/* generic.c: notes which generic hardware event a PMU's alias is, if any; and says whether it
 * is. */
bool generic_identify(struct event *event, const char *alias);

/* pmu.c */
void pmus_load(struct event_list *list);
void pmus_free(struct event_list *list);
const struct pmu *pmu_named(struct event_list *list, const char *name);
/* Adds the parts of a hardware, cache or raw event: one for each kind of core. */
void pmu_add_core_parts(struct event_list *list, struct event *event, uint32_t type,
			uint64_t config);

/* tracepoint.c: the id of SYSTEM/NAME, or GAP. */
int64_t tracepoint_id(struct event_list *list, const char *path);

/* heritable.c: takes our probes out of tracefs. */
void probes_undefine(struct event_list *list);

void vendor_free(struct vendor *vendor);
