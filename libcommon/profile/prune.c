#include "profile/prune.h"

#define MAX_PATTERN_BYTES 4096
#define MAX_NESTING 3

/* From RE2's syntax to POSIX's, which agree on what such lists use. The C library takes exponential
 * time or memory on counts, references and piled-up repetition, so those are refused. */
static bool compile(regex_t *regex, const char *text)
{
	struct buf pattern = { 0 };
	bool safe = strlen(text) <= MAX_PATTERN_BYTES;
	int depth = 0;

	buf_puts(&pattern, "^(");
	for (const char *p = text; safe && *p; p++) {
		if (*p == '\\') {
			safe = p[1] && strchr(".*+?()[]{}|^$\\<>:", p[1]);
			if (safe && !strchr("<>:", *++p))
				buf_putc(&pattern, '\\');
		} else {
			depth += (*p == '(') - (*p == ')');
			safe = depth >= 0 && depth <= MAX_NESTING && !strchr("{^$", *p) &&
			       !(strchr("*+?)", *p) && p[1] &&
				 strchr(*p == ')' ? "*+" : "*+?", p[1]));
			safe |= *p == '^' && p > text && p[-1] == '[';
		}
		buf_putc(&pattern, *p);
	}
	buf_puts(&pattern, ")$");
	safe = safe && regcomp(regex, buf_string(&pattern), REG_EXTENDED | REG_NOSUB) == 0;
	buf_free(&pattern);
	return safe;
}

bool prune_init(struct prune *prune, const char *drop, const char *keep)
{
	if (!drop[0])
		return true;
	prune->has_keep = keep[0] && compile(&prune->keep, keep);
	prune->has_drop = (prune->has_keep || !keep[0]) && compile(&prune->drop, drop);
	return prune->has_drop;
}

bool prune_drops(struct prune *prune, const struct profile *profile, uint32_t function)
{
	while (prune->has_drop && prune->verdicts.length <= function) {
		const char *name = profile_function_name(profile, (uint32_t)prune->verdicts.length);

		buf_putc(&prune->verdicts, (char)(regexec(&prune->drop, name, 0, NULL, 0) == 0 &&
						  !(prune->has_keep &&
						    regexec(&prune->keep, name, 0, NULL, 0) == 0)));
	}
	return prune->has_drop && prune->verdicts.data[function];
}

void prune_free(struct prune *prune)
{
	if (prune->has_drop)
		regfree(&prune->drop);
	if (prune->has_keep)
		regfree(&prune->keep);
	buf_free(&prune->verdicts);
}
