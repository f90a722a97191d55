/* The charts drawn one below another, on one axis of time. A column is one unit wide. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "draw/svg.h"
#include "plot.h"

#define LEFT 130
#define RIGHT (LEFT + PLOT_COLUMNS)
#define GRAPH_HEIGHT 120
#define NAME_CELLS 16
#define HEAT_LEVELS 10
#define TIP_COLUMNS 9
#define TIP_TRACKS 16
#define MAX_EVENTS 100

/* One chart being drawn. */
struct panel {
	struct buf *out;
	const struct plot *plot;
	const struct chart_type *type;
	track_list tracks;
	double top, height, scale;
};

struct figure {
	char text[32];
};

static struct figure figure_of(double value)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text),
		 value >= 100 ? "%.0f"
		 : value >= 1 ? "%.3g"
			      : "%.2g",
		 value < 0.005 ? 0 : value);
	return figure;
}

static bool is_heat(const struct chart_type *type)
{
	return type->kind == CHART_HEAT || type->kind == CHART_TOP;
}

/* The least round number that is above every peak and parts into quarters well. */
static double scale_for(const struct panel *panel)
{
	static const double steps[] = { 1, 2, 4, 6, 8, 10 };
	double peak = 0.1;
	size_t step = 0;

	if (panel->type->full_scale > 0)
		return panel->type->full_scale;
	LIST_EACH(track, &panel->tracks)
		peak = fmax(peak, track->peak);
	if (is_heat(panel->type))
		return peak;

	double decade = pow(10, floor(log10(peak)));
	while (step + 1 < ARRAY_LEN(steps) && steps[step] * decade < peak)
		step++;
	return steps[step] * decade;
}

static double y_of(const struct panel *panel, double value)
{
	return round((panel->top + panel->height * (1 - fmin(value / panel->scale, 1))) * 5) / 5;
}

static int64_t tick_length_ns(const struct plot *plot)
{
	static const int64_t seconds[] = { 1,	   2,	    5,	     10,      30,	60,
					   120,	   300,	    600,     900,     1800,	3600,
					   7200,   10800,   21600,   43200,   86400,	172800,
					   604800, 1209600, 2419200, 7257600, 31449600, 314496000 };
	size_t i = 0;

	while (i + 1 < ARRAY_LEN(seconds) &&
	       (plot->to_ns - plot->from_ns) / NS_PER_S > 12 * seconds[i])
		i++;
	return seconds[i] * NS_PER_S;
}

static void put_time_axis(const struct panel *panel)
{
	const struct plot *plot = panel->plot;
	int64_t length_ns = tick_length_ns(plot);
	double bottom = panel->top + panel->height;

	for (int64_t at_ns = clock_period_end(plot->from_ns - 1, length_ns); at_ns <= plot->to_ns;
	     at_ns = clock_period_end(at_ns, length_ns)) {
		double x = round(LEFT + plot_place(plot, at_ns));
		bool midnight = clock_period_end(at_ns - 1, NS_PER_DAY) == at_ns;
		struct buf label = { 0 };

		clock_put_local(&label, at_ns,
				midnight		    ? "%F"
				: length_ns < 60 * NS_PER_S ? "%T"
							    : "%R");
		svg_put_line(panel->out, x, panel->top, x, bottom + 3, "grid");
		svg_put_text(panel->out, x, bottom + 16, "dim middle", buf_string(&label), 0);
		buf_free(&label);
	}
}

/* Steps along the values, one subpath for each stretch that is known. */
static void put_steps(const struct panel *panel, const double *values, const char *classes,
		      bool filled)
{
	struct buf *out = panel->out;
	double y = NAN;

	buf_printf(out, "<path class=\"%s\" d=\"", classes);
	for (int column = 0; column <= PLOT_COLUMNS; column++) {
		double next = column == PLOT_COLUMNS || isnan(values[column])
				      ? NAN
				      : y_of(panel, values[column]);

		if (isnan(y) && !isnan(next))
			buf_printf(out, "M%d %gV%g", LEFT + column, filled ? y_of(panel, 0) : next,
				   next);
		else if (!isnan(y) && next != y)
			buf_printf(out, "H%dV%g", LEFT + column,
				   !isnan(next) ? next
				   : filled	? y_of(panel, 0)
						: y);
		y = next;
	}
	buf_puts(out, "\"/>\n");
}

/* From the top of the pile down, so that each area covers the lower part of the one before. */
static void put_stack(const struct panel *panel)
{
	for (size_t i = panel->tracks.count; i-- > 0;) {
		double sums[PLOT_COLUMNS];
		char classes[16];

		if (panel->tracks.items[i].apart)
			continue;
		for (int column = 0; column < PLOT_COLUMNS; column++) {
			sums[column] = panel->tracks.items[i].means[column];
			for (size_t below = 0; below < i; below++)
				if (!panel->tracks.items[below].apart)
					sums[column] +=
						fmax(panel->tracks.items[below].means[column], 0);
		}
		snprintf(classes, sizeof(classes), "f%zu", i % SVG_COLORS);
		put_steps(panel, sums, classes, true);
	}
}

static void put_figures(const struct panel *panel, const struct track *track, double x, double y)
{
	char *text = mem_format("mean %s, peak %s", figure_of(track->mean).text,
				figure_of(track->peak).text);
	char *tip = mem_format("peak at %s", clock_moment_words(track->peak_ns).text);

	svg_put_text(panel->out, x, y, "dim", text, 0);
	svg_put_box(panel->out,
		    (struct svg_box){
			    .x = x, .y = y - 11, .width = PICTURE_WIDTH - x - 4, .height = 14 },
		    "hot", tip);
	free(text);
	free(tip);
}

static void put_graph(const struct panel *panel)
{
	bool stacked = panel->type->kind == CHART_STACK;

	for (int quarter = 0; quarter <= 4; quarter++) {
		double y = y_of(panel, panel->scale * quarter / 4);

		svg_put_line(panel->out, LEFT, y, RIGHT, y, "grid");
		svg_put_text(panel->out, LEFT - 6, y + 4, "dim end",
			     figure_of(panel->scale * quarter / 4).text, 0);
	}
	if (stacked)
		put_stack(panel);
	for (size_t i = panel->tracks.count; i-- > 0;) {
		const struct track *track = &panel->tracks.items[i];
		double y = panel->top + 8 + 28 * (double)i;
		size_t color = track->apart ? 6 : i % SVG_COLORS;
		char classes[32];

		snprintf(classes, sizeof(classes), "line s%zu%s", color,
			 track->apart && !stacked ? " dashed" : "");
		if (!stacked || track->apart)
			put_steps(panel, track->peaks, classes, false);
		snprintf(classes, sizeof(classes), "f%zu", color);
		svg_put_box(
			panel->out,
			(struct svg_box){ .x = RIGHT + 8, .y = y - 9, .width = 4, .height = 23 },
			classes, NULL);
		svg_put_text(panel->out, RIGHT + 16, y, "", track->name, 18);
		put_figures(panel, track, RIGHT + 16, y + 13);
	}
}

static int level_of(const struct panel *panel, double value)
{
	return isnan(value)
		       ? -1
		       : (int)fmin(ceil(value / panel->scale * HEAT_LEVELS - 0.05), HEAT_LEVELS);
}

static void put_heat_level(const struct panel *panel, int level, double row_height)
{
	buf_printf(panel->out, "<path class=\"s%d\" stroke-width=\"%g\" opacity=\"%g\" d=\"",
		   level ? 1 : 6, row_height - 1,
		   level ? (double)level / HEAT_LEVELS * 0.9 + 0.1 : 0.08);
	LIST_EACH(track, &panel->tracks) {
		double y = panel->top + row_height * ((double)(track - panel->tracks.items) + 0.5);

		for (int start = 0, end; start < PLOT_COLUMNS; start = end + 1) {
			for (end = start;
			     end < PLOT_COLUMNS && level_of(panel, track->peaks[end]) == level;)
				end++;
			if (end > start)
				buf_printf(panel->out, "M%d %gh%d", LEFT + start, y, end - start);
		}
	}
	buf_puts(panel->out, "\"/>\n");
}

static double row_height_of(const struct panel *panel)
{
	return panel->tracks.count <= 16 ? 16 : panel->tracks.count <= 32 ? 8 : 4;
}

static void put_heat(const struct panel *panel)
{
	double row_height = row_height_of(panel);

	for (int level = 0; level <= HEAT_LEVELS; level++)
		put_heat_level(panel, level, row_height);
	for (size_t i = 0; i < panel->tracks.count; i += 16 / (size_t)row_height) {
		double y = panel->top + row_height * ((double)i + 0.5) + 4;

		const char *name = panel->tracks.items[i].name;

		/* Of a long path, the end says most. */
		if (name[0] == '/' && strlen(name) > NAME_CELLS)
			name = basename(name);
		svg_put_text(panel->out, LEFT - 6, y, "end", name, NAME_CELLS);
		if (panel->tracks.count <= 16)
			put_figures(panel, &panel->tracks.items[i], RIGHT + 8, y);
	}
}

static void put_tip(const struct panel *panel, int first)
{
	struct buf tip = { 0 };
	size_t shown = 0;

	buf_printf(&tip, "Peaks from %s", clock_moment_words(plot_time(panel->plot, first)).text);
	LIST_EACH(track, &panel->tracks) {
		double peak = NAN;

		for (int column = first; column < first + TIP_COLUMNS; column++)
			peak = fmax(peak, track->peaks[column]);
		if (isnan(peak) || (is_heat(panel->type) && level_of(panel, peak) < 1) ||
		    ++shown > TIP_TRACKS)
			continue;
		buf_putc(&tip, '\n');
		for (const char *p = track->name; *p; p++)
			buf_add(&tip, *p == '\n' ? " " : p, 1);
		buf_printf(&tip, ": %s %s", figure_of(peak).text, panel->type->unit);
	}
	if (shown)
		svg_put_box(panel->out,
			    (struct svg_box){ .x = LEFT + first,
					      .y = panel->top,
					      .width = TIP_COLUMNS,
					      .height = panel->height },
			    "hot", buf_string(&tip));
	buf_free(&tip);
}

/* A note may come before the first sample or after the last. It is then only listed. */
static bool is_on_axis(const struct plot *plot, const struct plot_event *event)
{
	return event->end_ns >= plot->from_ns && event->start_ns <= plot->to_ns;
}

static void put_event_marks(const struct panel *panel)
{
	LIST_EACH(event, &panel->plot->events) {
		if (!is_on_axis(panel->plot, event))
			continue;

		double x = LEFT + plot_place(panel->plot, event->start_ns);
		double width = LEFT + plot_place(panel->plot, event->end_ns) - x;

		if (event->end_ns > event->start_ns)
			svg_put_box(panel->out,
				    (struct svg_box){ .x = x,
						      .y = panel->top,
						      .width = fmax(width, 1),
						      .height = panel->height },
				    "shade", NULL);
		if (event->restart || event->end_ns == event->start_ns)
			svg_put_line(panel->out, x + width, panel->top, x + width,
				     panel->top + panel->height,
				     event->restart ? "line ink" : "line ink dashed");
	}
}

/* Returns where the next may start. */
static double put_chart(struct buf *out, const struct plot *plot, const struct plotted *plotted,
			double top)
{
	struct panel panel = { .out = out,
			       .plot = plot,
			       .type = plotted->chart.type,
			       .tracks = plot_tracks(plotted),
			       .top = top + 26 };
	const struct chart_type *type = plotted->chart.type;

	if (!panel.tracks.count)
		return top;
	panel.scale = scale_for(&panel);
	panel.height =
		is_heat(type) ? row_height_of(&panel) * (double)panel.tracks.count : GRAPH_HEIGHT;

	char *title = mem_format("%s (%s)", type->title, type->unit);
	char *key = is_heat(type) ? mem_format("peaks; the strongest colour is %s",
					       figure_of(panel.scale).text)
				  : mem_string(type->kind == CHART_STACK
						       ? "areas are means, the line is peaks"
						       : "peaks");

	svg_put_text(out, LEFT, top + 16, "bold", title, 0);
	svg_put_text(out, RIGHT, top + 16, "dim end", key, 0);
	put_time_axis(&panel);
	(is_heat(type) ? put_heat : put_graph)(&panel);
	put_event_marks(&panel);
	for (int column = 0; column < PLOT_COLUMNS; column += TIP_COLUMNS)
		put_tip(&panel, column);
	free(title);
	free(key);
	free(panel.tracks.items);
	return panel.top + panel.height + 30;
}

/* Numbered flags above the charts, or the list that explains them below. Returns its bottom. */
static double put_events(struct buf *out, const struct plot *plot, double y, bool listed)
{
	double free_from = 0;

	for (size_t i = 0; i < plot->events.count && i < MAX_EVENTS; i++) {
		const struct plot_event *event = &plot->events.items[i];
		int64_t at_ns = event->restart ? event->end_ns : event->start_ns;
		char *line = mem_format("%s   %s", clock_moment_words(at_ns).text, event->text);
		char *number = mem_format("%zu", i + 1);
		double x = LEFT + plot_place(plot, at_ns);

		if (listed) {
			svg_put_text(out, LEFT - 6, y += 16, "bold end", number, 0);
			svg_put_text(out, LEFT, y, "", line, 150);
		} else if (x >= free_from && is_on_axis(plot, event)) {
			svg_put_text(out, x, y, "bold middle", number, 0);
			svg_put_box(out,
				    (struct svg_box){
					    .x = x - 8, .y = y - 12, .width = 16, .height = 16 },
				    "hot", line);
			free_from = x + 16;
		}
		free(line);
		free(number);
	}
	if (listed && plot->events.count > MAX_EVENTS)
		svg_put_text(out, LEFT, y += 16, "dim",
			     "Later events are marked in the charts only.", 0);
	return y;
}

int picture_put(struct buf *out, const struct plot *plot, const char *title)
{
	struct buf about = { 0 };
	double y = plot->events.count ? 72 : 56;

	clock_put_local(&about, plot->from_ns, "%F %T to ");
	clock_put_local(&about, plot->to_ns, "%F %T %Z");
	buf_printf(&about, ", Linux %s %s", plot->host.release, plot->host.machine);
	svg_put_text(out, LEFT, 28, "big", title, 90);
	svg_put_text(out, LEFT, 47, "dim", buf_string(&about), 0);
	buf_free(&about);
	put_events(out, plot, y - 2, false);
	LIST_EACH(plotted, &plot->charts)
		y = put_chart(out, plot, plotted, y);
	if (plot->events.count) {
		svg_put_text(out, LEFT, y += 16, "bold", "Restarts, notes and holes", 0);
		y = put_events(out, plot, y + 4, true);
	}
	return (int)y + 20;
}
