/* The processes of a recording that run Python, which the probe has to be told of. */
#pragma once

#include "record/companion.h"
#include "space/space.h"

/* The caller sets the first, and the rest to zero. */
struct python {
	const struct companion *companion;
	struct intern binaries; /* those that hold an interpreter */
	LIST(struct interpreter) interpreters;
};

void python_free(struct python *python);

/* The interpreter that a mapping holds, or NULL. From then on, the probe looks at that process.
 * This uses the notes of dsos and the data of processes. */
const struct cpython *python_notice(struct python *python, struct space *space,
				    struct space_process *process,
				    const struct space_mapping *mapping);
void python_forget(struct python *python, struct space_process *process);

/* A line for each interpreter whose functions could not be shown. */
void python_advise(const struct python *python);
