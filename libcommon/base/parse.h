/* Values as people type them. `what` names the value in the usage error that a failure gives. */
#pragma once

#include <regex.h>
#include <stdint.h>

#include "base/error.h"

bool parse_integer(const char *text, const char *what, int64_t min, int64_t max, int64_t *value,
		   struct error *error);

/* `1`, `0.25`, `0,25`, `250ms`, `5m`, `1h30m`; the units are us, ms, s, m, h, d and w. A bare
 * number counts in `unit_ns`. At most 100 years. */
bool parse_duration(const char *text, const char *what, int64_t unit_ns, int64_t *ns,
		    struct error *error);

/* `4096`, `500k`, `1.5G`, `2GiB`, `2GB`: the units are all powers of 1024. */
bool parse_size(const char *text, const char *what, int64_t *bytes, struct error *error);

/* For a value by which data is deleted: fails if its point or comma could as well part thousands,
 * as in 1,024M. */
bool parse_check_separator(const char *text, const char *what, struct error *error);
/* Fails if a length of time is a number and the letter m alone, which may be meant as months. */
bool parse_check_months(const char *text, const char *what, struct error *error);

/* From 0 to 100, with or without its sign. */
bool parse_percent(const char *text, const char *what, double *pct, struct error *error);
/* An extended regular expression, in which a dot is a character of the user's locale. */
bool parse_pattern(const char *text, regex_t *regex, struct error *error);

/* One that an option may give. All zero matches everything. */
struct pattern {
	bool given;
	regex_t regex;
};

/* It replaces any that was given before. */
bool pattern_take(struct pattern *pattern, const char *text, struct error *error);
bool pattern_matches(const struct pattern *pattern, const char *name);
void pattern_free(struct pattern *pattern);

/* Finds the name that a mistyped word was meant to be: set `word`, offer every candidate, then
 * read `best`, which is empty if none came close. */
struct nearest {
	const char *word;
	char best[128];
	size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *candidate);
