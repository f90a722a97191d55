#include "profile/pick.h"

#include "base/parse.h"
#include "symbol/kind.h"

#define MAX_CANDIDATES 8
#define MAX_LIST_BYTES 440

enum match {
	MATCH_NONE,
	MATCH_PART,
	MATCH_BARE,
	MATCH_WHOLE,
};

/* `JS:*parse /app/main.js:12:3` is parse. */
static enum match match(const char *name, const char *typed)
{
	size_t length = strlen(typed);
	const char *script = code_script_name(name);
	const char *bare = script ? script + strspn(script, "~^+*'") : NULL;

	if (strcmp(name, typed) == 0)
		return MATCH_WHOLE;
	if (bare && strncmp(bare, typed, length) == 0 && (!bare[length] || bare[length] == ' '))
		return MATCH_BARE;
	return strstr(name, typed) ? MATCH_PART : MATCH_NONE;
}

bool pick_name(const struct intern *names, const char *typed, const char *verb, size_t *number,
	       struct error *error)
{
	struct nearest nearest = { .word = typed };
	struct buf candidates = { 0 };
	enum match best = MATCH_PART;
	size_t count = 0, listed = 0;

	for (size_t i = 0; i < names->keys.count; i++) {
		const char *name = intern_key(names, i);
		enum match own = match(name, typed);

		nearest_offer(&nearest, name);
		if (own > best)
			count = listed = candidates.length = 0;
		if (own < best)
			continue;
		best = own;
		*number = i;
		if (count++ < MAX_CANDIDATES &&
		    (!listed || candidates.length + strlen(name) < MAX_LIST_BYTES))
			buf_printf(&candidates, "%s%s", listed++ ? "; " : "", name);
	}
	if (count > 1) {
		fail(error, "cannot %s '%s': %zu functions have that in their name", verb, typed,
		     count);
		fail_remedy(error, "%s: %s", listed < count ? "such as" : "they are",
			    buf_string(&candidates));
	} else if (!count) {
		fail(error, "cannot %s '%s': no sample has such a function", verb, typed);
		if (nearest.best[0])
			fail_remedy(error, "did you mean %s?", nearest.best);
	}
	buf_free(&candidates);
	return count == 1;
}
