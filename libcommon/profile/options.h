/* The options and filters that the profile tools share. */
#pragma once

#include <regex.h>

#include "base/idset.h"
#include "base/parse.h"
#include "base/strings.h"
#include "base/window.h"
#include "cli/cli.h"
#include "profile/period.h"
#include "profile/profile.h"

struct plan;

struct profile_options {
	const char *path, *symfs, *kallsyms, *weight;
	bool has_path, strict, inlines, interpreter_frames;
	int64_t fetch_limit_ns; /* for debuginfod; 0 to leave it alone */
	enum merging merging;
	string_list events, comms, cgroups;
	struct profile_history history;
	struct idset pids, tids, cpus;
	struct window window;
	struct pattern focus, ignore;

	/* For the tool to set: what it has a use for. */
	bool callers, addresses, lines;
	struct code *code; /* gets the bodies that frames are in; it needs `addresses` */
	bool streams;	   /* it shows samples as they come, and cannot wait for a pipe's end */
	bool all_events;   /* also those that others add up to */
	bool compares;	   /* it reads two profiles, whose functions must match across runs */
	bool quiet;
	/* Optional: what to read in place of the path, which is then closed; a recorder's files. */
	struct input *input;
	const struct pinned_files *pinned;
	struct buf *excerpts; /* for profile_embed */
	/* Optional: sees a perf.data file when it has been read. */
	void (*inspect)(void *context, const struct perfdata *file);
};

/* `options` starts as all zero. */
void profile_options_register(struct profile_options *options, struct cli *cli);
/* For a tool that has registered the options of history, once they are parsed. If any was given,
 * the path becomes the period's name, and *base that of the period to compare with, if there is
 * one. `base` may be NULL. */
bool profile_options_settle(struct profile_options *options, bool is_sampling, const char **base,
			    struct error *error);
/* A usage error if writing to that path would destroy a file that the options name. */
bool profile_check_output(const struct profile_options *options, const char *path,
			  struct error *error);
void profile_options_free(struct profile_options *options);

/* sampling.c: a family for plan_take_option. The second settles the plan. If that has no target,
 * the filters for tasks or CPUs become one, or else with `everything` the whole machine. */
extern const struct option_spec sampling_options[];
bool sampling_settle(struct profile_options *options, struct plan *plan, char **command,
		     bool everything, struct error *error);
