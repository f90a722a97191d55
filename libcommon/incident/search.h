/* Finding the incidents of a range of history. A first pass judges every interval by the machine's
 * own figures. A second reads the processes, only around each episode's peak, for its culprit. So
 * what nothing but processes show, such as a leak of descriptors, is not found. */
#pragma once

#include "incident/episodes.h"

struct incident_search {
	struct episodes episodes; /* whose incidents are the result so far */
	struct time_span span;	  /* of the intervals so far */
	int64_t beat_ns;	  /* the length of the last one that was no gap */
	bool done;

	/* Its own. */
	struct replay *replay;
	struct delta delta;
	bool is_blaming;
	size_t blamed;
};

/* It borrows both. */
void incident_search_begin(struct incident_search *search, const struct range *range,
			   const struct thresholds *thresholds);
/* Does a few milliseconds of the work. */
bool incident_search_step(struct incident_search *search, struct error *error);
/* Does all that is left. */
bool incident_search_finish(struct incident_search *search, struct error *error);
/* It takes one that is all zero too, and leaves it so. */
void incident_search_free(struct incident_search *search);
