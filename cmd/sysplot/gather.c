/* Fills a plot from a range of history: its figures, restarts, holes and notes. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"
#include "plot.h"

static void add_event(struct plot *plot, const struct step *step)
{
	if (step->kind == STEP_NOTE) {
		*LIST_ADD(&plot->events) = (struct plot_event){ .start_ns = step->note_ns,
								.end_ns = step->note_ns,
								.restart = false,
								.text = mem_string(step->note) };
		return;
	}

	const struct moment *start = &step->before->at, *end = &step->now->at;

	if (step->kind == STEP_RESTART)
		*LIST_ADD(&plot->events) = (struct plot_event){ .start_ns = start->wall_ns,
								.end_ns = end->wall_ns,
								.restart = true,
								.text = mem_string("Restart") };
	else if (step->hole)
		*LIST_ADD(&plot->events) = (struct plot_event){
			.start_ns = start->wall_ns,
			.end_ns = end->wall_ns,
			.restart = false,
			.text = mem_format(
				"No samples for %s; the shaded figures are averages",
				clock_length_words(end->steady_ns - start->steady_ns).text)
		};
}

static int earliest_first(const void *a, const void *b)
{
	return COMPARE(((const struct plot_event *)a)->start_ns,
		       ((const struct plot_event *)b)->start_ns);
}

static void take_figures(void *plot, const struct step *step, const struct delta *delta)
{
	(void)step;
	if (delta)
		plot_add(plot, delta);
}

static void take_figures_and_events(void *plot, const struct step *step, const struct delta *delta)
{
	add_event(plot, step);
	take_figures(plot, step, delta);
}

bool plot_gather(struct plot *plot, struct walk *walk, struct error *error)
{
	const struct range *range = walk->range;
	uint64_t needs = 0;

	plot_init(plot, MAX(range->from_ns, range->files.span.first_ns),
		  MIN(range->to_ns, range->files.span.last_ns));
	LIST_EACH(plotted, &plot->charts)
		needs |= plotted->chart.type->needs;
	if (!walk_part(walk, ARCHIVE_SYSTEM, needs, take_figures_and_events, plot, error))
		return false;
	if (walk_has_part(walk, ARCHIVE_TASKS) &&
	    !walk_part(walk, ARCHIVE_TASKS, needs, take_figures, plot, error))
		error_print(error);
	if (plot->events.count)
		qsort(plot->events.items, plot->events.count, sizeof(struct plot_event),
		      earliest_first);
	return true;
}
