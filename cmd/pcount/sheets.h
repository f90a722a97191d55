/* Which places add up to which sheet, and what each is called. */
#pragma once

#include "pcount.h"

typedef LIST(size_t) place_list;

/* Adds the sheets, without figures, and returns the places of each. The caller frees them. */
place_list *sheets_arrange(const struct pcount *self, const struct measurement *measurement,
			   struct results *results);

/* Notes where the CPUs sit that are online now; sysfs forgets it while they are not. */
void sheets_locate_cpus(struct pcount *self);
