/* One chart of the page: each series' mean and peak in each column of a timeline. A column is
 * encoded as soon as it is over. Of a top chart, it keeps only the series that peak highest in it,
 * and the reader's browser chooses among those for the time that it shows. */
#pragma once

#include "chart.h"
#include "timeline.h"
#include "web/pack.h"

#define STRIP_MOST_IN_A_COLUMN 10

/* The columns of one series. Like numbers lie together, where they compress best. */
struct trace {
	struct buf columns, means, excesses; /* the last are of peaks over means */
	uint64_t count, last_column, last_mean;
	bool apart, has_risen;
};

/* A series in the column in hand. */
struct gauge {
	double area, seconds, peak;
};

/* With its chart initialised and all else zero, it is empty. */
struct strip {
	struct chart chart;
	size_t column;
	double seconds;
	LIST(struct gauge) gauges; /* by the chart's series */
	number_list touched;

	struct intern names;
	LIST(struct trace) traces;
	struct trace covered; /* the columns for which its sections were recorded */
};

void strip_add(struct strip *strip, const struct timeline *timeline, const struct delta *delta);
/* As an item of an array, unless it has nothing to show. */
void strip_pack(struct strip *strip, struct pack *pack, struct aliases *aliases);
void strip_free(struct strip *strip);
