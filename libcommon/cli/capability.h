/* The process's own capabilities, through libcap. */
#pragma once

#include <stdbool.h>
#include <sys/capability.h>

/* Whether it is in force for the machine, and not only inside a user namespace. */
bool capability_held(cap_value_t capability);

/* Puts in force what the binary's file capabilities permit, or takes it out of force again. They
 * do nothing for root. */
void capabilities_raise(void);
void capabilities_lower(void);
/* Gives up all of an ordinary user's capabilities for good. */
void capabilities_drop(void);

#define CAPABILITY_NONE (-1)
/* Gives up every other for good, as root too. If it is held, it stays in force or merely
 * allowed. */
void capabilities_keep_only(cap_value_t capability, bool in_force);
