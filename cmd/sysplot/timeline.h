/* A range of time, cut at samples into a bounded number of pieces, which are shorter in and around
 * incidents. An incident starts and ends on a cut. */
#pragma once

#include "incident/incident.h"

struct timeline {
	const incident_list *incidents;
	int64_t from_ns, coarse;
	int64_t coarse_ns;    /* the length of a piece far from any incident */
	int64_t per_incident; /* pieces */
	LIST(int64_t) edges;  /* rising; piece N lies between N and N + 1 */
	bool is_open;	      /* the last piece may still grow */
};

/* It will have about `coarse` pieces for the whole span, and `fine` more for all the incidents,
 * which it borrows. The caller frees the edges. */
struct timeline timeline_make(struct time_span span, const incident_list *incidents, int64_t coarse,
			      int64_t fine);
/* Takes in the next interval, unless the clock was set back and has not caught up. */
void timeline_extend(struct timeline *timeline, int64_t start_ns, int64_t end_ns);

static inline size_t timeline_pieces(const struct timeline *timeline)
{
	return timeline->edges.count ? timeline->edges.count - 1 : 0;
}

/* The piece that holds a moment, or the nearest. */
size_t timeline_find(const struct timeline *timeline, int64_t wall_ns);
/* Whether a piece lies within an incident that is no mere note, gap or reboot. */
bool timeline_is_troubled(const struct timeline *timeline, size_t piece);
/* How much of an interval lies in a piece. A sliver is none: it comes from two clocks' jitter, and
 * would lend the interval's peak to its neighbour. */
int64_t timeline_shared_ns(const struct timeline *timeline, size_t piece, int64_t start_ns,
			   int64_t end_ns);
