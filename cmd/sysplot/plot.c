#include "plot.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/clock.h"

/* A top chart has those with the greatest totals, then those of the rest with the highest peaks. */
#define TOP_BY_TOTAL 8
#define TOP_BY_PEAK 4

void plot_init(struct plot *plot, int64_t from_ns, int64_t to_ns)
{
	*plot = (struct plot){ .from_ns = from_ns, .to_ns = MAX(to_ns, from_ns + 1) };
	for (const struct chart_type *type = chart_types; type->name; type++)
		if (!type->page_only)
			chart_init(&LIST_ADD(&plot->charts)->chart, type);
}

void plot_free(struct plot *plot)
{
	LIST_EACH(plotted, &plot->charts) {
		LIST_EACH(course, &plotted->courses)
			free(course->points.items);
		free(plotted->courses.items);
		chart_free(&plotted->chart);
	}
	LIST_EACH(event, &plot->events)
		free(event->text);
	free(plot->charts.items);
	free(plot->events.items);
}

double plot_place(const struct plot *plot, int64_t wall_ns)
{
	double place = (double)(wall_ns - plot->from_ns) / (double)(plot->to_ns - plot->from_ns);

	return fmin(fmax(place, 0), 1) * PLOT_COLUMNS;
}

int64_t plot_time(const struct plot *plot, int column)
{
	return plot->from_ns +
	       (int64_t)((double)(plot->to_ns - plot->from_ns) * column / PLOT_COLUMNS);
}

/* It is the last or a new one, unless the clock went back. */
static struct point *point_at(struct course *course, int column)
{
	size_t at = course->points.count;

	while (at && course->points.items[at - 1].column > column)
		at--;
	if (at && course->points.items[at - 1].column == column)
		return &course->points.items[at - 1];
	for (struct point *last = LIST_ADD(&course->points); last > course->points.items + at;
	     last--)
		last[0] = last[-1];
	course->points.items[at] = (struct point){ .column = column };
	return &course->points.items[at];
}

static void spread(struct plotted *plotted, int column, double seconds)
{
	plotted->seconds[column] += seconds;
	plotted->all_seconds += seconds;
	LIST_EACH(number, &plotted->chart.fed) {
		double figure = plotted->chart.series.items[*number].pending;
		struct course *course = &plotted->courses.items[*number];
		struct point *point = point_at(course, column);

		point->peak = fmaxf(point->peak, (float)figure);
		point->area += figure * seconds;
		point->seconds += seconds;
		course->area += figure * seconds;
		course->seconds += seconds;
	}
}

static void note_peaks(struct plotted *plotted, int64_t wall_ns)
{
	while (plotted->courses.count < plotted->chart.series.count)
		LIST_ADD(&plotted->courses)->peak = -1;
	LIST_EACH(number, &plotted->chart.fed) {
		double figure = plotted->chart.series.items[*number].pending;
		struct course *course = &plotted->courses.items[*number];

		if (figure > course->peak) {
			course->peak = figure;
			course->peak_ns = wall_ns;
		}
	}
}

void plot_add(struct plot *plot, const struct delta *delta)
{
	double start = plot_place(plot, delta->end.wall_ns - delta->covered_ns);
	double end = plot_place(plot, delta->end.wall_ns);
	double column_s = clock_seconds(plot->to_ns - plot->from_ns) / PLOT_COLUMNS;

	plot->host = delta->host;
	LIST_EACH(plotted, &plot->charts) {
		if (!chart_feed(&plotted->chart, delta))
			continue;
		note_peaks(plotted, delta->end.wall_ns);
		for (int column = (int)start; column < end; column++)
			spread(plotted, column,
			       (fmin(end, column + 1) - fmax(start, column)) * column_s);
		chart_end_interval(&plotted->chart);
	}
}

static void add_track(track_list *tracks, const struct plotted *plotted, size_t number)
{
	const struct course *course = &plotted->courses.items[number];
	bool top = plotted->chart.type->kind == CHART_TOP;
	struct track *track = LIST_ADD(tracks);

	track->name = intern_key(&plotted->chart.names, number);
	track->apart = plotted->chart.series.items[number].apart;
	track->mean = course->area / (top ? plotted->all_seconds : course->seconds);
	track->peak = course->peak;
	track->peak_ns = course->peak_ns;
	for (int column = 0; column < PLOT_COLUMNS; column++)
		track->means[column] = track->peaks[column] =
			top && plotted->seconds[column] > 0 ? 0 : NAN;
	LIST_EACH(point, &course->points) {
		track->means[point->column] =
			point->area / (top ? plotted->seconds[point->column] : point->seconds);
		track->peaks[point->column] = point->peak;
	}
}

static void add_top_tracks(track_list *tracks, const struct plotted *plotted)
{
	bool *taken = mem_alloc(plotted->courses.count, sizeof(*taken));

	for (int rank = 0; rank < TOP_BY_TOTAL + TOP_BY_PEAK; rank++) {
		size_t best = SIZE_MAX;
		double best_score = 0;

		for (size_t i = 0; i < plotted->courses.count; i++) {
			const struct course *course = &plotted->courses.items[i];
			double score = rank < TOP_BY_TOTAL ? course->area : course->peak;

			if (!taken[i] && score > best_score) {
				best = i;
				best_score = score;
			}
		}
		if (best == SIZE_MAX)
			break;
		taken[best] = true;
		add_track(tracks, plotted, best);
	}
	free(taken);
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(((const struct track *)a)->name, ((const struct track *)b)->name);
}

track_list plot_tracks(const struct plotted *plotted)
{
	track_list tracks = { 0 };

	if (plotted->chart.type->kind == CHART_TOP)
		add_top_tracks(&tracks, plotted);
	else
		for (size_t i = 0; i < plotted->courses.count; i++)
			add_track(&tracks, plotted, i);
	if (plotted->chart.type->kind == CHART_HEAT && tracks.count)
		qsort(tracks.items, tracks.count, sizeof(*tracks.items), by_name);
	return tracks;
}
