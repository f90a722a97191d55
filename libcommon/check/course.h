/* The course of one level through a run of any length, in bounded memory, and whether it is one of
 * steady growth. */
#pragma once

#include <stdbool.h>

#define COURSE_SPANS 32

/* Start it with course_begin. */
struct course {
	double first_s, span_s; /* the spans are made longer as the run goes on */
	double last_s, last;
	struct span {
		bool is_used;
		double low, low_s, high;
	} spans[COURSE_SPANS];
};

void course_begin(struct course *course, double at_s, double level);
/* In the order of time. Between two levels it is taken to have moved evenly. */
void course_add(struct course *course, double at_s, double level);

/* The stretch at its end in which it rose. */
struct rise {
	double from, to, seconds;
};

/* False for one that gives back what it takes, as a sawtooth does; that levels off; or that rose in
 * a step or two. */
bool course_rises_steadily(const struct course *course, struct rise *rise);
