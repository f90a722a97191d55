#include "incident/search.h"

#include <inttypes.h>
#include <sys/param.h>

#include "archive/parts.h"
#include "history/replay.h"

#define INTERVALS_A_STEP 500
/* So many intervals on each side of the peak are asked for the culprit. */
#define REACH 15
/* A silence is a gap if it is this many beats long, and no slower recorder may be behind it. */
#define MISSED_BEATS 3

void incident_search_begin(struct incident_search *search, const struct range *range,
			   const struct thresholds *thresholds)
{
	uint64_t sections = checklist_needs.sections & archive_sections(ARCHIVE_SYSTEM);

	*search = (struct incident_search){ .episodes.thresholds = thresholds,
					    .span = NO_TIME_SPAN,
					    .range = *range };
	/* So that a culprit which lived between two samples is named, and not its parent. */
	search->range.keeps_last_rows = true;
	search->replay = replay_open(&search->range, sections | NEED(SECTION_SYSTEM), 0, NULL);
	delta_init(&search->delta);
}

static struct checklist judge(struct incident_search *search, const struct step *step)
{
	delta_between(&search->delta, step->before, step->now);
	return checklist_make(&(struct check_input){ .delta = &search->delta,
						     .thresholds = search->episodes.thresholds });
}

static void take_interval(struct incident_search *search, const struct step *step)
{
	struct checklist checklist = judge(search, step);

	episodes_add(&search->episodes, &search->delta, &checklist);
	checklist_free(&checklist);
	if (search->span.first_ns == GAP)
		search->first_length_ns = search->delta.covered_ns;
	time_span_include(&search->span, step->before->at.wall_ns);
	time_span_include(&search->span, step->now->at.wall_ns);
	if (!step->hole)
		search->beat_ns = search->delta.covered_ns;
}

/* They are nearly so: a note is written before the sample that ends its interval. */
static void put_in_order(incident_list *list)
{
	for (size_t i = 1; i < list->count; i++)
		for (size_t place = i;
		     place && list->items[place - 1].start_ns > list->items[place].start_ns;
		     place--)
			SWAP(list->items[place - 1], list->items[place]);
}

/* Unless a gap or a reboot tells of it already. */
static void add_if_long(struct incident_search *search, struct incident gap)
{
	incident_list *incidents = &search->episodes.incidents;

	LIST_EACH(known, incidents)
		if ((known->kind == INCIDENT_GAP || known->kind == INCIDENT_REBOOT) &&
		    known->start_ns < gap.end_ns && known->end_ns > gap.start_ns)
			return;
	gap.kind = INCIDENT_GAP;
	if (gap.end_ns - gap.start_ns > MAX(MISSED_BEATS * search->beat_ns, REPLAY_SURE_HOLE_NS))
		*LIST_ADD(incidents) = gap;
}

/* A replay tells of a gap only between intervals of the range. But a day is not quiet because its
 * recorder was dead for most of it. */
static void add_outer_gaps(struct incident_search *search)
{
	const struct range *range = &search->range;
	struct time_span seen = search->span, all = range->files.span;

	add_if_long(search, (struct incident){ .start_ns = seen.first_ns,
					       .end_ns = seen.first_ns + search->first_length_ns });
	if (all.first_ns < range->from_ns)
		add_if_long(search, (struct incident){ .start_ns = range->from_ns,
						       .end_ns = seen.first_ns });
	if (all.last_ns > range->to_ns || search->expects_present)
		add_if_long(search, (struct incident){ .start_ns = seen.last_ns,
						       .end_ns = MIN(range->to_ns,
								     clock_now_ns(CLOCK_REALTIME)),
						       .goes_on = true });
}

static bool is_all_silent(const struct incident_search *search)
{
	int64_t last_ns = search->range.files.span.last_ns;

	return search->expects_present && last_ns != GAP && last_ns < search->range.from_ns;
}

static bool scan(struct incident_search *search, struct error *error)
{
	if (is_all_silent(search)) {
		search->span.first_ns = search->span.last_ns = search->range.files.span.last_ns;
		add_outer_gaps(search);
		return search->is_blaming = true;
	}
	for (int left = INTERVALS_A_STEP; left; left--) {
		struct step step = replay_next(search->replay, error);

		if (step.kind == STEP_FAILED)
			return false;
		if (step.kind == STEP_END) {
			search->is_blaming = true;
			search->episodes.open.count = 0;
			add_outer_gaps(search);
			put_in_order(&search->episodes.incidents);
			replay_want(search->replay,
				    checklist_needs.sections | NEED(SECTION_SYSTEM));
			return replay_was_whole(search->replay, error);
		}
		episodes_mark(&search->episodes, &step);
		if (step.kind == STEP_INTERVAL)
			take_interval(search, &step);
	}
	return true;
}

/* The same trouble in an interval near the peak, seen with its processes. */
struct witness {
	struct check check;
	int64_t distance_ns;
};

typedef LIST(struct witness) witness_list;

static witness_list call_witnesses(struct incident_search *search, struct incident *incident)
{
	int64_t reach_ns = REACH * incident->peak_length_ns;
	int64_t to_ns = MIN(incident->end_ns, incident->peak_ns + reach_ns);
	witness_list witnesses = { 0 };
	struct error ignored; /* without processes, an incident is told without a culprit */

	replay_seek(search->replay, MAX(incident->start_ns, incident->peak_ns - reach_ns));
	for (int64_t at_ns = 0; at_ns < to_ns;) {
		struct step step = replay_next(search->replay, &ignored);

		if (step.kind == STEP_END || step.kind == STEP_FAILED)
			break;
		if (step.kind != STEP_INTERVAL || (at_ns = step.now->at.wall_ns) > to_ns)
			continue;

		struct checklist checklist = judge(search, &step);
		struct witness witness = { .distance_ns = imaxabs(at_ns - incident->peak_ns) };

		incident->has_processes |= search->delta.sections[SECTION_PROCESS].collected;
		if (episodes_match(incident, &checklist, search->episodes.thresholds,
				   &witness.check))
			*LIST_ADD(&witnesses) = witness;
		checklist_free(&checklist);
	}
	return witnesses;
}

static size_t count_agreeing(const witness_list *witnesses, const struct witness *witness)
{
	const struct culprit *named = check_first_culprit(&witness->check);
	size_t count = 0;

	LIST_EACH(other, witnesses) {
		const struct culprit *also = check_first_culprit(&other->check);

		count += named && also && text_compare(named->name, also->name) == 0;
	}
	return count;
}

/* Whoever came first in most intervals is the culprit: one interval may belong to a bystander. */
static void blame(struct incident_search *search, struct incident *incident)
{
	witness_list witnesses = call_witnesses(search, incident);
	struct witness *best = NULL, *peak = NULL;
	size_t most = 0;

	LIST_EACH(witness, &witnesses) {
		size_t votes = count_agreeing(&witnesses, witness);

		if (votes > most ||
		    (best && votes == most && witness->distance_ns < best->distance_ns))
			best = witness, most = votes;
		if (!witness->distance_ns)
			peak = witness;
	}
	if (peak)
		SWAP(incident->check, peak->check);
	if (best && best != peak) {
		SWAP(incident->check.culprits, best->check.culprits);
		SWAP(incident->check.further, best->check.further);
	}
	LIST_EACH(witness, &witnesses)
		check_free(&witness->check);
	free(witnesses.items);
}

bool incident_search_step(struct incident_search *search, struct error *error)
{
	incident_list *incidents = &search->episodes.incidents;

	if (!search->is_blaming) {
		search->done = !scan(search, error);
		return !search->done;
	}
	search->done = search->blamed == incidents->count;
	if (!search->done && incident_is_trouble(&incidents->items[search->blamed++]))
		blame(search, &incidents->items[search->blamed - 1]);
	return true;
}

bool incident_search_finish(struct incident_search *search, struct error *error)
{
	while (!search->done)
		if (!incident_search_step(search, error))
			return false;
	return true;
}

void incident_search_free(struct incident_search *search)
{
	if (search->replay)
		delta_free(&search->delta);
	replay_close(search->replay);
	episodes_free(&search->episodes);
	*search = (struct incident_search){ 0 };
}
