#include "base/idset.h"

#include <stdlib.h>
#include <string.h>

#include "base/scan.h"

void idset_free(struct idset *set)
{
	free(set->words);
	*set = (struct idset){ 0 };
}

void idset_add(struct idset *set, int id)
{
	size_t word = (size_t)id / 64;

	if (word >= set->word_count) {
		size_t count = word + 1 + word / 4;

		set->words = mem_resize(set->words, count, sizeof(*set->words));
		memset(set->words + set->word_count, 0,
		       (count - set->word_count) * sizeof(*set->words));
		set->word_count = count;
	}
	set->words[word] |= UINT64_C(1) << id % 64;
}

void idset_add_all(struct idset *set, const struct idset *more)
{
	IDSET_EACH(id, more)
		idset_add(set, id);
}

void idset_remove(struct idset *set, int id)
{
	if (idset_has(set, id))
		set->words[id / 64] &= ~(UINT64_C(1) << id % 64);
}

bool idset_has(const struct idset *set, int64_t id)
{
	return id >= 0 && (uint64_t)id / 64 < set->word_count && set->words[id / 64] >> id % 64 & 1;
}

size_t idset_count(const struct idset *set)
{
	size_t count = 0;

	for (size_t i = 0; i < set->word_count; i++)
		if (set->words[i])
			count += (size_t)__builtin_popcountll(set->words[i]);
	return count;
}

int idset_next(const struct idset *set, int id)
{
	uint64_t wanted = ~UINT64_C(0) << (id + 1) % 64;

	for (size_t word = (size_t)(id + 1) / 64; word < set->word_count; word++) {
		if (set->words[word] & wanted)
			return (int)word * 64 + __builtin_ctzll(set->words[word] & wanted);
		wanted = ~UINT64_C(0);
	}
	return -1;
}

bool idset_scan(struct idset *set, const char *list, int max)
{
	while (*list && *list != '\n') {
		int64_t first = scan_number(&list);
		int64_t last = scan_prefix(&list, "-") ? scan_number(&list) : first;

		if (first == GAP || last < first || last > max)
			return false;
		for (int64_t id = first; id <= last; id++)
			idset_add(set, (int)id);
		/* Blanks and newlines part ids too, as they come from pidof and pgrep. */
		if (!scan_prefix(&list, ",") && list[0] == '\n' && scan_is_digit(list[1]))
			list++;
	}
	return true;
}

bool idset_parse(struct idset *set, const char *list, const char *what, int max,
		 struct error *error)
{
	if (scan_is_digit(*scan_blanks(list)) && idset_scan(set, list, max))
		return true;
	return fail_usage(error, "bad %s '%s': expected numbers up to %d, as in 1,3-5", what, list,
			  max);
}
