/* --call-graph auto: each sample comes with a copy of its stack, which is unwound here and replaced
 * by an ordinary call chain. So no stack memory, which holds secrets, leaves the recorder. */
#pragma once

#include "record/java.h"
#include "record/python.h"
#include "record/weave.h"
#include "symbol/unwind.h"

/* Why a stack is not whole. */
enum cut {
	CUT_NONE,
	CUT_TOO_DEEP,
	CUT_NO_RULES,
	CUT_HURRIED,
	CUT_KINDS,
};

/* All zero, until it is opened. */
struct stacks {
	struct perfdata layout; /* the events as the kernel has them */
	struct space space;
	struct mapped_files *mapped;
	struct companion companion;
	struct python python;
	struct python_names python_names;
	struct java java;

	struct native_stack native;
	address_list chain;
	struct buf record;

	uint64_t cuts[CUT_KINDS];
	bool is_cramped; /* the limit on locked memory has made the copies short */
	char *suspect;	 /* the file in which most stacks break off, if one has the majority */
	uint64_t suspect_lead;
};

/* Takes the description of the sampler's events, and changes it to that of the samples which come
 * out. It borrows the rest. */
void stacks_open(struct stacks *stacks, const struct perf_sampler *sampler,
		 struct description *description, struct synthesizer *synthesizer,
		 struct mapped_files *mapped);
void stacks_close(struct stacks *stacks);

/* Every record comes to one of these two, in the order of time. The second gives the sample to
 * write, which lasts until the next call, or NULL. In a hurry, a stack keeps only its leaf. */
void stacks_follow(struct stacks *stacks, const struct perf_event_header *header);
const struct perf_event_header *stacks_unwind(struct stacks *stacks,
					      const struct perf_event_header *header, bool hurry);

/* For a thread that was not sampled: appends its own part of a call chain to `chain`. */
void stacks_add_callers(struct stacks *stacks, int64_t pid, const struct unwinder *start,
			const struct python_stack *python);

/* NaN without samples. */
double stacks_whole_pct(const struct stacks *stacks);
/* Notices on what is missing from the stacks, and how to mend it. */
void stacks_advise(const struct stacks *stacks);
