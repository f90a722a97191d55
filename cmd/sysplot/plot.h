/* Figures over time, gathered into a fixed number of columns. Each column keeps a mean and a peak,
 * so memory does not grow with the range and no spike is averaged away. */
#pragma once

#include "base/intern.h"
#include "snapshot/delta.h"

#define PLOT_COLUMNS 900

enum chart_kind {
	CHART_STACK, /* means, piled up; a series that is `apart` is a line of peaks */
	CHART_LINES, /* peaks */
	CHART_HEAT,  /* a row of peaks for each series */
	CHART_TOP,   /* the same for those that rank highest; one that is absent is at zero */
};

struct chart;

struct chart_type {
	const char *name, *title, *unit;
	enum chart_kind kind;
	double full_scale; /* 0 to fit the figures */
	uint64_t needs;
	void (*feed)(struct chart *chart, const struct delta *delta);
};

/* It ends with one that has no name. */
extern const struct chart_type chart_types[];

struct point {
	int column;
	float peak;
	double area, seconds; /* of the figure over time, and the time for which it was known */
};

struct series {
	bool apart;
	LIST(struct point) points; /* by column */
	double area, seconds, peak;
	int64_t peak_ns;
	double pending; /* for the interval in hand; NaN if none */
};

struct chart {
	const struct chart_type *type;
	struct intern names;
	LIST(struct series) series;
	LIST(size_t) fed; /* the series with something pending */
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
	LIST(struct chart) charts;
	LIST(struct plot_event) events;
};

void plot_init(struct plot *plot, int64_t from_ns, int64_t to_ns);
void plot_free(struct plot *plot);
void plot_add(struct plot *plot, const struct delta *delta);
/* In columns, with a fraction. */
double plot_place(const struct plot *plot, int64_t wall_ns);
int64_t plot_time(const struct plot *plot, int column);

/* For a chart's `feed`. A gap is left out. Values for one name in one interval are added, or the
 * greatest stands. */
void chart_add(struct chart *chart, const char *name, double value);
void chart_add_apart(struct chart *chart, const char *name, double value);
void chart_add_greatest(struct chart *chart, const char *name, double value);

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
track_list chart_tracks(const struct chart *chart);

/* picture.c: appends the body of an SVG of PICTURE_WIDTH, and returns its height. */
#define PICTURE_WIDTH 1210
int picture_put(struct buf *out, const struct plot *plot, const char *title);
