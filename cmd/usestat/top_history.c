/* The browser's intervals, from an archive. */
#include <sys/param.h>

#include "base/clock.h"
#include "top.h"

void history_close(struct timeline *time)
{
	incident_search_free(&time->search);
	replay_close(time->replay);
	time->replay = NULL;
	range_free(&time->range);
	time->range = (struct range){ 0 };
}

/* --from is only where the browser starts. */
bool history_open(struct timeline *time, const struct range *typed, struct error *error)
{
	history_close(time);
	time->range = (struct range){
		.path = typed->path, .from = typed->from, .to = typed->to, .keeps_last_rows = true
	};
	if (!range_settle(&time->range, error))
		return false;
	time->range.from = NULL;
	time->range.from_ns = time->replayed_ns = 0;
	time->replay = replay_open(&time->range, 0, NEED(SECTION_SYSTEM), NULL);
	return true;
}

static void seek(struct timeline *time, int64_t wall_ns)
{
	replay_want(time->replay, replay_sections(time->needs) | checklist_needs.sections);
	replay_seek(time->replay, wall_ns);
	time->replayed_ns = 0;
}

/* False at the end, and then the error says so. */
static bool next_interval(struct timeline *time, struct step *step, struct error *error)
{
	do {
		*step = replay_next(time->replay, error);
	} while (step->kind != STEP_INTERVAL && step->kind != STEP_END &&
		 step->kind != STEP_FAILED);
	time->replayed_ns = step->kind == STEP_INTERVAL ? step->now->at.wall_ns : 0;
	if (step->kind == STEP_END)
		return fail(error, "%s ends here", time->range.to ? "the range" : "the archive");
	return step->kind == STEP_INTERVAL;
}

/* Shows the intervals that come next, for the width, if the first ends by `limit_ns`. */
static bool load(struct timeline *time, int64_t limit_ns, struct error *error)
{
	struct step step;
	struct error ended;

	if (!next_interval(time, &step, error))
		return false;
	if (step.now->at.wall_ns > limit_ns)
		return fail(error, "the archive begins here");

	delta_clear(&time->delta);
	do {
		delta_between(&time->scratch, step.before, step.now);
		delta_merge(&time->delta, &time->scratch, UINT64_MAX);
	} while (time->delta.covered_ns + time->scratch.covered_ns / 2 < time->width_ns &&
		 next_interval(time, &step, &ended) && step.now->at.wall_ns <= limit_ns &&
		 step.before->at.wall_ns < time->delta.start_wall_ns + time->width_ns);
	live_stop(time);
	time->is_paused |= time->is_live;
	time->is_live = time->is_starting = false;
	return true;
}

/* For when a gap or a reboot may lie between: it looks ever further back. */
static bool go_before(struct timeline *time, int64_t wall_ns, struct error *error)
{
	int64_t first_ns = time->range.files.span.first_ns, start_ns = 0, end_ns = 0;
	struct step step;

	wall_ns = MIN(wall_ns, MIN(time->range.files.span.last_ns, time->range.to_ns));
	for (int64_t back_ns = 60 * NS_PER_S; !end_ns; back_ns *= 4) {
		seek(time, wall_ns - back_ns);
		while (next_interval(time, &step, error) && step.now->at.wall_ns <= wall_ns) {
			start_ns = step.before->at.wall_ns;
			end_ns = step.now->at.wall_ns;
		}
		if (!end_ns && wall_ns - back_ns <= first_ns)
			return step.kind == STEP_FAILED ? false
							: fail(error, "the archive begins here");
	}
	seek(time, MIN(start_ns, end_ns - time->width_ns));
	return load(time, end_ns, error);
}

bool history_go(struct timeline *time, int64_t wall_ns, struct error *error)
{
	seek(time, wall_ns);
	return load(time, INT64_MAX, error) || go_before(time, wall_ns, error);
}

bool history_go_on(struct timeline *time, struct error *error)
{
	if (time->replayed_ns != time->delta.end.wall_ns)
		seek(time, time->delta.end.wall_ns);
	return load(time, INT64_MAX, error);
}

bool history_go_back(struct timeline *time, struct error *error)
{
	int64_t start_ns = time->delta.start_wall_ns;

	if (time->is_live)
		return go_before(time, INT64_MAX, error);
	seek(time, start_ns - (time->width_ns ? time->width_ns : time->delta.covered_ns));
	if (!load(time, start_ns, error))
		return go_before(time, start_ns, error);
	/* After a gap, which is one long interval, that went back too far. */
	return time->width_ns || time->delta.end.wall_ns == start_ns ||
	       go_before(time, start_ns, error);
}

int64_t history_place_of(const struct incident *incident)
{
	return incident_is_trouble(incident) ? incident->peak_ns - incident->peak_length_ns
					     : incident->start_ns;
}

/* A day more than is asked for spares most later calls a new search. */
void history_search_from(struct timeline *time, int64_t wall_ns)
{
	struct range range = time->range;

	if (time->search.replay && time->search.range.from_ns <= MAX(wall_ns, 0))
		return;
	if (wall_ns - NS_PER_DAY > MAX(range.files.span.first_ns, 0))
		range.from_ns = wall_ns - NS_PER_DAY;
	incident_search_free(&time->search);
	incident_search_begin(&time->search, &range, time->thresholds);
}

const struct incident *history_find_incident(const struct timeline *time, int64_t wall_ns,
					     int direction)
{
	const struct incident *found = NULL;

	LIST_EACH(incident, &time->search.episodes.incidents) {
		int64_t place_ns = history_place_of(incident);

		if (COMPARE(place_ns, wall_ns) == direction &&
		    (!found || COMPARE(history_place_of(found), place_ns) == direction))
			found = incident;
	}
	return found;
}
