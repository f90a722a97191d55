/* preport: where a recording's samples fell. */
#pragma once

#include "profile/reader.h"
#include "profile/sums.h"
#include "record/recorder.h"

#define MAX_KEYS 12

enum key_kind {
	KEY_COMM,
	KEY_PID,
	KEY_TID,
	KEY_CPU,
	KEY_CGROUP,
	KEY_HOST,
	KEY_FIELD,
	/* These depend on the frame, and those above on the sample. */
	KEY_DSO,
	KEY_SYMBOL,
	KEY_SRCLINE,
	KEY_TIER,
	KEY_CATEGORY,
};

struct sort_key {
	enum key_kind kind;
	const char *name;
	char *column; /* its name, unless a field would hide another column */
};

enum view {
	VIEW_FLAT,
	VIEW_TOP_DOWN,
	VIEW_BOTTOM_UP,
	VIEW_PIVOT,
	VIEW_DIFF,
	VIEW_INFO,
};

struct preport {
	struct cli cli;
	struct profile_options options;
	enum view view;
	const char *view_option, *pivot, *base;
	string_list key_names;
	LIST(struct sort_key) keys;
	bool by_total, no_children, counts, absolute;
	double least_pct; /* NaN unless it was given */
	int64_t limit;	  /* GAP likewise */

	bool live;
	char sampling_option[16]; /* the first, as typed */
	struct plan plan;
	struct recorder recorder;

	struct output output;
	struct table table;
	bool text, damaged;
};

/* What a sample's own keys are: a number for each, or a string of the profile's. */
struct context {
	int64_t values[MAX_KEYS];
};

/* A profile that has been read. */
struct loaded {
	struct preport *self;
	struct profile profile;
	struct sums sums;
	struct intern contexts;
	struct context last;
	uint32_t last_number;
	unsigned fields_found; /* a bit for each key */
	struct buf scratch;
	int64_t end_wall_ns, length_ns; /* of a live report */
};

/* A row of any table. Shares are in percent, and NaN where they do not apply. */
struct row {
	const char *event, *relation;
	double self_pct, total_pct, samples, period, total_period;
	double base_pct, change_pct, base_period;
	double amount, base_amount, change_amount; /* periods, in milliseconds if they are times */
	double change_size_pct;			   /* what a difference is ordered by */
	double id, parent, depth;
	double time_ms, interval_s;
	struct cell keys[KEY_CATEGORY + 1], fields[MAX_KEYS];
};

/* load.c. Free it even if this fails. */
bool loaded_read(struct loaded *loaded, struct preport *self, const char *path,
		 struct error *error);
/* The same from a recorder's records, which go to profile_feed in between. */
struct profile_feed *loaded_open_feed(struct loaded *loaded, struct preport *self,
				      const char *name);
bool loaded_finish_feed(struct loaded *loaded, struct profile_feed *feed, const char *name,
			struct error *error);
void loaded_free(struct loaded *loaded);
/* Whether an event gets a report. Text shows only pprof's main one. */
bool loaded_shows(const struct loaded *loaded, uint32_t event);

/* columns.c */
extern const struct column preport_columns[];
bool columns_choose(struct preport *self, struct error *error);

/* report.c. An empty row has gaps, but for the event. */
struct row row_empty(const struct loaded *loaded, uint32_t event);
double row_pct(const struct loaded *loaded, uint32_t event, uint64_t period);
/* Starts an event's report. */
void report_title(struct preport *self, const struct loaded *loaded, uint32_t event);
/* Writes those that are within the limits, and in text says what it left out. `pct_of` gives what
 * the limit on shares goes by. Widths follow the rows. */
void report_rows(struct preport *self, const struct row *rows, size_t count,
		 double (*pct_of)(const struct row *));
void report_footer(struct preport *self, const struct loaded *loaded, uint32_t event);

/* flat.c: one row for each distinct set of keys, in no order. The caller frees the items. */
typedef LIST(struct row) row_list;
row_list flat_rows(struct loaded *loaded, uint32_t event);
void flat_write(struct preport *self, struct loaded *loaded, uint32_t event);

/* trees.c */
void trees_write(struct preport *self, const struct loaded *loaded, uint32_t event, bool top_down,
		 double least_pct);
bool pivot_write(struct preport *self, const struct loaded *loaded, struct error *error);

/* main.c: the list or tree of each event. */
void views_write(struct preport *self, struct loaded *loaded);

/* live.c */
bool live_run(struct preport *self, struct error *error);

/* diff.c, info.c */
bool diff_write(struct preport *self, struct loaded *now, struct error *error);
extern const struct column info_columns[];
void info_inspect(void *loaded, const struct perfdata *file);
void info_write(struct preport *self, const struct loaded *loaded);
