/* The probe that runs with each sample, and what it has written for the next one on each CPU. */
#pragma once

#include "perfdata/perfdata.h"
#include "record/python_names.h"
#include "record/sampler.h"
#include "wait/namer.h"

/* The sizes of the maps of kernel/python_walk.h, for a probe_spec. */
#define PYTHON_MAP_SIZES                                                                           \
	{ .name = "processes", .entries = 4096 },                                                  \
		{ .name = "told_codes", .entries = PYTHON_CODE_SLOTS },                            \
	{                                                                                          \
		.name = "thread_states", .entries = PYTHON_THREAD_SLOTS                            \
	}

/* All zero, until it is opened. */
struct companion {
	struct probe *probe;  /* NULL if it was refused */
	struct error refusal; /* its message is empty if it was not */
	LIST(int) outputs;
	LIST(struct extras) by_cpu;
	struct buf joined, label;
	struct namer *namer; /* NULL unless waits are to be named */
	int64_t epoch_end_ns;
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
 * Python frames or NULL. Both last until the next record. `label` gets what companion_label gave.
 */
const struct python_stack *companion_complete(struct companion *companion,
					      struct recorded_sample *sample,
					      uint64_t stack_pointer, uint64_t *label);
/* The address of a function that is named for a wait, such as [waiting: disk /a/b]; or 0. */
uint64_t companion_label(struct companion *companion, const struct wait_cause *cause,
			 struct python_names *names);
/* A notice, if waits could not be named. */
void companion_advise(const struct companion *companion);
