/* Figures over time, gathered into a fixed number of columns. Each column keeps a mean and a peak,
 * so memory does not grow with the range and no spike is averaged away. */
#pragma once

#include "chart.h"
#include "walk.h"

#define PLOT_COLUMNS 900

struct point {
	int column;
	float peak;
	double area, seconds; /* of the figure over time, and the time for which it was known */
};

/* One of a chart's series, over the whole range. */
struct course {
	LIST(struct point) points; /* by column */
	double area, seconds, peak;
	int64_t peak_ns;
};

struct plotted {
	struct chart chart;
	LIST(struct course) courses; /* by series */
	double seconds[PLOT_COLUMNS], all_seconds;
};

struct plot_event {
	int64_t start_ns, end_ns; /* they differ for a hole */
	bool restart;
	char *text;
};

struct plot {
	int64_t from_ns, to_ns;
	struct host host;
	LIST(struct plotted) charts;
	LIST(struct plot_event) events;
};

void plot_init(struct plot *plot, int64_t from_ns, int64_t to_ns);
void plot_free(struct plot *plot);
void plot_add(struct plot *plot, const struct delta *delta);
/* In columns, with a fraction. */
double plot_place(const struct plot *plot, int64_t wall_ns);
int64_t plot_time(const struct plot *plot, int column);

/* A series as it is shown, with NaN where nothing is known. */
struct track {
	const char *name;
	bool apart;
	double mean, peak;
	int64_t peak_ns;
	double means[PLOT_COLUMNS], peaks[PLOT_COLUMNS];
};

typedef LIST(struct track) track_list;

/* The caller frees its items. */
track_list plot_tracks(const struct plotted *plotted);

/* gather.c: starts the plot, which has to be freed even after a failure. */
bool plot_gather(struct plot *plot, struct walk *walk, struct error *error);

/* picture.c: appends the body of an SVG of PICTURE_WIDTH, and returns its height. */
#define PICTURE_WIDTH 1210
int picture_put(struct buf *out, const struct plot *plot, const char *title);
