/* The figures of a delta that take more than one row or field to tell. */
#pragma once

#include "snapshot/delta.h"

/* For delta_between, once it has paired each section. `before` may be NULL. */
void relations_settle(struct delta *delta, const struct snapshot *before,
		      const struct snapshot *now);
