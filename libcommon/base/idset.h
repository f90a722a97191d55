/* Sets of small numbers, such as CPUs and pids. All zero is the empty set. */
#pragma once

#include <stdint.h>

#include "base/error.h"

#define IDSET_MAX_CPU 65535
#define IDSET_MAX_PID 4194304 /* the kernel's PID_MAX_LIMIT */

struct idset {
	uint64_t *words;
	size_t word_count;
};

void idset_free(struct idset *set);
void idset_add(struct idset *set, int id);
void idset_add_all(struct idset *set, const struct idset *more);
void idset_remove(struct idset *set, int id);
bool idset_has(const struct idset *set, int64_t id);
size_t idset_count(const struct idset *set);
/* The least member above `id`, or -1. */
int idset_next(const struct idset *set, int id);

#define IDSET_EACH(id, set) for (int(id) = -1; ((id) = idset_next(set, id)) >= 0;)

/* Adds a list such as `0,3-5`, which ends at a newline or NUL. False if it is malformed or has a
 * member above `max`. An empty list is valid. */
bool idset_scan(struct idset *set, const char *list, int max);
/* The same for a list that a user typed: it may not be empty, and a failure is a usage error. */
bool idset_parse(struct idset *set, const char *list, const char *what, int max,
		 struct error *error);
