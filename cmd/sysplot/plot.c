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
		LIST_ADD(&plot->charts)->type = type;
}

void plot_free(struct plot *plot)
{
	LIST_EACH(chart, &plot->charts) {
		LIST_EACH(series, &chart->series)
			free(series->points.items);
		free(chart->series.items);
		free(chart->fed.items);
		intern_free(&chart->names);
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

static struct series *series_for(struct chart *chart, const char *name)
{
	size_t number = intern_string(&chart->names, name);

	if (number == chart->series.count)
		*LIST_ADD(&chart->series) = (struct series){ .peak = -1, .pending = NAN };
	if (isnan(chart->series.items[number].pending)) {
		*LIST_ADD(&chart->fed) = number;
		chart->series.items[number].pending = 0;
	}
	return &chart->series.items[number];
}

void chart_add(struct chart *chart, const char *name, double value)
{
	if (isfinite(value))
		series_for(chart, name)->pending += value;
}

void chart_add_apart(struct chart *chart, const char *name, double value)
{
	chart_add(chart, name, value);
	if (isfinite(value))
		series_for(chart, name)->apart = true;
}

void chart_add_greatest(struct chart *chart, const char *name, double value)
{
	struct series *series = isfinite(value) ? series_for(chart, name) : NULL;

	if (series)
		series->pending = fmax(series->pending, value);
}

/* It is the last or a new one, unless the clock went back. */
static struct point *point_at(struct series *series, int column)
{
	size_t at = series->points.count;

	while (at && series->points.items[at - 1].column > column)
		at--;
	if (at && series->points.items[at - 1].column == column)
		return &series->points.items[at - 1];
	for (struct point *last = LIST_ADD(&series->points); last > series->points.items + at;
	     last--)
		last[0] = last[-1];
	series->points.items[at] = (struct point){ .column = column };
	return &series->points.items[at];
}

static void spread(struct chart *chart, int column, double seconds)
{
	chart->seconds[column] += seconds;
	chart->all_seconds += seconds;
	LIST_EACH(number, &chart->fed) {
		struct series *series = &chart->series.items[*number];
		struct point *point = point_at(series, column);

		point->peak = fmaxf(point->peak, (float)series->pending);
		point->area += series->pending * seconds;
		point->seconds += seconds;
		series->area += series->pending * seconds;
		series->seconds += seconds;
	}
}

static bool was_collected(const struct chart_type *type, const struct delta *delta)
{
	for (int id = 0; id < SECTION_COUNT; id++)
		if (type->needs & NEED(id) && delta->sections[id].collected)
			return true;
	return false;
}

void plot_add(struct plot *plot, const struct delta *delta)
{
	double start = plot_place(plot, delta->end.wall_ns - delta->covered_ns);
	double end = plot_place(plot, delta->end.wall_ns);
	double column_s = clock_seconds(plot->to_ns - plot->from_ns) / PLOT_COLUMNS;

	plot->host = delta->host;
	LIST_EACH(chart, &plot->charts) {
		if (!was_collected(chart->type, delta))
			continue;
		chart->type->feed(chart, delta);
		for (int column = (int)start; column < end; column++)
			spread(chart, column,
			       (fmin(end, column + 1) - fmax(start, column)) * column_s);
		LIST_EACH(number, &chart->fed) {
			struct series *series = &chart->series.items[*number];

			if (series->pending > series->peak) {
				series->peak = series->pending;
				series->peak_ns = delta->end.wall_ns;
			}
			series->pending = NAN;
		}
		chart->fed.count = 0;
	}
}

static void add_track(track_list *tracks, const struct chart *chart, size_t number)
{
	const struct series *series = &chart->series.items[number];
	bool top = chart->type->kind == CHART_TOP;
	struct track *track = LIST_ADD(tracks);

	track->name = intern_key(&chart->names, number);
	track->apart = series->apart;
	track->mean = series->area / (top ? chart->all_seconds : series->seconds);
	track->peak = series->peak;
	track->peak_ns = series->peak_ns;
	for (int column = 0; column < PLOT_COLUMNS; column++)
		track->means[column] = track->peaks[column] =
			top && chart->seconds[column] > 0 ? 0 : NAN;
	LIST_EACH(point, &series->points) {
		track->means[point->column] =
			point->area / (top ? chart->seconds[point->column] : point->seconds);
		track->peaks[point->column] = point->peak;
	}
}

static void add_top_tracks(track_list *tracks, const struct chart *chart)
{
	bool *taken = mem_alloc(chart->series.count, sizeof(*taken));

	for (int rank = 0; rank < TOP_BY_TOTAL + TOP_BY_PEAK; rank++) {
		size_t best = SIZE_MAX;
		double best_score = 0;

		for (size_t i = 0; i < chart->series.count; i++) {
			const struct series *series = &chart->series.items[i];
			double score = rank < TOP_BY_TOTAL ? series->area : series->peak;

			if (!taken[i] && score > best_score) {
				best = i;
				best_score = score;
			}
		}
		if (best == SIZE_MAX)
			break;
		taken[best] = true;
		add_track(tracks, chart, best);
	}
	free(taken);
}

static int by_name(const void *a, const void *b)
{
	return strverscmp(((const struct track *)a)->name, ((const struct track *)b)->name);
}

track_list chart_tracks(const struct chart *chart)
{
	track_list tracks = { 0 };

	if (chart->type->kind == CHART_TOP)
		add_top_tracks(&tracks, chart);
	else
		for (size_t i = 0; i < chart->series.count; i++)
			add_track(&tracks, chart, i);
	if (chart->type->kind == CHART_HEAT && tracks.count)
		qsort(tracks.items, tracks.count, sizeof(*tracks.items), by_name);
	return tracks;
}
