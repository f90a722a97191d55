/* The probe that runs with each sample, and what it has written for the next one on each CPU. */
#pragma once

#include "perfdata/perfdata.h"
#include "record/python_names.h"
#include "record/sampler.h"

/* All zero, until it is opened. */
struct companion {
	struct probe *probe;  /* NULL if it was refused */
	struct error refusal; /* its message is empty if it was not */
	LIST(int) outputs;
	LIST(struct extras) by_cpu;
	struct buf joined;
};

/* Attaches the probe to the sampler's events, before any task inherits them. It adds the event of
 * the probe's own records to `layout`. */
void companion_open(struct companion *companion, const struct perf_sampler *sampler,
		    struct perfdata *layout);
void companion_close(struct companion *companion);

/* Has the probe walk the Python frames of a process, or with NULL no longer. */
void companion_watch(const struct companion *companion, int64_t pid,
		     const struct python_process *process);

/* One of the probe's own records. */
void companion_take(struct companion *companion, const struct recorded_sample *record,
		    struct python_names *names);
/* For each sample: extends its copy of the stack, which starts at `stack_pointer`, and gives its
 * Python frames or NULL. Both last until the next record. */
const struct python_stack *companion_complete(struct companion *companion,
					      struct recorded_sample *sample,
					      uint64_t stack_pointer);
