#include "timeline.h"

#include <inttypes.h>
#include <sys/param.h>

/* The fine pieces reach so many intervals beyond an incident, or half its length if that is more.
 */
#define MARGIN_INTERVALS 12
#define SLIVERS 50

struct timeline timeline_make(struct time_span span, const incident_list *incidents, int64_t coarse,
			      int64_t fine)
{
	return (struct timeline){ .incidents = incidents,
				  .from_ns = span.first_ns,
				  .coarse = coarse,
				  .coarse_ns = (span.last_ns - span.first_ns) / coarse,
				  .per_incident =
					  MAX(fine / (int64_t)MAX(incidents->count, 1), 1) };
}

static bool is_landmark(const struct incident *incident, int64_t at_ns, int64_t within_ns)
{
	return imaxabs(incident->start_ns - at_ns) <= within_ns ||
	       imaxabs(incident->end_ns - at_ns) <= within_ns ||
	       imaxabs(incident->peak_ns - at_ns) <= within_ns ||
	       imaxabs(incident->peak_ns - incident->peak_length_ns - at_ns) <= within_ns;
}

/* The length from which a piece is cut at this sample. */
static int64_t wanted_ns(const struct timeline *timeline, int64_t at_ns, int64_t interval_ns)
{
	int64_t least_ns = timeline->coarse_ns;

	LIST_EACH(incident, timeline->incidents) {
		int64_t length_ns = incident->end_ns - incident->start_ns;
		int64_t margin_ns = MAX(length_ns / 2,
					MARGIN_INTERVALS * MIN(interval_ns, timeline->coarse_ns));

		if (is_landmark(incident, at_ns, interval_ns / 2))
			return 0;
		if (at_ns >= incident->start_ns - margin_ns &&
		    at_ns <= incident->end_ns + margin_ns)
			least_ns =
				MIN(least_ns, (length_ns + 2 * margin_ns) / timeline->per_incident);
	}
	return least_ns;
}

/* Time that no interval covers is cut evenly, since a clock that is set back may yet come to it. */
static void bridge(struct timeline *timeline, int64_t from_ns, int64_t to_ns, int64_t interval_ns)
{
	int64_t step_ns =
		MAX(MAX(timeline->coarse_ns, interval_ns), (to_ns - from_ns) / timeline->coarse);

	while ((from_ns += step_ns) < to_ns - step_ns / 2)
		*LIST_ADD(&timeline->edges) = from_ns;
	*LIST_ADD(&timeline->edges) = to_ns;
	timeline->is_open = false;
}

void timeline_extend(struct timeline *timeline, int64_t start_ns, int64_t end_ns)
{
	int64_t interval_ns = end_ns - start_ns;

	if (!timeline->edges.count)
		*LIST_ADD(&timeline->edges) =
			timeline->from_ns < start_ns - interval_ns ? timeline->from_ns : start_ns;

	int64_t last_ns = timeline->edges.items[timeline->edges.count - 1];

	if (end_ns <= last_ns)
		return;
	if (start_ns - interval_ns / 2 > last_ns)
		bridge(timeline, last_ns, start_ns, interval_ns);
	timeline->edges.count -= timeline->is_open;

	int64_t length_ns = end_ns - timeline->edges.items[timeline->edges.count - 1];

	*LIST_ADD(&timeline->edges) = end_ns;
	timeline->is_open = length_ns < wanted_ns(timeline, end_ns, interval_ns);
}

size_t timeline_find(const struct timeline *timeline, int64_t wall_ns)
{
	size_t low = 0, high = timeline_pieces(timeline);

	while (low + 1 < high) {
		size_t middle = (low + high) / 2;

		*(timeline->edges.items[middle] <= wall_ns ? &low : &high) = middle;
	}
	return low;
}

bool timeline_is_troubled(const struct timeline *timeline, size_t piece)
{
	int64_t middle_ns = (timeline->edges.items[piece] + timeline->edges.items[piece + 1]) / 2;

	LIST_EACH(incident, timeline->incidents)
		if (incident_is_trouble(incident) && incident->start_ns < middle_ns &&
		    middle_ns < incident->end_ns)
			return true;
	return false;
}

int64_t timeline_shared_ns(const struct timeline *timeline, size_t piece, int64_t start_ns,
			   int64_t end_ns)
{
	int64_t from_ns = timeline->edges.items[piece], to_ns = timeline->edges.items[piece + 1];
	int64_t shared_ns = MIN(end_ns, to_ns) - MAX(start_ns, from_ns);

	return shared_ns > MIN(end_ns - start_ns, to_ns - from_ns) / SLIVERS ? shared_ns : 0;
}
