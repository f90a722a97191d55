/* Checks and incidents in words. Names are not escaped, except for the shell in commands. */
#pragma once

#include "base/buf.h"
#include "incident/incident.h"

/* Where a delta came from, so that a suggested command can look at the same time. */
struct same_time {
	bool live;
	bool without_processes; /* it has none, so a command must not need them */
	const char *options;	/* that make another monitor do so; each starts with a space */
	/* For the profile of that time: NULL if it is not to be looked for. */
	const struct history_files *files;
	const char *range_options; /* as `options`, for a profile tool */
	int64_t from_ns, to_ns;
};

/* Each is NULL where there is nothing to say. */
struct words {
	char *finding, *culprits; /* whole sentences */
	char *next;		  /* the command to run */
	char *cause;		  /* the threshold that was reached */
};

/* False if its findings are left for another check to tell of. */
bool words_have_finding(const struct check *check);
struct words words_of_check(const struct check *check, const struct thresholds *thresholds,
			    const struct same_time *when);
/* `range` is the one in which it was found. */
struct words words_of_incident(const struct incident *incident, const struct thresholds *thresholds,
			       const struct range *range);
void words_free(struct words *words);

/* Appends the options that choose that time in the range's archive, each after a space. */
void words_put_range(struct buf *out, const struct range *range, int64_t from_ns, int64_t to_ns);
/* What a finding's figure counts. */
const char *words_unit(const struct finding *finding, const struct thresholds *thresholds);
