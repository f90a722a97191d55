#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <locale.h>
#include <strings.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/scan.h"

bool parse_integer(const char *text, const char *what, int64_t min, int64_t max, int64_t *value,
		   struct error *error)
{
	const char *p = text;

	*value = scan_signed(&p);
	if (p == text || *p)
		return fail_usage(error, "bad %s '%s': not a whole number", what, text);
	if (*value == GAP || *value > max)
		return fail_usage(error, "bad %s '%s': the most is %" PRId64, what, text, max);
	if (*value < min)
		return fail_usage(error, "bad %s '%s': the least is %" PRId64, what, text, min);
	return true;
}

/* Digits with a point or a comma; negative if there are none. */
static double take_decimal(const char **cursor)
{
	const char *p = *cursor;
	double value = 0, divisor = 1;
	bool any = false;

	for (; scan_is_digit(*p); p++, any = true)
		value = value * 10 + (*p - '0');
	if (*p == '.' || *p == ',')
		for (p++; scan_is_digit(*p); p++, any = true) {
			divisor *= 10;
			value += (*p - '0') / divisor;
		}
	*cursor = p;
	return any ? value : -1;
}

/* The unit's length in nanoseconds, or 0. */
static int64_t take_unit(const char **cursor)
{
	static const struct {
		const char *names[4];
		int64_t ns;
	} units[] = {
		{ { "us" }, NS_PER_US },
		{ { "ms", "msec" }, NS_PER_MS },
		{ { "s", "sec", "second", "seconds" }, NS_PER_S },
		{ { "m", "min", "minute", "minutes" }, 60 * NS_PER_S },
		{ { "h", "hr", "hour", "hours" }, 3600 * NS_PER_S },
		{ { "d", "day", "days" }, S_PER_DAY * NS_PER_S },
		{ { "w", "week", "weeks" }, 7 * S_PER_DAY * NS_PER_S },
	};
	const char *word = scan_blanks(*cursor);
	size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz");

	*cursor = scan_blanks(word + length);
	for (size_t i = 0; i < ARRAY_LEN(units); i++)
		for (size_t n = 0; n < ARRAY_LEN(units[i].names) && units[i].names[n]; n++)
			if (strlen(units[i].names[n]) == length &&
			    strncmp(units[i].names[n], word, length) == 0)
				return units[i].ns;
	return 0;
}

bool parse_duration(const char *text, const char *what, int64_t unit_ns, int64_t *ns,
		    struct error *error)
{
	const double limit_ns = 100 * 365.25 * 86400e9;
	const char *p = text;
	double total = 0;

	do {
		bool first = p == text;
		double amount = take_decimal(&p);
		int64_t unit = first && !*p ? unit_ns : take_unit(&p);

		if (amount < 0 || !unit) {
			fail_usage(error, "bad %s '%s': not a length of time", what, text);
			return fail_remedy(error, "write it as 250ms, 1.5s, 5m, 2h or 7d");
		}
		total += amount * (double)unit;
	} while (*p);
	if (!(total <= limit_ns))
		return fail_usage(error, "bad %s '%s': the most is 100 years", what, text);
	*ns = (int64_t)(total + 0.5);
	return true;
}

bool parse_size(const char *text, const char *what, int64_t *bytes, struct error *error)
{
	static const char units[] = "kmgt";
	const char *p = text;
	double amount = take_decimal(&p);

	p = scan_blanks(p);
	const char *unit = *p ? strchr(units, tolower((unsigned char)*p)) : NULL;
	if (unit) {
		amount *= (double)(INT64_C(1024) << 10 * (unit - units));
		p += 1 + (tolower((unsigned char)p[1]) == 'i');
	}
	p += tolower((unsigned char)*p) == 'b';
	if (*p || !(amount >= 1 && amount < 1e18)) {
		fail_usage(error, "bad %s '%s': not a size", what, text);
		return fail_remedy(error, "write it as 500M or 1.5G");
	}
	*bytes = (int64_t)amount;
	return true;
}

bool parse_check_separator(const char *text, const char *what, struct error *error)
{
	int whole = (int)strspn(text, "0123456789");
	const char *part = text + whole + 1;

	if (whole < 1 || whole > 3 || text[0] == '0' || !text[whole] ||
	    !strchr(".,", text[whole]) || strspn(part, "0123456789") != 3)
		return true;

	int decimals = 3;

	while (decimals && part[decimals - 1] == '0')
		decimals--;
	fail_usage(error, "bad %s '%s': it can be read as %.*s%s or as %.*s%s%.*s%s%s", what, text,
		   whole, text, part, whole, text, decimals ? "." : "", decimals, part,
		   decimals == 3 ? "0" : "", part + 3);
	return fail_remedy(error, "write the one that you mean");
}

bool parse_check_months(const char *text, const char *what, struct error *error)
{
	const char *p = text;
	double amount = take_decimal(&p);

	p = scan_blanks(p);
	if (amount < 0 || strcasecmp(p, "m") != 0)
		return true;
	fail_usage(error, "bad %s '%s': it can be read as %g minutes or as %g months", what, text,
		   amount, amount);
	return fail_remedy(error, "write %gmin or %gd", amount, amount * 31);
}

bool parse_percent(const char *text, const char *what, double *pct, struct error *error)
{
	const char *p = text;

	*pct = take_decimal(&p);
	return (*pct >= 0 && *pct <= 100 && (!*p || strcmp(p, "%") == 0)) ||
	       fail_usage(error, "bad %s '%s': expected a number from 0 to 100", what, text);
}

bool parse_pattern(const char *text, regex_t *regex, struct error *error)
{
	char why[128];

	setlocale(LC_CTYPE, "");

	int code = regcomp(regex, text, REG_EXTENDED | REG_NOSUB);

	if (code)
		regerror(code, regex, why, sizeof(why));
	return !code || fail_usage(error, "bad pattern '%s': %s", text, why);
}

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, changes and swaps of neighbours; both strings are under 128 bytes. */
static size_t edit_distance(const char *a, const char *b)
{
	size_t rows[3][128], a_length = strlen(a), b_length = strlen(b);

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			size_t changed = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);

			row[j] = MIN(changed, MIN(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				row[j] = MIN(row[j], older[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate)
{
	size_t length = strlen(nearest->word), candidate_length = strlen(candidate);

	if (length >= sizeof(nearest->best) || candidate_length >= sizeof(nearest->best))
		return;

	size_t distance = edit_distance(nearest->word, candidate);
	bool begins_it = length >= 2 && strncasecmp(nearest->word, candidate, length) == 0;

	if (begins_it)
		distance = MIN(distance, 2);
	else if (distance > 1 + length / 4)
		return;
	if (!nearest->best[0] || distance < nearest->distance) {
		memcpy(nearest->best, candidate, candidate_length + 1);
		nearest->distance = distance;
	}
}

bool pattern_take(struct pattern *pattern, const char *text, struct error *error)
{
	pattern_free(pattern);
	return pattern->given = parse_pattern(text, &pattern->regex, error);
}

bool pattern_matches(const struct pattern *pattern, const char *name)
{
	return !pattern->given || regexec(&pattern->regex, name, 0, NULL, 0) == 0;
}

void pattern_free(struct pattern *pattern)
{
	if (pattern->given)
		regfree(&pattern->regex);
	pattern->given = false;
}
