/* Where in the kernel a thread waits, and what the names of the functions there say of it. */
#pragma once

#include "snapshot/schema.h"

#define SITE_NAME_BYTES 64

/* All zero says nothing. */
struct wait_site {
	enum wait_state state;		/* STATE_RUNNING if the functions do not tell */
	const char *kind;		/* of lock; static, or NULL */
	char function[SITE_NAME_BYTES]; /* the innermost that is more than a way to wait */
	char lock[SITE_NAME_BYTES];	/* the name of a kernel's lock, if it has one */
};

/* Takes the next function of the stack, from the innermost on. */
void site_add_function(struct wait_site *site, const char *name);
/* For a stack of which only /proc's wchan is known, which passes over the functions of locks. */
void site_from_wchan(struct wait_site *site, const char *name);
/* It is a wait for a lock of the kernel's, with these flags at the tracepoint contention_begin.
 * `name` may be NULL. */
void site_set_lock(struct wait_site *site, uint32_t flags, const char *name);
