/* Python's frames for the samples of a recording: the probe that walks them, and the processes that
 * it is to look at. */
#pragma once

#include "perfdata/perfdata.h"
#include "record/python_names.h"
#include "record/sampler.h"
#include "space/space.h"

/* The caller sets the synthesizer of `names`, and the rest to zero. */
struct python {
	struct python_names names;
	struct probe *probe;  /* NULL if it was refused, or no event can have it */
	struct error refusal; /* its message is empty if it was not */
	LIST(int) outputs;
	struct intern binaries; /* those that hold an interpreter */
	LIST(struct interpreter) interpreters;
	LIST(struct buf) stacks; /* by CPU: the probe's last, until its sample has come */
};

/* Attaches the probe to the sampler's events, before any task inherits them. It adds the event of
 * the probe's own records to `layout`. A refusal is kept for python_advise. */
void python_open(struct python *python, const struct perf_sampler *sampler,
		 struct perfdata *layout);
void python_close(struct python *python);

/* The interpreter that a mapping holds, or NULL. From then on, the probe looks at that process.
 * This uses the notes of dsos and the data of processes. */
const struct cpython *python_notice(struct python *python, struct space *space,
				    struct space_process *process,
				    const struct space_mapping *mapping);
void python_forget(struct python *python, struct space_process *process);

/* One of the probe's own records. */
void python_take(struct python *python, const struct recorded_sample *record);
/* The stack that the probe wrote for this sample, or NULL. It lasts until the next record. */
const struct python_stack *python_stack_of(struct python *python,
					   const struct recorded_sample *sample);
/* A line for each interpreter whose functions could not be shown. */
void python_advise(const struct python *python);
