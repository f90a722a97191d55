/* The browser's intervals, from the live system. */
#include <sys/param.h>

#include "base/clock.h"
#include "top.h"

#define FIRST_FRAME_NS (250 * NS_PER_MS)

void live_stop(struct timeline *time)
{
	sampler_free(time->sampler);
	time->sampler = NULL;
}

/* Sockets cost too much to read for the checks alone, which look at them after a finding. */
void live_start(struct timeline *time)
{
	static const struct sampler_pace kept_by_the_browser = { 0 };
	struct error never;

	live_stop(time);
	time->sampled = time->needs;
	time->sampler = sampler_new(&kept_by_the_browser);
	time->procfs = (struct procfs_collector){ .request.needs = time->needs };
	time->procfs.request.needs.sections |= checklist_needs.sections;
	time->names = (struct names_collector){ .needs = &time->procfs.request.needs };
	time->sockets = (struct sockets_collector){ .reader.sections = time->needs.sections &
								       (NEED(SECTION_CONNECTION) |
									NEED(SECTION_LISTENER)),
						    .optional = true };
	sampler_add(time->sampler, procfs_collector(&time->procfs), &never);
	sampler_add(time->sampler, names_collector(&time->names), &never);
	if (time->sockets.reader.sections)
		sampler_add(time->sampler, sockets_collector(&time->sockets), &never);
	if (!time->is_live) {
		episodes_free(&time->seen_live);
		time->live_since_ns = clock_now_ns(CLOCK_REALTIME);
	}
	time->is_live = time->is_starting = true;
	time->due_ns = 0;
}

bool live_is_outdated(const struct timeline *time)
{
	return time->needs.sections != time->sampled.sections ||
	       time->needs.details != time->sampled.details;
}

bool live_tick(struct timeline *time, struct error *error)
{
	if (live_is_outdated(time))
		live_start(time);

	struct step step = sampler_take(time->sampler, error);

	time->is_starting = step.kind != STEP_INTERVAL;
	time->due_ns = time->is_starting
			       ? clock_monotonic_ns() + MIN(time->interval_ns, FIRST_FRAME_NS)
			       : signals_next_deadline(time->due_ns, time->interval_ns);
	if (step.kind == STEP_INTERVAL)
		delta_between(&time->delta, step.before, step.now);
	return step.kind != STEP_FAILED;
}
