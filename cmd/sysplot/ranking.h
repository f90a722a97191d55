/* One table of the page: for each slice of a timeline, the rows that rank highest by any of its
 * measures. The reader's browser adds up the slices of the time that it shows. */
#pragma once

#include "alias.h"
#include "codes.h"
#include "survey.h"
#include "timeline.h"
#include "web/pack.h"

#define RANKING_LABELS 4
#define RANKING_MEASURES 5
#define RANKING_MOST_BY_MEASURE 10

struct ranking;

struct ranking_type {
	const char *name, *title;
	enum section_id section;
	/* Both lists end where there is no heading. The first measure is the usual order. */
	struct ranking_label {
		const char *heading;
		enum alias_kind names;
	} labels[RANKING_LABELS];
	struct ranking_measure {
		const char *heading;
		bool is_peak; /* otherwise a mean over time, in which an absent row counts as 0 */
	} measures[RANKING_MEASURES];
	void (*feed)(struct ranking *ranking, const struct delta *delta);
	struct survey survey; /* for a feed that uses one */
};

/* ranking_types.c. It ends with one that has no name. */
extern const struct ranking_type ranking_types[];

/* A row of one interval. Labels may be NULL, and figures NaN. */
struct ranking_row {
	int64_t pid; /* 0 if it is no single process */
	const char *labels[RANKING_LABELS];
	double figures[RANKING_MEASURES];
};

struct standing {
	double figures[RANKING_MEASURES]; /* peaks, or areas over time */
	size_t members;			  /* the rows that it stands for */
	bool is_kept;
};

struct standings {
	struct intern keys; /* a pid, and then each label with a NUL after it */
	LIST(struct standing) list;
};

struct ranking {
	const struct ranking_type *type;
	struct table table; /* the survey's */
	struct buf key;
	double seconds; /* of the interval in hand */
	struct sheet sheet;
	struct standings standings; /* in that sheet */

	struct intern kept; /* keys */
	struct buf sheets;
	size_t sheet_count;
};

void ranking_init(struct ranking *ranking, const struct ranking_type *type);
void ranking_add(struct ranking *ranking, const struct timeline *timeline,
		 const struct delta *delta);
/* For a `feed`. */
void ranking_add_row(struct ranking *ranking, const struct ranking_row *row);
/* As an item of an array, unless its section was never recorded. */
void ranking_pack(struct ranking *ranking, struct pack *pack, struct aliases *aliases);
void ranking_free(struct ranking *ranking);
