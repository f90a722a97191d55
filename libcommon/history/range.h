/* The options that choose an archive and a range of time in it. */
#pragma once

#include "cli/cli.h"
#include "history/files.h"

/* It starts as all zero. */
struct range {
	const char *path, *from, *to; /* as typed, or NULL */
	bool strict;
	/* The rows of processes that had ended by a sample. Without them, as on the live system,
	 * their parents' counters tell of them. */
	bool keeps_last_rows;
	bool only_ours; /* sysstat's files never stand in for the default archive */
	/* sar's ways. No part of an interval may lie beyond an end that is exact; such an end
	 * takes in the whole of its second. */
	bool exact_from, exact_to;
	bool tells_boots; /* each restart that sysstat marked is a STEP_BOOT, and no STEP_RESTART */
	int64_t beat_s;	  /* unless it is 0, only the samples nearest to its multiples are used */

	/* Set by range_settle. An end that was left open is 0 or INT64_MAX. */
	struct history_files files;
	int64_t from_ns, to_ns;
};

void range_add_options(struct range *range, struct cli *cli);

static inline bool range_given(const struct range *range)
{
	return range->path || range->from || range->to;
}

/* Finds the files and reads the times. */
bool range_settle(struct range *range, struct error *error);
void range_free(struct range *range);
/* Whether it holds times of more than one local day. */
bool range_spans_days(const struct range *range);
