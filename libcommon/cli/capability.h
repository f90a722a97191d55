/* The process's own capabilities, through libcap. */
#pragma once

#include <stdint.h>
#include <sys/capability.h>

#include "base/error.h"

/* Whether it is in force for the machine, and not only inside a user namespace. */
bool capability_held(cap_value_t capability);

/* Puts in force what the binary's file capabilities permit, or takes it out of force again. They
 * do nothing for root. */
void capabilities_raise(void);
void capabilities_lower(void);
/* Gives up all of an ordinary user's capabilities for good. */
void capabilities_drop(void);

/* A set of capabilities is a mask of these. */
#define CAPABILITY(name) (UINT64_C(1) << (name))

/* These two work for root as well, and pass over what is not permitted. Like all changes of
 * capabilities they concern the calling thread, and the threads that it starts later. */

/* Puts the set in force, and takes the rest out of force for now. */
void capabilities_use(uint64_t set);
/* Puts the set in force and gives up the rest for good: no program that is run afterwards gains any
 * privilege, so start a user's command first. */
bool capabilities_keep(uint64_t set, struct error *error);
