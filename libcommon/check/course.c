#include "check/course.h"

#include <math.h>

#define FIRST_SPAN_S 0.001
#define QUARTERS 4
/* Shares of the whole rise. An even one has a quarter in each quarter of its time. */
#define MOST_GIVEN_BACK 0.5
#define STILL_FLAT 0.02
#define LEAST_IN_A_QUARTER (1.0 / 16)
#define LEAST_IN_THE_LAST (1.0 / 8)

/* The level below which it never fell again, at each of some moments. */
struct floor {
	int count;
	double at_s[COURSE_SPANS + 1], level[COURSE_SPANS + 1];
};

static void join(struct span *span, struct span later)
{
	if (!later.is_used)
		return;

	double high = span->is_used ? fmax(span->high, later.high) : later.high;

	if (!span->is_used || later.low < span->low)
		*span = later;
	span->high = high;
}

static void double_spans(struct course *course)
{
	for (int i = 1; i < COURSE_SPANS; i++) {
		join(&course->spans[i / 2], course->spans[i]);
		course->spans[i].is_used = false;
	}
	course->span_s *= 2;
}

void course_begin(struct course *course, double at_s, double level)
{
	*course = (struct course){ .first_s = at_s, .last_s = at_s, .span_s = FIRST_SPAN_S };
	course_add(course, at_s, level);
}

void course_add(struct course *course, double at_s, double level)
{
	at_s = fmax(at_s, course->last_s);
	while (at_s - course->first_s >= course->span_s * COURSE_SPANS)
		double_spans(course);
	join(&course->spans[(int)((at_s - course->first_s) / course->span_s) % COURSE_SPANS],
	     (struct span){ .is_used = true, .low = level, .low_s = at_s, .high = level });
	course->last_s = at_s;
	course->last = level;
}

static struct floor floor_of(const struct course *course)
{
	struct floor floor = { 0 };

	for (const struct span *span = course->spans; span < course->spans + COURSE_SPANS; span++) {
		if (span->is_used) {
			floor.at_s[floor.count] = span->low_s;
			floor.level[floor.count++] = span->low;
		}
	}
	floor.at_s[floor.count] = course->last_s;
	floor.level[floor.count++] = course->last;
	for (int i = floor.count - 1; i > 0; i--)
		floor.level[i - 1] = fmin(floor.level[i - 1], floor.level[i]);
	return floor;
}

static double floor_at(const struct floor *floor, double at_s)
{
	for (int i = 1; i < floor->count; i++)
		if (floor->at_s[i] > at_s)
			return floor->level[i - 1] + (floor->level[i] - floor->level[i - 1]) *
							     (at_s - floor->at_s[i - 1]) /
							     (floor->at_s[i] - floor->at_s[i - 1]);
	return floor->level[floor->count - 1];
}

static double deepest_fall(const struct course *course)
{
	double high = -INFINITY, fall = 0;

	for (const struct span *span = course->spans; span < course->spans + COURSE_SPANS; span++) {
		if (span->is_used) {
			fall = fmax(fall, high - span->low);
			high = fmax(high, span->high);
		}
	}
	return fmax(fall, high - course->last);
}

bool course_rises_steadily(const struct course *course, struct rise *rise)
{
	struct floor floor = floor_of(course);
	double whole = course->last - floor.level[0];
	int onset = 0, steps = 0;

	while (onset + 1 < floor.count &&
	       floor.level[onset + 1] <= floor.level[0] + whole * STILL_FLAT)
		onset++;
	for (int i = onset + 1; i < floor.count; i++)
		steps += floor.level[i] > floor.level[i - 1];
	*rise = (struct rise){ .from = floor.level[onset],
			       .to = course->last,
			       .seconds = course->last_s - floor.at_s[onset] };
	if (steps < QUARTERS || deepest_fall(course) > whole * MOST_GIVEN_BACK ||
	    rise->seconds < (course->last_s - course->first_s) / QUARTERS)
		return false;
	for (int quarter = 1; quarter <= QUARTERS; quarter++) {
		double end_s = floor.at_s[onset] + rise->seconds * quarter / QUARTERS;
		double gain =
			floor_at(&floor, end_s) -
			floor_at(&floor, fmax(end_s - rise->seconds / QUARTERS, floor.at_s[onset]));

		if (gain < whole * (quarter == QUARTERS ? LEAST_IN_THE_LAST : LEAST_IN_A_QUARTER))
			return false;
	}
	return true;
}
