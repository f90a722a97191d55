/* The syntax of event lists. */
#include "event/event.h"

#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "event/generic.h"

void event_list_free(struct event_list *list)
{
	LIST_EACH(event, &list->events) {
		free(event->parts.items);
		free(event->name);
		free(event->unit);
	}
	free(list->events.items);
}

static void offer_generic(void *nearest, const struct generic_event *event)
{
	nearest_offer(nearest, event->name);
}

static bool add_event(struct event_list *list, const char *name, struct error *error)
{
	struct generic_event generic;
	struct nearest nearest = { .word = name };

	if (!generic_find(name, &generic)) {
		generic_list(offer_generic, &nearest);
		fail_usage(error, "bad event '%s': there is none of that name", name);
		return nearest.best[0] ? fail_remedy(error, "did you mean %s?", nearest.best)
				       : false;
	}

	struct event *event = LIST_ADD(&list->events);

	*event = (struct event){ mem_string(name),
				 .clock = generic.clock,
				 .scale = 1,
				 .leader = list->events.count - 1,
				 .generic_type = generic.type,
				 .generic_config = generic.config };
	if (generic.clock)
		event->unit = mem_string("ns");
	else
		LIST_ADD(&event->parts)->attr =
			(struct perf_event_attr){ .type = generic.type, .config = generic.config };
	if (generic.type == PERF_TYPE_SOFTWARE && generic.config <= PERF_COUNT_SW_TASK_CLOCK) {
		event->unit = mem_string("msec");
		event->scale = 1e-6;
	}
	return true;
}

bool event_list_parse(struct event_list *list, const char *text, struct error *error)
{
	char *copy = mem_string(text), *rest = copy;
	bool ok = true;

	while (ok && rest)
		ok = add_event(list, strsep(&rest, ","), error);
	free(copy);
	return ok;
}
