/* What a chart is of, and the figures that it takes from one interval. plot.h keeps those for the
 * picture, and strip.h for the page. */
#pragma once

#include "alias.h"
#include "survey.h"

enum chart_kind {
	CHART_STACK, /* means, piled up; a series that is `apart` is a line of peaks */
	CHART_LINES, /* peaks */
	CHART_HEAT,  /* a row of peaks for each series */
	CHART_TOP,   /* the same for those that rank highest; one that is absent is at zero */
};

#define CHART_MOST_LABELS 6

struct chart;

struct chart_type {
	const char *name, *title, *unit;
	enum chart_kind kind;
	double full_scale; /* 0 to fit the figures */
	uint64_t needs;
	void (*feed)(struct chart *chart, const struct delta *delta);
	enum alias_kind names; /* what its series are called after */
	bool page_only;	       /* and there only with the series that ever rose above zero */
	/* For a feed that uses one. Its columns have these labels; without any, the first names the
	 * series and the rest are added up. */
	struct survey survey;
	const char *labels[CHART_MOST_LABELS];
};

/* chart_types.c. It ends with one that has no name. */
extern const struct chart_type chart_types[];

struct series {
	bool apart;
	double pending; /* for the interval in hand; NaN if none */
};

struct chart {
	const struct chart_type *type;
	struct intern names;
	LIST(struct series) series;
	LIST(size_t) fed;   /* the series with something pending */
	struct table table; /* the survey's */
};

void chart_init(struct chart *chart, const struct chart_type *type);
void chart_free(struct chart *chart);

/* Sets what is pending. False if the delta has none of the chart's sections. */
bool chart_feed(struct chart *chart, const struct delta *delta);
void chart_end_interval(struct chart *chart);

/* For a chart's `feed`. A gap is left out. Values for one name in one interval are added, or the
 * greatest stands. */
void chart_add(struct chart *chart, const char *name, double value);
void chart_add_apart(struct chart *chart, const char *name, double value);
void chart_add_greatest(struct chart *chart, const char *name, double value);
