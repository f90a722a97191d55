/* The mappings of one address space. A later one hides what it covers of an earlier one, and one
 * that is wholly hidden is dropped. All zero is empty. */
#pragma once

#include "space/dso.h"
#include "symbol/ranges.h"

/* As it was made, whatever has covered a part of it since. */
struct space_mapping {
	uint64_t start, end, offset;
	struct dso *dso;
	uint64_t serial; /* tells it from all others but its copies in forked processes */
	bool executable;
};

struct space_maps {
	LIST(struct space_mapping) mappings;
	range_list ranges; /* what shows of them */
};

/* These two give a mapping that is good until the maps change; the second NULL if there is none. */
const struct space_mapping *maps_add(struct space_maps *maps, const struct space_mapping *mapping);
const struct space_mapping *maps_find(const struct space_maps *maps, uint64_t address);
/* Replaces those of `to`. */
void maps_copy(struct space_maps *to, const struct space_maps *from);
/* Notes in each dso that shows that this sweep found it mapped. */
void maps_mark(struct space_maps *maps, uint64_t sweep);
/* Leaves it empty. */
void maps_free(struct space_maps *maps);
