/* The intervals of an archive that lie in a range, and what happened between them. Damage in the
 * range is passed over, with a notice that says what was lost. */
#pragma once

#include "base/clock.h"
#include "base/idset.h"
#include "history/range.h"
#include "snapshot/step.h"

/* Up to sar's usual ten minutes, a silence may be a slower recorder that has taken over. */
#define REPLAY_SURE_HOLE_NS (660 * NS_PER_S)

struct replay;

/* An archive that has threads gives the figures that a process has only as their sums. */
static inline uint64_t replay_sections(struct needs needs)
{
	return needs.sections | (needs.details & DETAIL_TASK_SUMS ? NEED(SECTION_THREAD) : 0);
}

/* Samples that lack an essential section are left out. `pids` is NULL for all processes. It borrows
 * that and the range. */
struct replay *replay_open(const struct range *range, uint64_t needs, uint64_t essential,
			   const struct idset *pids);
void replay_close(struct replay *replay);
/* Goes on, forwards or back, as if the range began at that time. */
void replay_seek(struct replay *replay, int64_t wall_ns);
/* Reads those sections, beside the essential ones, from the next seek on. */
void replay_want(struct replay *replay, uint64_t needs);
/* It is a failure if the range has no interval at all. */
struct step replay_next(struct replay *replay, struct error *error);
/* At the end: under --strict, any damage is a failure. */
bool replay_was_whole(const struct replay *replay, struct error *error);
/* Whether a replay failed only because its range has no interval. */
bool replay_found_nothing(const struct error *error);
