/* The events that the kernel names alike on every machine. Private to this folder. */
#pragma once

#include "event/event.h"

struct generic_event {
	const char *name, *alias;
	uint32_t type;
	uint64_t config;
	const char *help;
	enum event_clock clock;
};

typedef void generic_visitor(void *context, const struct generic_event *event);

/* Takes perf's other spellings of cache events too, in any case. */
bool generic_find(const char *name, struct generic_event *found);
void generic_list(generic_visitor *visit, void *context);
