/* pannotate: the instructions and lines of one function, each with its share of the samples. */
#pragma once

#include "profile/code.h"
#include "profile/reader.h"
#include "profile/sums.h"

#define NO_TARGET UINT64_MAX
#define MAX_LOOP_DEPTH 8

struct weight {
	uint64_t samples, period;
};

struct hit {
	uint64_t offset;
	struct weight weight;
};

/* The samples of one body. Or, with a body that is all zero but for its function, those of a
 * function whose code was not found. */
struct site {
	struct body body;
	struct weight weight;
	LIST(struct hit) hits;
	size_t name; /* of its function whatever the tier, among the tool's `names` */
};

struct instruction {
	uint64_t offset;
	uint64_t target; /* the address that it calls or jumps to */
	char *text, *target_name;
	bool jumps, falls_through, pads;
	struct weight weight;
	struct source_place place;
	unsigned loop_depth,
		loops[MAX_LOOP_DEPTH]; /* the numbers of its loops, the outermost first */
};

struct listing {
	const struct site *site;
	LIST(struct instruction) instructions;
	unsigned lanes; /* the depth of the deepest loop */
};

struct row {
	const char *event, *symbol, *dso, *tier, *address, *offset, *instruction, *target, *file,
		*source;
	double body, self_pct, event_pct, samples, period, loop_depth, line;
};

struct source_file {
	string_list lines;
};

struct pannotate {
	struct cli cli;
	struct profile_options options;
	const char *function, *source_folder;
	bool lines_only, intel, unfolded;
	int64_t context;

	struct profile profile;
	struct code code;
	struct sums sums;
	uint32_t event;
	LIST(struct site) sites; /* the hottest first */
	struct intern names;

	struct intern paths;
	LIST(struct source_file) files;
	struct output output;
	struct table table;
	bool text;
};

/* sites.c: the first adds up the samples. The second leaves only the sites of the function that is
 * meant. */
void sites_gather(struct pannotate *self);
bool sites_choose(struct pannotate *self, struct error *error);
bool site_fetch(const struct pannotate *self, const struct site *site, struct buf *out,
		struct error *error);
void sites_free(struct pannotate *self);

/* disassemble.c. Free it even if this fails. */
bool listing_make(struct listing *listing, struct pannotate *self, const struct site *site,
		  struct error *error);
void listing_free(struct listing *listing);
/* The instruction that starts at an address; SIZE_MAX if none does. */
size_t listing_find(const struct listing *listing, uint64_t address);

/* loops.c */
void loops_find(struct listing *listing);

/* sources.c: NULL if the file or the line is not there. */
const char *source_line(struct pannotate *self, const struct source_place *place);
void sources_free(struct pannotate *self);

/* report.c */
extern const struct column annotation_columns[];
bool report_open(struct pannotate *self, struct error *error);
bool report_listing(struct pannotate *self, const struct listing *listing, struct error *error);
/* With all that its site, its weight and its line tell. */
struct row report_row(struct pannotate *self, const struct site *site, struct weight weight,
		      const struct source_place *place);
void report_title(struct pannotate *self, const struct site *site);
/* In text, the start of a row. */
void report_shares(struct pannotate *self, const struct row *row);

/* instructions.c, lines.c */
void instructions_write(struct pannotate *self, const struct listing *listing);
bool lines_write(struct pannotate *self, const struct listing *listing, struct error *error);
