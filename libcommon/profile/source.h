/* Reading a profile of any format, through the options and filters that the profile tools share. */
#pragma once

#include <regex.h>

#include "base/idset.h"
#include "base/strings.h"
#include "base/window.h"
#include "cli/cli.h"
#include "profile/profile.h"

struct plan;

struct source {
	const char *path, *symfs, *kallsyms, *weight;
	bool has_path, strict, inlines;
	enum merging merging;
	string_list events, comms;
	struct idset pids, tids, cpus;
	struct window window;
	bool has_focus, has_ignore;
	regex_t focus, ignore;

	/* For the tool to set: what it has a use for. */
	bool callers, addresses, lines;
	struct code *code; /* gets the bodies that frames are in; it needs `addresses` */
	bool streams;	   /* it shows samples as they come, and cannot wait for a pipe's end */
	bool all_events;   /* also those that others add up to */
	bool quiet;
	/* Optional: what to read in place of the path, which is then closed; a recorder's files. */
	struct input *input;
	const struct kept *kept;
	struct buf *excerpts; /* for source_embed */
	/* Optional: sees a perf.data file when it has been read. */
	void (*inspect)(void *context, const struct perfdata *file);
};

/* `source` starts as all zero. */
void source_add_options(struct source *source, struct cli *cli);
void source_free(struct source *source);

/* aim.c: a family for plan_take_option. The second settles the plan. If that has no target, the
 * filters for tasks or CPUs become one, or else with `everything` the whole machine. */
extern const struct option_spec source_sampling_options[];
bool source_aim(struct source *source, struct plan *plan, char **command, bool everything,
		struct error *error);

/* False to stop. */
typedef bool sample_visitor(void *context, const struct sample *sample);

/* Initialises the profile, which the caller frees in any case, and visits the samples that pass the
 * filters, in the order of time. What could not be read is told in notices, and sets *damaged. */
bool source_read(const struct source *source, const char *path, struct profile *profile,
		 sample_visitor *visit, void *context, bool *damaged, struct error *error);
/* At the end: under --strict, damage is a failure. */
bool source_conclude(const struct source *source, bool damaged, struct error *error);
/* The failure for a profile of which no sample passed; true otherwise. */
bool source_has_samples(const struct source *source, const char *path,
			const struct profile *profile, struct error *error);

/* Appends a line on the share of an event whose functions have no names, and why; or nothing. */
void source_put_unresolved(struct buf *out, const struct profile *profile, const struct sums *sums,
			   uint32_t event);
/* The one to show where only one can be: the default if it has samples, else the first that has.
 * The second gives a notice if there are others. */
uint32_t source_main_event(const struct profile *profile);
uint32_t source_sole_event(const struct profile *profile);

/* embed.c: appends to a finished perf.data the symbols and code that its samples touch. */
bool source_embed(int fd, const char *name, const struct kept *kept, struct error *error);
