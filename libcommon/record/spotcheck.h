/* Spot checks of the samples that pass the recorder, to tell at the end whether their stacks will
 * be of use. All zero but for `chains` is a fresh one. */
#pragma once

#include "record/mapped.h"

struct spotcheck {
	bool chains;	       /* samples have callers by frame pointers */
	int64_t explained_pid; /* why its code has no names is told elsewhere */
	uint64_t samples, next_sample, checked;
	LIST(struct stack_tip) waiting;
	LIST(struct code_score) scores; /* for each of the mapped codes */
};

void spotcheck_take(struct spotcheck *check, const struct perf_event_header *sample);
void spotcheck_end_round(struct spotcheck *check, struct mapped_files *files);
/* Notices on what is wrong with the stacks, and how to mend it. */
void spotcheck_advise(const struct spotcheck *check, const struct mapped_files *files);
void spotcheck_free(struct spotcheck *check);
