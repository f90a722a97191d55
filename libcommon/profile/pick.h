/* Finding the function that a user means. */
#pragma once

#include "base/error.h"
#include "base/intern.h"

/* By its whole name; else by the bare name of a script's function; else by a part that only one
 * has. A failure says "cannot VERB", and lists the first candidates. */
bool pick_name(const struct intern *names, const char *typed, const char *verb, size_t *number,
	       struct error *error);
