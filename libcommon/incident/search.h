/* Finding the incidents of a range of history. A first pass judges every interval by the machine's
 * own figures. A second reads the processes, only around each episode's peak, for its culprit. So
 * what nothing but processes show, such as a leak of descriptors, is not found. */
#pragma once

#include "incident/episodes.h"

struct incident_search {
	struct episodes
		episodes;      /* whose incidents are the result; once it blames, by their starts */
	struct time_span span; /* of the intervals so far */
	int64_t beat_ns;       /* the length of the last one that was no gap */
	bool is_blaming, done;
	bool expects_present; /* for the caller to set: silence since the last sample is a gap */

	/* Its own. */
	struct range range;
	struct replay *replay;
	struct delta delta;
	int64_t first_length_ns;
	size_t blamed;
};

/* It borrows the thresholds and the range's files, and must not be moved. */
void incident_search_begin(struct incident_search *search, const struct range *range,
			   const struct thresholds *thresholds);
/* Does a few milliseconds of the work. */
bool incident_search_step(struct incident_search *search, struct error *error);
/* Does all that is left. */
bool incident_search_finish(struct incident_search *search, struct error *error);
/* It takes one that is all zero too, and leaves it so. */
void incident_search_free(struct incident_search *search);
