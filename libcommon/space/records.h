/* The kernel's records of names, forks, exits and mappings, applied to a space. */
#pragma once

#include "perfdata/perfdata.h"
#include "space/space.h"

/* What a record has mapped. It is good until the next record. */
struct space_addition {
	const struct space_mapping *mapping; /* NULL if it mapped nothing */
	struct space_process *process;	     /* NULL for the kernel's */
	struct cursor name;		     /* as the record has it */
};

/* Records come in the order of time, and those of other types are ignored. `file` has the build
 * ids that records lack, or is NULL. */
struct space_addition space_take(struct space *space, const struct perfdata *file,
				 const struct record *record);
