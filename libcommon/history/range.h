/* The options that choose an archive and a range of time in it. */
#pragma once

#include "cli/cli.h"
#include "history/files.h"

/* It starts as all zero. */
struct range {
	const char *path, *from, *to; /* as typed, or NULL */
	bool strict;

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
