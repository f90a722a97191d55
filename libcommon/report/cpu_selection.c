/* Which CPUs or nodes the user chose. */
#include <strings.h>

#include "base/strings.h"
#include "report/cpus.h"

static bool take_selected(struct cpu_selection *selection, const char *word, const char *what,
			  struct error *error)
{
	const char *p = word;
	int64_t first = scan_number(&p);

	if (first != GAP && strcmp(p, "-") == 0) {
		if (!selection->onward || first < selection->first)
			selection->first = first;
		selection->onward = true;
		return true;
	}
	if (strcasecmp(word, "all") != 0 && strcmp(word, "ON") != 0)
		return idset_parse(&selection->ids, word, what, IDSET_MAX_CPU, error);
	selection->total = true;
	selection->every |= strcmp(word, "all") != 0;
	return true;
}

bool cpu_selection_parse(struct cpu_selection *selection, const char *list, const char *what,
			 struct error *error)
{
	string_list words = string_list_split(list, ",");
	bool ok = true;

	LIST_EACH(word, &words)
		ok = ok && take_selected(selection, *word, what, error);
	string_list_free(&words);
	return ok;
}

bool cpu_selection_has(const struct cpu_selection *selection, int64_t id)
{
	return selection->every || (selection->onward && id >= selection->first) ||
	       idset_has(&selection->ids, id);
}

bool cpu_selection_is_list(const struct cpu_selection *selection)
{
	return selection->onward || selection->ids.word_count;
}

bool cpu_selection_is_one(const struct cpu_selection *selection)
{
	return !selection->every && !selection->onward &&
	       selection->total + idset_count(&selection->ids) == 1;
}
