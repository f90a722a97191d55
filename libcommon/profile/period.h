/* The options with which a profile tool reads from archives, in place of a file. */
#pragma once

#include "cli/cli.h"

struct range;

/* A stretch of time. Its name stands wherever a file's path would. */
struct period {
	char *name;
	int64_t from_ns, to_ns;
};

/* It starts as all zero. */
struct profile_history {
	/* As typed. */
	LIST(const char *) paths;
	const char *from, *to, *base_from, *base_to;

	LIST(struct range) archives; /* each has its files */
	struct period period, base;
};

/* The second table is for tools that compare. */
void profile_history_register(struct profile_history *history, struct cli *cli, bool compares);

static inline bool profile_history_given(const struct profile_history *history)
{
	return history->paths.count || history->from || history->to || history->base_from ||
	       history->base_to;
}

/* Finds the archives, and reads the times. The base has a name only if one was asked for. */
bool profile_history_settle(struct profile_history *history, struct error *error);
/* The period that has this very string for its name; or NULL. */
const struct period *profile_history_find(const struct profile_history *history, const char *name);
void profile_history_free(struct profile_history *history);
