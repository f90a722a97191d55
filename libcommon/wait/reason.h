/* From what either source can see of a thread to the state that it is in. */
#pragma once

#include "wait/calls.h"
#include "wait/holders.h"
#include "wait/site.h"

/* The object of waits whose own could not be kept. */
#define OTHER_OBJECTS "(others)"

struct wait_signs {
	enum wait_manner manner;
	struct call_about call;
	enum object_type object_type;
	const char *object;	      /* NULL if it has no name, or none yet */
	const struct wait_site *site; /* NULL if none is known */
};

/* It borrows its strings, each of which may be NULL. */
struct wait_reason {
	enum wait_state state;
	bool is_idle;	   /* it is a wait for work */
	bool shows_object; /* that of the signs is what it waits for, and so is worth naming */
	const char *call, *object, *kind, *caller;
	const char *holder;
	int64_t holder_pid; /* 0 if there is none */
};

struct wait_reason reason_of(const struct wait_signs *signs);
/* For a pipe, that is its object too. It borrows the name. */
void reason_set_holder(struct wait_reason *reason, const struct holder *holder);

static inline bool reason_is_file_lock(const struct wait_reason *reason)
{
	return reason->state == STATE_LOCK && reason->kind && strcmp(reason->kind, "file") == 0;
}
